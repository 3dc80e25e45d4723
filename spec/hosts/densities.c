/* Independent normal densities, made right or wrong in chosen ways, that keep a tally of their use.
 */
#include "densities.h"

#include <ergodic.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
  atomic_long made, released, evaluations, off_thread, gradients;
} tally;

typedef struct {
  tally *tally;
  pthread_t maker;
  size_t dim;
  double *mean; /* from malloc, so that a leak checker sees a missing release */
  double sd;
  size_t wrong; /* the coordinate, from 1, whose derivative is multiplied by `factor` */
  double factor;
  double shift; /* added to the value when a gradient is asked for */
  bool single;  /* computes in single precision */
  bool laplace;
} normal;

static double log_density(void *memory, const double *x, double *gradient) {
  normal *self = memory;
  self->tally->evaluations++;
  self->tally->gradients += gradient != nullptr;
  self->tally->off_thread += !pthread_equal(pthread_self(), self->maker);
  double total = gradient ? self->shift : 0;
  for (size_t i = 0; i < self->dim; i++) {
    double z = ((self->single ? (float)x[i] : x[i]) - self->mean[i]) / self->sd;
    total -= self->laplace ? fabs(z) : z * z / 2;
    double slope = -(self->laplace ? copysign(1, z) : z) / self->sd;
    if (gradient)
      gradient[i] += i + 1 == self->wrong ? self->factor * slope : slope;
  }
  return self->single ? (float)total : total;
}

static void release(void *memory) {
  normal *self = memory;
  if (self->tally)
    self->tally->released++;
  free(self->mean);
}

static double number_field(lua_State *L, const char *name, double otherwise) {
  double number = lua_getfield(L, 1, name) == LUA_TNIL ? otherwise : lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static bool flag_field(lua_State *L, const char *name) {
  lua_getfield(L, 1, name);
  bool flag = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return flag;
}

/* normal{ mean, ..., sd =, gradient =, threads =, wrong =, factor =, shift =, single =, laplace = }
 */
static int new_normal(lua_State *L) {
  ergodic_density density = {.dim = (size_t)luaL_len(L, 1),
                             .log_density = log_density,
                             .has_gradient = flag_field(L, "gradient"),
                             .thread_safe = flag_field(L, "threads"),
                             .release = release};
  normal *self = ergodic_new_density(L, &density, sizeof *self);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_setiuservalue(L, -2, 1);
  *self = (normal){.tally = lua_touserdata(L, lua_upvalueindex(1)),
                   .maker = pthread_self(),
                   .dim = density.dim,
                   .sd = number_field(L, "sd", 1),
                   .wrong = (size_t)number_field(L, "wrong", 0),
                   .factor = number_field(L, "factor", 1),
                   .shift = number_field(L, "shift", 0),
                   .single = flag_field(L, "single"),
                   .laplace = flag_field(L, "laplace")};
  self->tally->made++;
  self->mean = calloc(self->dim, sizeof *self->mean);
  if (!self->mean)
    return luaL_error(L, "not enough memory");
  for (size_t i = 0; i < self->dim; i++) {
    lua_geti(L, 1, (lua_Integer)i + 1);
    self->mean[i] = lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
  return 1;
}

static void set_count(lua_State *L, const char *name, long count) {
  lua_pushinteger(L, count);
  lua_setfield(L, -2, name);
}

static int read_tally(lua_State *L) {
  tally *counts = lua_touserdata(L, lua_upvalueindex(1));
  lua_newtable(L);
  set_count(L, "made", counts->made);
  set_count(L, "released", counts->released);
  set_count(L, "evaluations", counts->evaluations);
  set_count(L, "off_thread", counts->off_thread);
  set_count(L, "gradients", counts->gradients);
  return 1;
}

int luaopen_hosts_densities(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"normal", new_normal}, {"tally", read_tally}, {nullptr, nullptr}};
  luaL_newlibtable(L, functions);
  *(tally *)lua_newuserdatauv(L, sizeof(tally), 0) = (tally){};
  luaL_setfuncs(L, functions, 1);
  return 1;
}
