/* Running trials until a success probability is known to lie on one side of some threshold. */
#include <math.h>

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/iid/parts.h"
#include "bind/memory.h"
#include "stats/binomial_tails.h"
#include "stats/threshold.h"

#define TRIALS "ergodic.trials"

enum { TRIALS_PER_POLL = 256 };

/* Its user value keeps the arena. */
typedef struct {
  erg_threshold_test *tests; /* by rising threshold */
  size_t first, end;         /* the tests that are still open */
  int64_t trials, successes;
} trial_run;

static double check_probability(lua_State *L, int index) {
  double value = luaL_checknumber(L, index);
  luaL_argcheck(L, value >= 0 && value <= 1, index, "must be a probability");
  return value;
}

/* trials(thresholds, epsilon), with the thresholds in rising order. */
static int new_run(lua_State *L) {
  double epsilon = check_probability(L, 2);
  trial_run *run = lua_newuserdatauv(L, sizeof *run, 1);
  *run = (trial_run){};
  erg_lua_arena memory = erg_push_arena(L);
  const double *thresholds = erg_check_numbers(L, 1, "thresholds", &memory.arena, &run->end);
  run->tests = ERG_NEW(&memory.arena, erg_threshold_test, run->end);
  for (size_t i = 0; i < run->end; i++)
    run->tests[i] = erg_threshold_start(thresholds[i], epsilon, &memory.arena);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, TRIALS);
  return 1;
}

/* The value on top of the stack as 0 or 1, or -1 if it is neither those nor a boolean. */
static int outcome_on_top(lua_State *L) {
  if (lua_isboolean(L, -1))
    return lua_toboolean(L, -1);
  if (lua_type(L, -1) != LUA_TNUMBER)
    return -1;
  double value = lua_tonumber(L, -1);
  return value == 0 || value == 1 ? (int)value : -1;
}

/* Being above a threshold settles the lower ones too, and likewise below. Returns whether any test
 * closed. */
static bool record_trial(trial_run *run, int outcome, erg_arena *arena) {
  size_t open = run->end - run->first;
  run->trials++;
  run->successes += outcome;
  for (size_t i = run->first; i < run->end; i++) {
    erg_threshold_test *test = &run->tests[i];
    if (!erg_threshold_advance(test, arena))
      continue;
    if (run->successes >= test->upper)
      run->first = i + 1;
    else if (run->successes <= test->lower)
      run->end = i;
  }
  return run->end - run->first < open;
}

/* run:narrow(trial, most) calls `trial` until a test closes or `most` trials have been made in
 * all. It returns true; or false and the value, if one is no outcome. */
static int narrow(lua_State *L) {
  trial_run *run = luaL_checkudata(L, 1, TRIALS);
  lua_Integer most = luaL_checkinteger(L, 3);
  lua_getiuservalue(L, 1, 1);
  erg_lua_arena memory = erg_arena_at(L, -1);
  bool closed = false;
  while (!closed && run->trials < most) {
    lua_pushvalue(L, 2);
    lua_call(L, 0, 1);
    int outcome = outcome_on_top(L);
    if (outcome < 0) {
      lua_pushboolean(L, false);
      lua_insert(L, -2);
      return 2;
    }
    lua_pop(L, 1);
    closed = record_trial(run, outcome, &memory.arena);
    if (run->trials % TRIALS_PER_POLL == 0)
      erg_poll(L);
  }
  lua_pushboolean(L, true);
  return 1;
}

/* run:state() returns the trials, the successes, and the thresholds, counted from 1, that the
 * probability is above and below. */
static int state(lua_State *L) {
  const trial_run *run = luaL_checkudata(L, 1, TRIALS);
  lua_pushinteger(L, run->trials);
  lua_pushinteger(L, run->successes);
  lua_pushinteger(L, (lua_Integer)run->first);
  lua_pushinteger(L, (lua_Integer)run->end + 1);
  return 4;
}

/* binomial_p_value(successes, trials, probability) */
static int binomial_p_value(lua_State *L) {
  lua_Integer successes = luaL_checkinteger(L, 1);
  lua_Integer trials = luaL_checkinteger(L, 2);
  double probability = check_probability(L, 3);
  luaL_argcheck(L, successes >= 0 && successes <= trials, 1, "must be from 0 to the trials");
  double log_odds = log(probability / (1 - probability));
  lua_pushnumber(L, erg_binomial_p_value((double)successes, (double)trials, log_odds));
  return 1;
}

void erg_open_bernoulli(lua_State *L) {
  static const luaL_Reg methods[] = {{"narrow", narrow}, {"state", state}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {
      {"trials", new_run}, {"binomial_p_value", binomial_p_value}, {nullptr, nullptr}};
  erg_define_class(L, TRIALS, methods, nullptr);
  erg_set_functions(L, functions);
}
