/* The loops of ergodic.montecarlo, which checks the arguments and words the errors. */
#include "bind/arrays.h"
#include "bind/dist/call.h"
#include "bind/fields.h"
#include "bind/memory.h"
#include "dist/tabulated.h"
#include "stats/importance.h"

#define INVERSE_TABLE "ergodic.inverse_table"

static size_t check_count(lua_State *L, int index, lua_Integer least) {
  lua_Integer count = luaL_checkinteger(L, index);
  luaL_argcheck(L, count >= least && count <= ERG_MAX_LENGTH, index, "out of range");
  return (size_t)count;
}

static bool is_log_weight(double value) {
  return value < INFINITY;
}

/* importance_weights(logweights) returns weights that sum to 1, their effective number and their
 * Pareto k; or nil and the position of a NaN or +inf, which is 0 if all are -inf. */
static int importance_weights(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  erg_lua_arena memory = erg_push_arena(L);
  size_t count = 0;
  double *weights = erg_check_numbers(L, 1, "logweights", &memory.arena, &count);
  size_t good = 0;
  while (good < count && is_log_weight(weights[good]))
    good++;
  erg_weight_quality quality = {};
  if (good == count)
    quality = erg_importance_weights(&memory.arena, weights, count);
  if (quality.ess == 0) {
    lua_pushnil(L);
    lua_pushinteger(L, good == count ? 0 : (lua_Integer)good + 1);
    return 2;
  }
  erg_push_numbers(L, weights, count);
  lua_pushnumber(L, quality.ess);
  lua_pushnumber(L, quality.pareto_k);
  return 3;
}

enum { DRAWS = 1, COUNT, INTEGRAND, LOG_WEIGHT };

/* Calls a function on item i of the array that is the first argument, and leaves its result on the
 * stack. NaN stands for any result but a number. */
static inline double call_on_item(lua_State *L, int function, size_t i) {
  lua_pushvalue(L, function);
  lua_rawgeti(L, 1, (lua_Integer)i + 1);
  lua_call(L, 1, 1);
  return lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : NAN;
}

/* Returns nil, the function's name, the draw's position and the result on top of the stack. */
static int refuse_result(lua_State *L, const char *function, size_t i) {
  lua_pushnil(L);
  lua_pushstring(L, function);
  lua_pushinteger(L, (lua_Integer)i + 1);
  lua_rotate(L, -4, -1);
  return 4;
}

/* Popping results in batches saves a tenth of the cost of a call. */
enum { RESULTS_PER_POP = 32 };

static void drop_results_sometimes(lua_State *L, int top, size_t i) {
  if (i % RESULTS_PER_POP != 0)
    return;
  lua_settop(L, top);
  erg_poll_sometimes(L, i / RESULTS_PER_POP, RESULTS_PER_POP);
}

/* average(draws, n, g [, logweight]) returns a table of results, or nothing if no draw has any
 * weight, or what refuse_result does. */
static int average(lua_State *L) {
  luaL_checktype(L, DRAWS, LUA_TTABLE);
  size_t count = check_count(L, COUNT, 2);
  lua_settop(L, LOG_WEIGHT);
  erg_lua_arena memory = erg_push_arena(L);
  double *values = ERG_NEW(&memory.arena, double, count);
  double *weights = lua_isnil(L, LOG_WEIGHT) ? nullptr : ERG_NEW(&memory.arena, double, count);
  erg_weight_quality quality = {};
  int top = lua_gettop(L);
  luaL_checkstack(L, RESULTS_PER_POP + LUA_MINSTACK, nullptr);
  if (weights) {
    for (size_t i = 0; i < count; i++) {
      drop_results_sometimes(L, top, i);
      weights[i] = call_on_item(L, LOG_WEIGHT, i);
      if (!is_log_weight(weights[i]))
        return refuse_result(L, "logweight", i);
    }
    quality = erg_importance_weights(&memory.arena, weights, count);
    if (quality.ess == 0)
      return 0;
  }
  for (size_t i = 0; i < count; i++) {
    drop_results_sometimes(L, top, i);
    if (weights && weights[i] == 0)
      continue;
    values[i] = call_on_item(L, INTEGRAND, i);
    if (isnan(values[i]) && lua_isboolean(L, -1))
      values[i] = lua_toboolean(L, -1);
    if (!isfinite(values[i]))
      return refuse_result(L, "g", i);
  }
  erg_estimate estimate = erg_estimate_mean(values, weights, count);
  lua_newtable(L);
  erg_set_number_field(L, "mean", estimate.mean);
  erg_set_number_field(L, "se", estimate.se);
  if (weights) {
    erg_set_number_field(L, "ess", quality.ess);
    erg_set_number_field(L, "pareto_k", quality.pareto_k);
  }
  return 1;
}

/* A density may touch its bound, and rounding may then put it a little above. */
static bool lies_under(double density, double top, bool logs) {
  constexpr double rounding = 1e-12;
  if (!(top < INFINITY && (logs || density >= 0)))
    return false;
  return density <= top || density <= top + rounding * (fabs(top) + logs);
}

/* sift(points, draws, n, density, bound, logs) appends accepted points to `draws`, up to n in all,
 * and returns how many there are; or nil, a point, and the density and the bound there. The bound
 * is a number or a function. */
static int sift(lua_State *L) {
  enum { POINTS = 1, ACCEPTED, WANTED, DENSITY, BOUND, LOGS };
  luaL_checktype(L, POINTS, LUA_TTABLE);
  luaL_checktype(L, ACCEPTED, LUA_TTABLE);
  lua_settop(L, LOGS);
  erg_stream *stream = &erg_context_of(L)->stream;
  size_t wanted = check_count(L, WANTED, 0);
  size_t proposed = lua_rawlen(L, POINTS);
  size_t count = lua_rawlen(L, ACCEPTED);
  bool logs = lua_toboolean(L, LOGS);
  bool flat = !lua_isfunction(L, BOUND);
  double max = lua_tonumber(L, BOUND);
  for (size_t i = 0; i < proposed && count < wanted; i++) {
    double density = call_on_item(L, DENSITY, i);
    double top = flat ? max : call_on_item(L, BOUND, i);
    if (!lies_under(density, top, logs)) {
      lua_pushnil(L);
      lua_rawgeti(L, POINTS, (lua_Integer)i + 1);
      lua_pushvalue(L, LOGS + 1);
      lua_pushvalue(L, flat ? BOUND : LOGS + 2);
      return 4;
    }
    if (logs ? density - top > -erg_stream_exponential(stream)
             : density > top * erg_stream_uniform(stream)) {
      lua_rawgeti(L, POINTS, (lua_Integer)i + 1);
      lua_rawseti(L, ACCEPTED, (lua_Integer)++count);
    }
    lua_settop(L, LOGS);
  }
  lua_pushinteger(L, (lua_Integer)count);
  return 1;
}

static double call_curve(void *subject, double x) {
  lua_State *L = subject;
  lua_pushvalue(L, 1);
  lua_pushnumber(L, x);
  lua_call(L, 1, 1);
  double value = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return value;
}

/* tabulate(f, cumulative, lo, hi, peaks) returns a table to draw from and its mass; or nil, a fault
 * and its place. */
static int tabulate(lua_State *L) {
  static const char *const faults[] = {nullptr, "empty", "falls", "diverges", "irregular"};
  erg_curve curve = {.at = call_curve,
                     .subject = L,
                     .cumulative = lua_toboolean(L, 2),
                     .lo = luaL_checknumber(L, 3),
                     .hi = luaL_checknumber(L, 4)};
  luaL_argcheck(L, curve.lo < curve.hi, 4, "must be above lo");
  erg_lua_arena memory = erg_push_arena(L);
  curve.peaks = erg_check_numbers(L, 5, "peaks", &memory.arena, &curve.peak_count);
  erg_inverse_table *table = lua_newuserdatauv(L, sizeof *table, 1);
  double where = 0;
  erg_tabulation status = erg_tabulate(&memory.arena, &curve, table, &where);
  if (status != ERG_TABULATED) {
    lua_pushnil(L);
    lua_pushstring(L, faults[status]);
    lua_pushnumber(L, where);
    return 3;
  }
  lua_pushvalue(L, memory.blocks);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, INVERSE_TABLE);
  lua_pushnumber(L, table->mass);
  return 2;
}

static double table_quantile(const void *table, double probability) {
  return erg_table_quantile(table, probability);
}

static int draw_from_table(lua_State *L) {
  const erg_inverse_table *table = luaL_checkudata(L, 1, INVERSE_TABLE);
  erg_push_inverted(L, check_count(L, 2, 0), table_quantile, table, false);
  return 1;
}

void erg_open_monte_carlo(lua_State *L) {
  static const luaL_Reg methods[] = {{"draw", draw_from_table}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"importance_weights", importance_weights},
                                       {"average", average},
                                       {"sift", sift},
                                       {"tabulate", tabulate},
                                       {nullptr, nullptr}};
  erg_define_class(L, INVERSE_TABLE, methods, nullptr);
  erg_set_functions(L, functions);
}
