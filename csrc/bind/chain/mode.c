#include "adapt/start.h"
#include "bind/arrays.h"
#include "bind/chain/parts.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "bind/target.h"

enum { COORDINATES_BETWEEN_POLLS = 1000 };

/* Counts the evaluations of another target, and lets Ctrl-C or a host's hook stop them. */
typedef struct {
  erg_target target;
  erg_target *inner;
  lua_State *L;
  lua_Integer evaluations;
} watched_target;

static double watched_eval(erg_target *target, const double *x, double *gradient) {
  watched_target *watched = (watched_target *)target;
  if (++watched->evaluations % (lua_Integer)(1 + COORDINATES_BETWEEN_POLLS / target->dim) == 0)
    erg_poll(watched->L);
  return watched->inner->eval(watched->inner, x, gradient);
}

/* maximize(target, start, use_gradient) returns the point, its log density, whether the search
 * converged, and the number of evaluations. */
static int maximize(lua_State *L) {
  erg_target *inner = erg_check_target(L, 1);
  size_t dim = inner->dim;
  bool use_gradient = lua_toboolean(L, 3) && inner->has_gradient;
  watched_target watched = {{watched_eval, dim, use_gradient, false}, inner, L, 1};
  erg_lua_arena memory = erg_push_arena(L);
  double *scales = ERG_NEW(&memory.arena, double, dim);
  erg_point point = {.x = ERG_NEW(&memory.arena, double, dim)};
  erg_read_numbers(L, 2, "the start", point.x, dim);
  point.log_density = inner->eval(inner, point.x, NULL);
  bool converged = dim == 0 || erg_maximize(erg_climber_new(&memory.arena, dim), &watched.target,
                                            &point, &erg_context_of(L)->stream, scales);
  erg_push_numbers(L, point.x, dim);
  lua_pushnumber(L, point.log_density);
  lua_pushboolean(L, converged);
  lua_pushinteger(L, watched.evaluations);
  return 4;
}

void erg_open_mode(lua_State *L) {
  static const luaL_Reg functions[] = {{"maximize", maximize}, {NULL, NULL}};
  erg_set_functions(L, functions);
}
