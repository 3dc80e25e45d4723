/* The replicate loop of the sampler tests. It calls a model's closures, and turns what they return
 * into rows of numbers. Each closure gets a copy of the state, so it may keep or change it.
 *
 * A replicate's rows are a draw from the prior with its data, the states that the kernel reached
 * from there, and fresh draws for reference. A block is a string of whole replicates. */
#include <math.h>
#include <string.h>

#include "bind/arrays.h"
#include "bind/copy.h"
#include "bind/expect/parts.h"
#include "bind/expect/reader.h"
#include "bind/fields.h"
#include "bind/memory.h"
#include "bind/streams.h"

/* Places on the Lua stack. */
enum {
  SUBJECT = 1,
  PLAN,
  GENPRIOR,
  GENDATA,
  STEP,
  TEST,
  DATA_OPTION,
  STATE_READER,
  DATA_READER,
  STATE_KEYS,
  DATA_KEYS,
  STATE,
  DATA,
  START_STATE,
  START_DATA,
};

typedef struct {
  lua_State *L;
  erg_context *context;
  const erg_reader *state_reader, *data_reader;
  bool step_keeps_data; /* so it needs no copy */

  const double *gaps; /* the steps before each visited state */
  size_t visited, references;
  bool joint;         /* new data between any two steps */
  bool two_way;       /* the start lies at a random place in the chain */
  double step_chance; /* otherwise the move is new data */

  double *row, *data_summaries;
  lua_Integer number, steps;
  uint64_t fingerprint; /* of STATE */
  bool moved;
} runner;

/* Raises a table, which the caller in Lua turns into a verdict or a message. */
static void raise_fault(const runner *self, const char *closure, const char *fault, double value) {
  lua_State *L = self->L;
  lua_createtable(L, 0, 5);
  lua_pushstring(L, closure);
  lua_setfield(L, -2, "closure");
  lua_pushnumber(L, value);
  lua_setfield(L, -2, fault);
  lua_pushinteger(L, self->number);
  lua_setfield(L, -2, "replicate");
  lua_pushinteger(L, self->steps);
  lua_setfield(L, -2, "steps");
  lua_pushvalue(L, -1);
  lua_setfield(L, SUBJECT, "fault");
  lua_error(L);
}

/* Pops what a closure returned, and makes a copy of it the state. */
static void accept_state(runner *self, const char *closure) {
  erg_scan scan;
  erg_push_copy(self->L, -1, &scan);
  if (!isfinite(scan.not_finite))
    raise_fault(self, closure, "not_finite", scan.not_finite);
  self->fingerprint = scan.fingerprint;
  lua_replace(self->L, STATE);
  lua_pop(self->L, 1);
}

/* Pops a data set. */
static void accept_data(runner *self) {
  erg_read_statistics(self->L, self->data_reader, DATA_KEYS, self->data_summaries);
  lua_replace(self->L, DATA);
}

static void draw_data(runner *self) {
  lua_pushvalue(self->L, GENDATA);
  erg_push_copy(self->L, STATE, nullptr);
  lua_pushvalue(self->L, DATA_OPTION);
  lua_call(self->L, 2, 1);
  accept_data(self);
}

/* With `last_use`, the state itself is handed over. */
static void write_row(runner *self, const char *source, bool last_use) {
  lua_State *L = self->L;
  lua_pushvalue(L, TEST);
  if (last_use)
    lua_pushvalue(L, STATE);
  else
    erg_push_copy(L, STATE, nullptr);
  lua_pushvalue(L, DATA);
  lua_call(L, 2, 1);
  size_t nan_column = erg_read_statistics(L, self->state_reader, STATE_KEYS, self->row);
  if (nan_column)
    raise_fault(self, source, "nan_column", (double)nan_column);
  lua_pop(L, 1);
  size_t summaries = erg_reader_width(self->data_reader);
  self->row += erg_reader_width(self->state_reader);
  memcpy(self->row, self->data_summaries, summaries * sizeof(double));
  self->row += summaries;
}

static void write_prior_draw(runner *self, bool last_use) {
  lua_pushvalue(self->L, GENPRIOR);
  lua_call(self->L, 0, 1);
  accept_state(self, "genprior");
  draw_data(self);
  write_row(self, "genprior", last_use);
}

static void take_steps(runner *self, lua_Integer steps) {
  lua_State *L = self->L;
  lua_pushvalue(L, STEP);
  lua_pushvalue(L, STATE);
  if (self->step_keeps_data)
    lua_pushvalue(L, DATA);
  else
    erg_push_copy(L, DATA, nullptr);
  lua_pushinteger(L, steps);
  lua_call(L, 3, 1);
  self->steps += steps;
  if (lua_isnil(L, -1) && !lua_isnil(L, STATE))
    raise_fault(self, "step", "no_state", 0);
  uint64_t before = self->fingerprint;
  accept_state(self, "step");
  self->moved = self->moved || self->fingerprint != before;
}

/* A joint chain's row keeps the data that the last step saw. New data would fit any state, and
 * hide a step that ignores them. */
static void move(runner *self, size_t visit) {
  lua_Integer gap = (lua_Integer)self->gaps[visit];
  if (self->joint) {
    for (lua_Integer i = 0; i < gap; i++) {
      if (visit > 0 || i > 0)
        draw_data(self);
      take_steps(self, 1);
    }
  } else if (erg_stream_uniform(&self->context->stream) < self->step_chance) {
    take_steps(self, gap);
  } else {
    draw_data(self);
  }
}

static void remember_start(const runner *self) {
  erg_push_copy(self->L, STATE, nullptr);
  lua_replace(self->L, START_STATE);
  erg_push_copy(self->L, DATA, nullptr);
  lua_replace(self->L, START_DATA);
}

static void return_to_start(runner *self) {
  lua_pushvalue(self->L, START_STATE);
  accept_state(self, "genprior");
  lua_pushvalue(self->L, START_DATA);
  accept_data(self);
}

static void run_replicate(runner *self) {
  write_prior_draw(self, self->visited == 0);
  size_t turn = self->visited;
  if (self->two_way) {
    turn = erg_stream_below(&self->context->stream, self->visited + 1);
    remember_start(self);
  }
  for (size_t visit = 0; visit < self->visited; visit++) {
    if (visit == turn)
      return_to_start(self);
    move(self, visit);
    write_row(self, "step", visit + 1 == self->visited);
  }
  for (size_t i = 0; i < self->references; i++)
    write_prior_draw(self, true);
}

static runner open_subject(lua_State *L) {
  static const char *const fields[] = {"genprior", "gendata",      "step",       "test",
                                       "data",     "state_reader", "data_reader"};
  luaL_checkstack(L, START_DATA + LUA_MINSTACK, nullptr);
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
    lua_getfield(L, SUBJECT, fields[i]);
  runner self = {.L = L, .context = erg_context_of(L)};
  self.state_reader = erg_check_reader(L, STATE_READER);
  self.data_reader = erg_check_reader(L, DATA_READER);
  self.step_keeps_data = erg_flag_field(L, SUBJECT, "step_keeps_data");
  lua_settop(L, START_DATA);
  return self;
}

/* Returns the start of a block of `rows` rows to fill. */
static const char *reserve_rows(runner *self, size_t rows, erg_arena *arena) {
  size_t summaries = erg_reader_width(self->data_reader);
  self->data_summaries = ERG_NEW(arena, double, summaries);
  self->row = ERG_NEW(arena, double, (rows * (erg_reader_width(self->state_reader) + summaries)));
  return (const char *)self->row;
}

/* replicates(subject, plan, first, count) returns a block, the number of replicates in which the
 * state moved, and the steps taken. It switches streams, so call it inside with_streams. */
static int replicates(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 3), count = luaL_checkinteger(L, 4), moved = 0;
  lua_settop(L, PLAN);
  runner self = open_subject(L);
  erg_lua_arena memory = erg_push_arena(L);
  lua_getfield(L, PLAN, "gaps");
  self.gaps = erg_check_numbers(L, -1, "gaps", &memory.arena, &self.visited);
  self.references = erg_size_field(L, PLAN, "references", 100);
  self.joint = erg_flag_field(L, PLAN, "joint");
  self.two_way = erg_flag_field(L, PLAN, "two_way");
  self.step_chance = erg_number_field(L, PLAN, "step_chance", 1);
  lua_getfield(L, SUBJECT, "seed");
  uint64_t seed = (uint64_t)luaL_checkinteger(L, -1);
  lua_getfield(L, PLAN, "purpose");
  const char *purpose = luaL_checkstring(L, -1);

  size_t rows = (size_t)count * (1 + self.visited + self.references);
  const char *block = reserve_rows(&self, rows, &memory.arena);
  for (self.number = first; self.number < first + count; self.number++) {
    erg_streams streams = erg_streams_derive(seed, purpose, (uint64_t)self.number);
    erg_set_current_streams(self.context, &streams);
    self.moved = false;
    run_replicate(&self);
    moved += self.moved;
  }
  lua_pushlstring(L, block, (size_t)((const char *)self.row - block));
  lua_pushinteger(L, moved);
  lua_pushinteger(L, self.steps);
  return 3;
}

/* row_of(subject, state, data) returns a block of one row. */
static int row_of(lua_State *L) {
  lua_settop(L, 3);
  lua_createtable(L, 2, 0);
  lua_insert(L, PLAN);
  lua_rawseti(L, PLAN, 2);
  lua_rawseti(L, PLAN, 1);
  runner self = open_subject(L);
  erg_lua_arena memory = erg_push_arena(L);
  const char *block = reserve_rows(&self, 1, &memory.arena);
  lua_rawgeti(L, PLAN, 1);
  lua_replace(L, STATE);
  lua_rawgeti(L, PLAN, 2);
  accept_data(&self);
  write_row(&self, "step", false);
  lua_pushlstring(L, block, (size_t)((const char *)self.row - block));
  return 1;
}

void erg_open_replicates(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"replicates", replicates}, {"row_of", row_of}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
