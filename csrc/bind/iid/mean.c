/* The test of a claimed mean, fed one sample after another. */
#include <float.h>
#include <math.h>

#include "base/linalg.h"
#include "base/sort.h"
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/iid/parts.h"
#include "bind/iid/sample.h"
#include "bind/memory.h"
#include "stats/mean_test.h"
#include "stats/reach.h"

#define MEAN_TEST "ergodic.mean_test"

/* A relative difference between two means that rounding alone explains. */
constexpr double ROUNDING = 4 * DBL_EPSILON;

typedef struct {
  double mean, lowest, highest; /* as claimed; the bounds are infinite if there are none */
  /* The tally holds differences from the mean in this unit, so that their squares stay in range.
   * It is 0 until a value differs. */
  double unit;
  erg_tally tally;
  erg_extremes extremes;
} mean_test;

/* mean_test(mean [, lo, hi]) */
static int new_mean_test(lua_State *L) {
  mean_test made = {.mean = luaL_checknumber(L, 1),
                    .lowest = luaL_optnumber(L, 2, -INFINITY),
                    .highest = luaL_optnumber(L, 3, INFINITY)};
  *(mean_test *)lua_newuserdatauv(L, sizeof made, 0) = made;
  luaL_setmetatable(L, MEAN_TEST);
  return 1;
}

static double largest_difference(const double *values, size_t count, double mean) {
  double largest = 0;
  for (size_t i = 0; i < count; i++)
    largest = fmax(largest, fabs(values[i] - mean));
  return largest > 0 ? fmin(fmax(largest, DBL_MIN), DBL_MAX) : 0;
}

/* Overwrites the values. */
static void add_block(mean_test *test, double *values, size_t count, erg_arena *arena) {
  if (test->unit == 0)
    test->unit = largest_difference(values, count, test->mean);
  erg_shift_and_scale(count, values, test->mean, test->unit > 0 ? 1 / test->unit : 1);
  if (test->tally.count == 0) {
    erg_sort(values, count, ERG_NEW(arena, uint64_t, erg_sort_scratch(count)));
    test->extremes.centre = values[count / 2];
  }
  erg_tally_add(&test->tally, values, count);
  erg_extremes_add(&test->extremes, values, count);
}

/* test:add(array) returns true; or nil and the position of an item that is no finite number within
 * the bounds. */
static int add(lua_State *L) {
  mean_test *test = luaL_checkudata(L, 1, MEAN_TEST);
  luaL_checktype(L, 2, LUA_TTABLE);
  erg_lua_arena memory = erg_push_arena(L);
  double lowest = fmax(test->lowest, -DBL_MAX);
  double highest = fmin(test->highest, DBL_MAX);
  size_t length = lua_rawlen(L, 2);
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    double values[ERG_BLOCK];
    size_t count = erg_block_size(start, length);
    if (!erg_read_sampled(L, 2, start, count, lowest, highest, values))
      return 2;
    add_block(test, values, count, &memory.arena);
  }
  lua_pushboolean(L, true);
  return 1;
}

/* test:result() returns `difference`, `se`, `varied`, `suspicion` and `p_value`. */
static int result(lua_State *L) {
  const mean_test *test = luaL_checkudata(L, 1, MEAN_TEST);
  const erg_tally *tally = &test->tally;
  double below, above;
  erg_guess_reach(&test->extremes, &below, &above);
  if (isfinite(test->lowest))
    below = (test->mean - test->lowest) / test->unit;
  if (isfinite(test->highest))
    above = (test->highest - test->mean) / test->unit;
  double difference = tally->sum / tally->count * test->unit;
  bool differs = fabs(difference) > ROUNDING * fabs(test->mean);

  lua_createtable(L, 0, 5);
  erg_set_number_field(L, "difference", difference);
  erg_set_number_field(L, "se", erg_tally_standard_error(tally) * test->unit);
  erg_set_number_field(L, "suspicion", differs ? erg_tally_suspicion(tally) : 1);
  erg_set_number_field(L, "p_value", differs ? erg_tally_p_value(tally, below, above) : 1);
  lua_pushboolean(L, tally->lowest < tally->highest);
  lua_setfield(L, -2, "varied");
  return 1;
}

void erg_open_mean_test(lua_State *L) {
  static const luaL_Reg methods[] = {{"add", add}, {"result", result}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"mean_test", new_mean_test}, {nullptr, nullptr}};
  erg_define_class(L, MEAN_TEST, methods, nullptr);
  erg_set_functions(L, functions);
}
