/* Watches the instructions that can tell a stand-in from a number without any metamethod: `==`,
 * table look-ups and stores.
 *
 * Lua's API calls a hook before each instruction but does not say which it is, so this file, and no
 * other, relies on two internals that all releases of Lua 5.4 share: where a call frame keeps its
 * program counter, and how an instruction is encoded. */
#include <string.h>

#include "bind/record/recorder.h"

static_assert(LUA_VERSION_NUM == 504, "the encoding below is Lua 5.4's");

typedef struct {
  const void *function, *top, *previous, *next;
  const uint32_t *next_instruction;
} call_frame;

enum {
  OP_SETUPVAL = 10,
  OP_GETTABLE = 12,
  OP_SETTABUP = 15,
  OP_SETTABLE = 16,
  OP_SETI = 17,
  OP_SETFIELD = 18,
  OP_JMP = 56, /* from here on come the jumps, tests and calls, which every loop has */
  OP_EQ = 57,
  OP_EQK = 60,
  OP_EQI = 61,
  OP_SETLIST = 78
};

typedef struct {
  lua_State *L;
  lua_Debug *frame;
  erg_recorder *recorder;
  int a, b, c;
  bool c_is_constant;
} instruction;

static void push_register(const instruction *self, int number) {
  if (!lua_getlocal(self->L, self->frame, number + 1))
    lua_pushnil(self->L);
}

static bool holds_stand_in(const instruction *self, int number) {
  push_register(self, number);
  bool found = erg_is_stand_in(self->L, -1);
  lua_pop(self->L, 1);
  return found;
}

static bool read_register(const instruction *self, int number, erg_value *value) {
  push_register(self, number);
  bool is_number = erg_to_value(self->L, -1, self->recorder, value);
  lua_pop(self->L, 1);
  return is_number;
}

static void make_plain(const instruction *self, int number, erg_value value) {
  if (!holds_stand_in(self, number))
    return;
  lua_pushnumber(self->L, value.number);
  lua_setlocal(self->L, self->frame, number + 1);
}

/* Lua will find a stand-in unequal to a number. Where they are equal, the guard makes the stand-in
 * that number, so it can be replaced. */
static void compare_with_number(const instruction *self, int number, erg_value value,
                                erg_value other) {
  if (erg_guard_equal(self->recorder, value, other))
    make_plain(self, number, value);
}

static void watch_equal_registers(const instruction *self) {
  erg_value a;
  erg_value b;
  if (!read_register(self, self->a, &a) || !read_register(self, self->b, &b))
    return;
  push_register(self, self->a);
  push_register(self, self->b);
  bool same_object = lua_rawequal(self->L, -1, -2);
  lua_pop(self->L, 2);
  if (erg_is_constant(a))
    make_plain(self, self->a, a);
  if (erg_is_constant(b))
    make_plain(self, self->b, b);

  if (erg_is_constant(a) != erg_is_constant(b)) {
    bool first = erg_is_constant(b);
    compare_with_number(self, first ? self->a : self->b, first ? a : b, first ? b : a);
  } else if (same_object && !erg_guard_equal(self->recorder, a, a)) {
    /* Lua finds an object equal to itself, but this one is NaN. */
    make_plain(self, self->a, a);
    make_plain(self, self->b, b);
  }
}

/* A table's keys and a function's constants are out of sight. A smooth value meets them on a set of
 * no volume, but one that is flat in places may rest on them. */
static void refuse_flat(const instruction *self, int number, const char *use) {
  erg_value value;
  if (read_register(self, number, &value) &&
      self->recorder->builder.graph.nodes[value.node].piecewise)
    erg_give_up(self->L, self->recorder,
                "%s a value that comes from math.min, math.max, math.abs or mc.if_less", use);
}

static void remember_function(const instruction *self, int upvalue) {
  lua_getinfo(self->L, "f", self->frame);
  if (upvalue > 0) {
    lua_getupvalue(self->L, -1, upvalue);
    lua_remove(self->L, -2);
  }
  erg_remember_holder(self->L, self->recorder);
}

static void remember_table(const instruction *self) {
  push_register(self, self->a);
  erg_remember_holder(self->L, self->recorder);
}

static bool stores_stand_in(const instruction *self) {
  return !self->c_is_constant && holds_stand_in(self, self->c);
}

static void watch_store(const instruction *self, int opcode) {
  bool keyed = opcode == OP_SETTABLE && holds_stand_in(self, self->b);
  if (keyed)
    refuse_flat(self, self->b, "indexes a table with");
  if (opcode == OP_SETUPVAL) {
    if (holds_stand_in(self, self->a))
      remember_function(self, 0);
  } else if (opcode == OP_SETTABUP) {
    if (stores_stand_in(self))
      remember_function(self, self->a + 1);
  } else if (opcode == OP_SETLIST || keyed || stores_stand_in(self)) {
    remember_table(self);
  }
}

static uint32_t current_instruction(const lua_Debug *frame) {
  call_frame internals;
  memcpy(&internals, frame->i_ci, sizeof internals);
  return internals.next_instruction[-1];
}

static bool is_store(int opcode) {
  return opcode == OP_SETUPVAL || opcode == OP_SETLIST ||
         (opcode >= OP_SETTABUP && opcode <= OP_SETFIELD);
}

bool erg_is_plain_instruction(const lua_Debug *frame) {
  int opcode = (int)(current_instruction(frame) & 0x7f);
  return opcode < OP_JMP && opcode != OP_GETTABLE && !is_store(opcode);
}

void erg_watch_instruction(lua_State *L, lua_Debug *frame, erg_recorder *recorder) {
  uint32_t bits = current_instruction(frame);
  int opcode = (int)(bits & 0x7f);
  instruction self = {L,
                      frame,
                      recorder,
                      .a = (int)(bits >> 7 & 0xff),
                      .b = (int)(bits >> 16 & 0xff),
                      .c = (int)(bits >> 24),
                      .c_is_constant = bits >> 15 & 1};
  erg_value value;
  if (opcode == OP_GETTABLE)
    refuse_flat(&self, self.c, "indexes a table with");
  else if (opcode == OP_EQK)
    refuse_flat(&self, self.a, "uses == on");
  else if (opcode == OP_EQ)
    watch_equal_registers(&self);
  else if (is_store(opcode))
    watch_store(&self, opcode);
  else if (opcode == OP_EQI && read_register(&self, self.a, &value))
    compare_with_number(&self, self.a, value, erg_constant(self.b - 127));
}
