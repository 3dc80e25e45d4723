/* Searches of a target: for starts, and for its mode. */
#include "adapt/guess.h"
#include "adapt/start.h"
#include "adapt/survey.h"
#include "bind/arrays.h"
#include "bind/chain/forgiving.h"
#include "bind/chain/parts.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "bind/polled.h"
#include "bind/target.h"

/* What a search for starts works with. */
typedef struct {
  erg_forgiving forgiving;
  erg_polled polled;
  erg_lua_arena memory;
  erg_target *target;
  erg_stream *stream;
} search;

/* Takes the target from the first of two arguments. */
static void begin_search(lua_State *L, search *self, bool impatient) {
  lua_settop(L, 2);
  self->forgiving = erg_forgiving_of(L, erg_check_target(L, 1), impatient);
  self->polled = erg_polled_of(L, &self->forgiving.target);
  self->memory = erg_push_arena(L);
  self->target = &self->polled.target;
  self->stream = &erg_context_of(L)->stream;
}

/* guess_point(target) returns the first point of finite density that it finds, or nothing. */
static int guess_point(lua_State *L) {
  search self;
  begin_search(L, &self, false);
  erg_point point = {.x = ERG_NEW(&self.memory.arena, double, self.target->dim)};
  if (!erg_guess_point(self.target, &point, self.stream))
    return 0;
  erg_push_numbers(L, point.x, self.target->dim);
  return 1;
}

/* choose_start(target, landmark) returns a point of the typical set, or nothing. */
static int choose_start(lua_State *L) {
  search self;
  begin_search(L, &self, false);
  double *landmark = nullptr;
  if (!lua_isnil(L, 2)) {
    landmark = ERG_NEW(&self.memory.arena, double, self.target->dim);
    erg_read_numbers(L, 2, "the landmark", landmark, self.target->dim);
  }
  const double *start = erg_choose_start(&self.memory.arena, self.target, landmark, self.stream);
  if (!start)
    return 0;
  erg_push_numbers(L, start, self.target->dim);
  return 1;
}

/* survey(target, guesses) takes points end to end. It returns an array of the landmarks' starts,
 * with the field has_several_peaks. */
static int survey(lua_State *L) {
  search self;
  begin_search(L, &self, true);
  size_t dim = self.target->dim, numbers = 0;
  const double *points = erg_check_numbers(L, 2, "guesses", &self.memory.arena, &numbers);
  luaL_argcheck(L, dim > 0 && dim <= ERG_MOST_WEIGHED, 1, "too few or too many dimensions");
  erg_guesses guesses = {points, numbers / dim};
  erg_landmarks found = erg_survey(&self.memory.arena, self.target, guesses, self.stream);
  lua_createtable(L, (int)found.count, 1);
  for (size_t i = 0; i < found.count; i++) {
    erg_push_numbers(L, found.starts[i], dim);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_pushboolean(L, found.has_several_peaks);
  lua_setfield(L, -2, "has_several_peaks");
  return 1;
}

/* maximize(target, start, use_gradient) returns the point, its log density, whether the search
 * converged, and the number of evaluations. */
static int maximize(lua_State *L) {
  erg_target *inner = erg_check_target(L, 1);
  size_t dim = inner->dim;
  erg_polled polled = erg_polled_of(L, inner);
  polled.target.has_gradient &= lua_toboolean(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  double *scales = ERG_NEW(&memory.arena, double, dim);
  erg_point point = {.x = ERG_NEW(&memory.arena, double, dim)};
  erg_read_numbers(L, 2, "the start", point.x, dim);
  point.log_density = polled.target.eval(&polled.target, point.x, nullptr);
  bool converged = dim == 0 || erg_maximize(erg_climber_new(&memory.arena, dim), &polled.target,
                                            &point, &erg_context_of(L)->stream, scales);
  erg_push_numbers(L, point.x, dim);
  lua_pushnumber(L, point.log_density);
  lua_pushboolean(L, converged);
  lua_pushinteger(L, (lua_Integer)polled.evaluations);
  return 4;
}

void erg_open_search(lua_State *L) {
  static const luaL_Reg functions[] = {{"guess_point", guess_point},
                                       {"choose_start", choose_start},
                                       {"survey", survey},
                                       {"maximize", maximize},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
  lua_pushinteger(L, ERG_MOST_WEIGHED);
  lua_setfield(L, -2, "MOST_SURVEYED");
}
