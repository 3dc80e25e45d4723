/* Watches the C functions that a density calls while it is recorded.
 *
 * Lua's math functions refuse stand-ins, and users hold them in locals, so they cannot be
 * replaced. Instead the hook swaps their arguments for numbers on the way in, and their result for
 * a stand-in on the way out. */
#include <math.h>
#include <string.h>

#include "bind/record/recorder.h"
#include "bind/streams.h"

enum { INSTRUCTIONS_PER_PAUSE = 200 };

typedef enum {
  UNARY,
  LOGARITHM,
  ARCTANGENT,
  POWER,
  EXTREME,
  SCALING,
  HYPERBOLIC,
  FLOOR,
  FRACTION,
  REMAINDER,
  ANY_NUMBER, /* its answer is the same for every number */
  HARMLESS    /* it only passes values along */
} treatment;

static const struct {
  const char *library, *name;
  treatment treatment;
  erg_op op;
  double factor;
} known[] = {
    {"math", "exp", UNARY, ERG_OP_EXP, 1},
    {"math", "log", LOGARITHM, ERG_OP_LOG, 1},
    {"math", "sqrt", UNARY, ERG_OP_SQRT, 1},
    {"math", "abs", UNARY, ERG_OP_ABS, 1},
    {"math", "max", EXTREME, ERG_OP_MAX, 1},
    {"math", "min", EXTREME, ERG_OP_MIN, 1},
    {"math", "sin", UNARY, ERG_OP_SIN, 1},
    {"math", "cos", UNARY, ERG_OP_COS, 1},
    {"math", "tan", UNARY, ERG_OP_TAN, 1},
    {"math", "asin", UNARY, ERG_OP_ASIN, 1},
    {"math", "acos", UNARY, ERG_OP_ACOS, 1},
    {"math", "atan", ARCTANGENT, ERG_OP_ATAN2, 1},
    {"math", "deg", SCALING, ERG_OP_LINEAR, 180 / M_PI},
    {"math", "rad", SCALING, ERG_OP_LINEAR, M_PI / 180},
    {"math", "floor", FLOOR, ERG_OP_CONSTANT, 1},
    {"math", "ceil", FLOOR, ERG_OP_CONSTANT, -1},
    {"math", "modf", FRACTION, ERG_OP_LINEAR, 1},
    {"math", "fmod", REMAINDER, ERG_OP_LINEAR, 1},
    /* Builds of Lua with 5.3's compatibility, such as Debian's, have these five. */
    {"math", "pow", POWER, ERG_OP_POWER, 1},
    {"math", "log10", UNARY, ERG_OP_LOG, M_LOG10E},
    {"math", "tanh", UNARY, ERG_OP_TANH, 1},
    {"math", "cosh", HYPERBOLIC, ERG_OP_EXP, 1},
    {"math", "sinh", HYPERBOLIC, ERG_OP_EXPM1, -1},
    {"math", "type", ANY_NUMBER, ERG_OP_CONSTANT, 0},
    {"_G", "type", ANY_NUMBER, ERG_OP_CONSTANT, 0},
    {"_G", "tonumber", SCALING, ERG_OP_LINEAR, 1},
    {"_G", "assert", HARMLESS, ERG_OP_CONSTANT, 0},
    {"_G", "select", HARMLESS, ERG_OP_CONSTANT, 0},
    {"_G", "pcall", HARMLESS, ERG_OP_CONSTANT, 0},
    {"_G", "xpcall", HARMLESS, ERG_OP_CONSTANT, 0},
    {"_G", "rawset", HARMLESS, ERG_OP_CONSTANT, 0},
    {"table", "insert", HARMLESS, ERG_OP_CONSTANT, 0},
    {"table", "pack", HARMLESS, ERG_OP_CONSTANT, 0},
};

enum { KNOWN_COUNT = sizeof known / sizeof *known };
static_assert(KNOWN_COUNT <= (int)ERG_MOST_KNOWN_FUNCTIONS, "the recorder has no room for these");

/* A call that the hook has caught. */
typedef struct {
  lua_State *L;
  lua_Debug *frame;
  erg_recorder *recorder;
} call;

static bool has_stand_in(const call *self) {
  bool found = false;
  for (int i = 0; i < self->frame->ntransfer && !found; i++) {
    lua_getlocal(self->L, self->frame, self->frame->ftransfer + i);
    found = erg_is_stand_in(self->L, -1);
    lua_pop(self->L, 1);
  }
  return found;
}

/* Reads an argument, counted from 0, and leaves its number in its place. */
static erg_value take_argument(const call *self, int position, double otherwise) {
  erg_value value = erg_constant(otherwise);
  if (position >= self->frame->ntransfer)
    return value;
  lua_getlocal(self->L, self->frame, self->frame->ftransfer + position);
  if (!lua_isnil(self->L, -1) && !erg_to_value(self->L, -1, self->recorder, &value))
    erg_give_up(self->L, self->recorder, "passes a %s to a math function",
                luaL_typename(self->L, -1));
  if (erg_is_stand_in(self->L, -1)) {
    lua_pushnumber(self->L, value.number);
    lua_setlocal(self->L, self->frame, self->frame->ftransfer + position);
  }
  lua_pop(self->L, 1);
  return value;
}

static erg_value extreme(const call *self, erg_op op, erg_value best) {
  for (int i = 1; i < self->frame->ntransfer; i++)
    best = erg_binary(&self->recorder->builder, op, best, take_argument(self, i, NAN));
  return best;
}

/* a less the whole multiple of b that is nearest to it on the side of zero. */
static erg_value remainder_of(erg_recorder *recorder, erg_value a, erg_value b) {
  double sign = (a.number < 0) != (b.number < 0) ? -1 : 1;
  return erg_guarded_modulo(recorder, a, erg_scale(b, sign));
}

/* (op(a) + sign * op(-a)) / 2 */
static erg_value hyperbolic(erg_builder *builder, erg_op op, double sign, erg_value a) {
  erg_value mirrored = erg_scale(erg_unary(builder, op, erg_scale(a, -1)), sign);
  return erg_scale(erg_add(builder, erg_unary(builder, op, a), mirrored), 0.5);
}

static erg_value math_result(const call *self, size_t row, erg_value a) {
  erg_builder *builder = &self->recorder->builder;
  erg_op op = known[row].op;
  switch (known[row].treatment) {
  case UNARY:
    return erg_scale(erg_unary(builder, op, a), known[row].factor);
  case LOGARITHM:
    return erg_divide(builder, erg_unary(builder, op, a),
                      erg_unary(builder, op, take_argument(self, 1, M_E)));
  case ARCTANGENT:
    return erg_binary(builder, op, a, take_argument(self, 1, 1));
  case POWER:
    return erg_power(builder, a, take_argument(self, 1, NAN));
  case EXTREME:
    return extreme(self, op, a);
  case HYPERBOLIC:
    return hyperbolic(builder, op, known[row].factor, a);
  case FRACTION:
    return remainder_of(self->recorder, a, erg_constant(1));
  case REMAINDER:
    return remainder_of(self->recorder, a, take_argument(self, 1, NAN));
  default:
    return erg_scale(a, known[row].factor);
  }
}

static void enter_known(const call *self, size_t row) {
  treatment how = known[row].treatment;
  if (how == HARMLESS) {
    /* table.insert and rawset store into their first argument. */
    lua_getlocal(self->L, self->frame, self->frame->ftransfer);
    erg_remember_holder(self->L, self->recorder);
    return;
  }
  erg_value a = take_argument(self, 0, NAN);
  if (how == FLOOR) {
    erg_guarded_floor(self->recorder, erg_scale(a, known[row].factor));
  } else if (how != ANY_NUMBER) {
    self->recorder->result = math_result(self, row, a);
    self->recorder->pending = how == FRACTION ? 2 : 1;
  }
}

static void on_call(const call *self) {
  erg_recorder *recorder = self->recorder;
  recorder->pending = 0;
  lua_getinfo(self->L, "fr", self->frame);
  lua_CFunction function = lua_tocfunction(self->L, -1);
  lua_pop(self->L, 1);
  if (!function || function == erg_stand_in_operator || !has_stand_in(self))
    return;
  size_t row = 0;
  while (row < KNOWN_COUNT && recorder->known[row] != function)
    row++;
  if (row < KNOWN_COUNT)
    enter_known(self, row);
  else
    recorder->unclaimed = true;
}

static void on_return(const call *self) {
  erg_recorder *recorder = self->recorder;
  if (recorder->pending) {
    lua_getinfo(self->L, "r", self->frame);
    erg_push_recorded(self->L, recorder, recorder->result);
    lua_setlocal(self->L, self->frame, self->frame->ftransfer + recorder->pending - 1);
    recorder->pending = 0;
  }
  erg_streams now = erg_current_streams(recorder->context);
  if (memcmp(&now, &recorder->streams, sizeof now) != 0)
    erg_give_up(self->L, recorder, "draws random numbers");
}

const char *erg_function_name(lua_State *L, int level) {
  lua_Debug frame;
  bool found = lua_getstack(L, level, &frame) && lua_getinfo(L, "n", &frame) && frame.name;
  return found ? frame.name : "a C function";
}

static void on_instruction(lua_State *L, lua_Debug *frame, erg_recorder *recorder) {

  erg_watch_instruction(L, frame, recorder);
  if (++recorder->instructions > recorder->trial.most_instructions)
    erg_give_up(L, recorder, "takes too long to record");
  if (recorder->instructions % INSTRUCTIONS_PER_PAUSE == 0 && L == recorder->coroutine &&
      lua_isyieldable(L)) {
    recorder->paused = true;
    lua_yield(L, 0);
  }
}

static void watch(lua_State *L, lua_Debug *frame) {
  if (frame->event == LUA_HOOKCOUNT && erg_is_plain_instruction(frame))
    return;
  erg_context *context = erg_push_context(L);
  lua_pop(L, 1);
  call self = {L, frame, erg_recorder_for(L, context)};
  if (!self.recorder)
    return;
  if (frame->event == LUA_HOOKCOUNT)
    on_instruction(L, frame, self.recorder);
  else if (self.recorder->unclaimed) /* that function is returning, or has called another */
    erg_give_up(L, self.recorder, ERG_UNCLAIMED, erg_function_name(L, frame->event != LUA_HOOKRET));
  else if (frame->event == LUA_HOOKRET)
    on_return(&self);
  else
    on_call(&self);
}

void erg_watch_calls(lua_State *L, erg_recorder *recorder) {
  int top = lua_gettop(L);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  for (size_t row = 0; row < KNOWN_COUNT; row++) {
    if (lua_getfield(L, top + 1, known[row].library) == LUA_TTABLE) {
      lua_pushstring(L, known[row].name);
      lua_rawget(L, -2);
      recorder->known[row] = lua_tocfunction(L, -1);
    }
    lua_settop(L, top + 1);
  }
  lua_settop(L, top);
  recorder->streams = erg_current_streams(recorder->context);
  lua_sethook(L, watch, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}
