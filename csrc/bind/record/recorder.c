/* The density runs in a coroutine of its own, so that the hook which watches it never displaces
 * the host's. */
#include "bind/record/recorder.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "bind/arrays.h"
#include "bind/memory.h"

#define ACTIVE_KEY "ergodic.recorder"

/* The calls that build the graph are in other frames than the recorder, so they reach it through
 * the registry. */
void erg_push_recorder_field(lua_State *L, int field) {
  luaL_checkstack(L, 4, nullptr);
  lua_getfield(L, LUA_REGISTRYINDEX, ACTIVE_KEY);
  lua_getiuservalue(L, -1, field);
  lua_remove(L, -2);
}

static erg_lua_arena push_blocks(erg_arena *arena) {
  lua_State *L = ((erg_recorder *)arena)->running;
  erg_push_recorder_field(L, ERG_RECORDER_BLOCKS);
  return erg_arena_at(L, -1);
}

static void *allocate(erg_arena *arena, size_t count, size_t size) {
  erg_lua_arena blocks = push_blocks(arena);
  void *block = blocks.arena.allocate(&blocks.arena, count, size);
  lua_pop(blocks.L, 1);
  return block;
}

static void release(erg_arena *arena, void *block) {
  erg_lua_arena blocks = push_blocks(arena);
  blocks.arena.release(&blocks.arena, block);
  lua_pop(blocks.L, 1);
}

erg_recorder *erg_recorder_for(lua_State *L, erg_context *context) {
  if (context->recorder)
    context->recorder->running = L;
  return context->recorder;
}

static void find_position(lua_State *L, char position[ERG_POSITION_SIZE]) {
  lua_Debug frame;
  position[0] = '\0';
  for (int level = 0; !position[0] && lua_getstack(L, level, &frame); level++)
    if (lua_getinfo(L, "Sl", &frame) && frame.currentline > 0)
      snprintf(position, ERG_POSITION_SIZE, "%s:%d: ", frame.short_src, frame.currentline);
}

void erg_give_up(lua_State *L, erg_recorder *recorder, const char *format, ...) {
  luaL_checkstack(L, 5, nullptr);
  char position[ERG_POSITION_SIZE];
  find_position(L, position);
  lua_pushfstring(L, "%sthe density ", position);
  va_list arguments;
  va_start(arguments);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  lua_concat(L, 2);
  if (!recorder->gave_up) {
    lua_getfield(L, LUA_REGISTRYINDEX, ACTIVE_KEY);
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, ERG_RECORDER_REASON);
    lua_pop(L, 1);
  }
  recorder->gave_up = true;
  lua_error(L);
  unreachable();
}

void erg_check_size(lua_State *L, erg_recorder *recorder) {
  if (recorder->builder.graph.too_large || recorder->stand_ins > ERG_GRAPH_LIMIT)
    erg_give_up(L, recorder, "is too large to record: it has over %d million operations and terms",
                ERG_GRAPH_LIMIT / 1000000);
}

/* Returns whether the guard is new. */
static bool add_guard(erg_recorder *recorder, erg_value condition) {
  if (erg_is_constant(condition))
    return false;
  size_t before = recorder->guards.count;
  recorder->guards.constant += condition.number;
  erg_terms_add(&recorder->guards, &recorder->builder.graph, condition.node,
                condition.number != 0 ? -1 : 1);
  size_t count = recorder->guards.count;
  if (count > before && (count & (count - 1)) == 0)
    find_position(recorder->running, recorder->guard_position);
  return count > before;
}

bool erg_compare(erg_recorder *recorder, erg_op op, erg_value a, erg_value b) {
  erg_value condition = erg_binary(&recorder->builder, op, a, b);
  bool flip =
      add_guard(recorder, condition) && ++recorder->comparisons == recorder->trial.flipped_guard;
  return (condition.number != 0) != flip;
}

double erg_guarded_floor(erg_recorder *recorder, erg_value a) {
  double whole = floor(a.number);
  double next = fmax(whole + 1, nextafter(whole, INFINITY)); /* past 2^53, adding 1 does nothing */
  add_guard(recorder, erg_binary(&recorder->builder, ERG_OP_AT_MOST, erg_constant(whole), a));
  recorder->roundings +=
      add_guard(recorder, erg_binary(&recorder->builder, ERG_OP_LESS, a, erg_constant(next)));
  return whole;
}

bool erg_guard_equal(erg_recorder *recorder, erg_value a, erg_value b) {
  erg_value condition = erg_binary(&recorder->builder, ERG_OP_EQUAL, a, b);
  add_guard(recorder, condition);
  return condition.number != 0;
}

static void push_inputs(lua_State *L, erg_recorder *recorder, int point, int discrete) {
  size_t dim = lua_rawlen(L, point);
  erg_graph_init(&recorder->builder.graph, &recorder->arena, dim);
  double *x = ERG_NEW(&recorder->arena, double, dim);
  erg_read_numbers(L, point, "the point", x, dim);
  lua_createtable(L, (int)dim, 0);
  for (size_t i = 0; i < dim; i++) {
    erg_value input = erg_node_value((erg_ref)i + 1, x[i]);
    bool is_discrete = lua_rawgeti(L, discrete, (lua_Integer)i + 1) != LUA_TNIL;
    lua_pop(L, 1);
    if (is_discrete) {
      erg_guard_equal(recorder, input, erg_constant(x[i]));
      lua_rawgeti(L, point, (lua_Integer)i + 1);
    } else {
      erg_push_recorded(L, recorder, input);
    }
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static erg_ref sum_of(erg_builder *builder, const erg_term_list *list) {
  return erg_graph_linear(&builder->graph, list->constant, list->terms, list->count);
}

static int finish_density(lua_State *L, int, lua_KContext) {
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  erg_builder *builder = &recorder->builder;
  erg_value density;
  if (!erg_to_value(L, -1, recorder, &density))
    erg_give_up(L, recorder, "returns %s, not a number", luaL_typename(L, -1));
  if (recorder->context->met_invalid)
    density = erg_constant(NAN);
  erg_sum_add(builder, &builder->validity, density);
  recorder->result = erg_sum_take(builder, &builder->validity);
  recorder->roots.density = erg_value_ref(builder, recorder->result);
  recorder->roots.guards = sum_of(builder, &recorder->guards);
  recorder->roots.branches = sum_of(builder, &recorder->branches);
  erg_check_size(L, recorder);
  erg_graph_finish(&builder->graph);
  lua_sethook(L, nullptr, 0, 0);
  return 0;
}

/* The coroutine's body: (f, point, discrete). */
static int run_density(lua_State *L) {
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  lua_pushvalue(L, 1);
  push_inputs(L, recorder, 2, 3);
  lua_pushvalue(L, -1);
  erg_remember_holder(L, recorder);
  erg_watch_calls(L, recorder);
  lua_callk(L, 1, 1, 0, finish_density);
  return finish_density(L, LUA_OK, 0);
}

/* Runs the coroutine until it pauses or ends, with the recorder at `index` active. */
static int resume(lua_State *L, erg_recorder *recorder, int index, int arguments) {
  erg_context *context = recorder->context;
  if (lua_getfield(L, LUA_REGISTRYINDEX, ACTIVE_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    lua_pushboolean(L, false);
  }
  lua_pushvalue(L, index);
  lua_setfield(L, LUA_REGISTRYINDEX, ACTIVE_KEY);
  erg_recorder *outer = context->recorder;
  bool was_proposing = context->proposing;
  context->recorder = recorder;
  context->proposing = true;
  recorder->paused = false;

  int results = 0;
  int status = lua_resume(recorder->coroutine, L, arguments, &results);

  context->recorder = outer;
  context->proposing = was_proposing;
  lua_setfield(L, LUA_REGISTRYINDEX, ACTIVE_KEY);
  return status;
}

static erg_recorder *push_recorder(lua_State *L, erg_trial trial) {
  erg_recorder *recorder = lua_newuserdatauv(L, sizeof *recorder, ERG_RECORDER_COROUTINE);
  *recorder = (erg_recorder){.arena = {allocate, release},
                             .context = erg_context_of(L),
                             .serial = ++erg_context_of(L)->recordings,
                             .trial = trial,
                             .guards = {.arena = &recorder->arena},
                             .branches = {.arena = &recorder->arena}};
  lua_newtable(L);
  lua_setiuservalue(L, -2, ERG_RECORDER_BLOCKS);
  lua_createtable(L, 1, 1);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_pushvalue(L, -1);
  lua_setmetatable(L, -2);
  lua_setiuservalue(L, -2, ERG_RECORDER_HOLDERS);
  recorder->coroutine = lua_newthread(L);
  lua_sethook(recorder->coroutine, nullptr, 0, 0);
  lua_setiuservalue(L, -2, ERG_RECORDER_COROUTINE);
  return recorder;
}

/* Pushes the reason, and whether it is an error that the density itself raised. */
static void push_reason(lua_State *L, const erg_recorder *recorder, int index, int status) {
  bool raised = false;
  if (recorder->gave_up) {
    lua_getiuservalue(L, index, ERG_RECORDER_REASON);
  } else if (recorder->unclaimed && status == LUA_ERRRUN) {
    char position[ERG_POSITION_SIZE];
    find_position(recorder->coroutine, position);
    lua_pushfstring(L, "%sthe density " ERG_UNCLAIMED, position,
                    erg_function_name(recorder->coroutine, 0));
  } else if (status == LUA_YIELD) {
    lua_pushliteral(L, "the density yields");
  } else {
    lua_xmove(recorder->coroutine, L, 1);
    if (status == LUA_ERRMEM)
      lua_error(L);
    raised = true;
  }
  lua_pushboolean(L, raised);
}

erg_recorder *erg_record(lua_State *L, int function, int point, int discrete, erg_trial trial) {
  erg_recorder *recorder = push_recorder(L, trial);
  int index = lua_gettop(L);
  erg_push_context(L);
  lua_pushcclosure(L, run_density, 1);
  lua_pushvalue(L, function);
  lua_pushvalue(L, point);
  lua_pushvalue(L, discrete);
  lua_xmove(L, recorder->coroutine, 4);

  bool had_met_invalid = recorder->context->met_invalid;
  recorder->context->met_invalid = false;
  int status = resume(L, recorder, index, 3);
  while (status == LUA_YIELD && recorder->paused) {
    erg_poll(L);
    status = resume(L, recorder, index, 0);
  }
  recorder->context->met_invalid = had_met_invalid;
  lua_getiuservalue(L, index, ERG_RECORDER_HOLDERS);
  erg_clean_holders(L, index + 1);
  lua_pop(L, 1);
  if (status != LUA_OK || recorder->gave_up) {
    push_reason(L, recorder, index, status);
    return nullptr;
  }
  return recorder;
}
