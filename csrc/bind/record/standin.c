/* Stand-ins for numbers, and their operators. */
#include <math.h>

#include "bind/record/recorder.h"

#define STAND_IN "recorded number"

/* Beside LUA_OPADD and its kin. */
enum { OP_LESS = 100, OP_AT_MOST, OP_EQUAL, OP_CONCATENATE, OP_TO_STRING };

static const char stand_in_tag = 0;

typedef struct {
  const char *tag; /* quicker to check than the metatable */
  uint64_t recording;
  erg_value value;
} stand_in;

static const stand_in *to_stand_in(lua_State *L, int index) {
  const stand_in *found = lua_touserdata(L, index);
  bool is_ours = found && lua_rawlen(L, index) == sizeof *found && found->tag == &stand_in_tag;
  return is_ours ? found : nullptr;
}

bool erg_is_stand_in(lua_State *L, int index) {
  return to_stand_in(L, index) != nullptr;
}

bool erg_to_value(lua_State *L, int index, const erg_recorder *recorder, erg_value *value) {
  if (lua_type(L, index) == LUA_TNUMBER) {
    *value = erg_constant(lua_tonumber(L, index));
    return true;
  }
  const stand_in *found = to_stand_in(L, index);
  if (found && recorder && found->recording == recorder->serial)
    *value = found->value;
  else if (found)
    *value = erg_constant(found->value.number);
  return found != nullptr;
}

void erg_push_recorded(lua_State *L, erg_recorder *recorder, erg_value value) {
  recorder->stand_ins++;
  erg_check_size(L, recorder);
  if (erg_is_constant(value)) {
    lua_pushnumber(L, value.number);
    return;
  }
  stand_in *made = lua_newuserdatauv(L, sizeof *made, 0);
  *made = (stand_in){&stand_in_tag, recorder->serial, value};
  luaL_setmetatable(L, STAND_IN);
}

erg_value erg_guarded_modulo(erg_recorder *recorder, erg_value a, erg_value b) {
  double quotient = erg_guarded_floor(recorder, erg_divide(&recorder->builder, a, b));
  return erg_subtract(&recorder->builder, a, erg_scale(b, quotient));
}

static erg_value arithmetic(erg_recorder *recorder, int op, erg_value a, erg_value b) {
  erg_builder *builder = &recorder->builder;
  switch (op) {
  case LUA_OPADD:
    return erg_add(builder, a, b);
  case LUA_OPSUB:
    return erg_subtract(builder, a, b);
  case LUA_OPMUL:
    return erg_multiply(builder, a, b);
  case LUA_OPDIV:
    return erg_divide(builder, a, b);
  case LUA_OPPOW:
    return erg_power(builder, a, b);
  case LUA_OPMOD:
    return erg_guarded_modulo(recorder, a, b);
  default:
    return erg_scale(a, -1);
  }
}

static bool is_current(const erg_recorder *recorder, lua_State *L, int index) {
  const stand_in *found = to_stand_in(L, index);
  return found && recorder && found->recording == recorder->serial;
}

/* Applies Lua's own operator to the numbers that the operands stand for. */
static int operate_on_numbers(lua_State *L, int op) {
  for (int index = 1; index <= 2; index++) {
    const stand_in *found = to_stand_in(L, index);
    if (found)
      lua_pushnumber(L, found->value.number);
    else
      lua_pushvalue(L, index);
  }
  if (op == OP_TO_STRING)
    luaL_tolstring(L, 3, nullptr);
  else if (op == OP_CONCATENATE)
    lua_concat(L, 2);
  else if (op >= OP_LESS)
    lua_pushboolean(L, lua_compare(L, 3, 4,
                                   op == OP_LESS      ? LUA_OPLT
                                   : op == OP_AT_MOST ? LUA_OPLE
                                                      : LUA_OPEQ));
  else
    lua_arith(L, op);
  return 1;
}

/* The other operand is no number. A user's type, such as a vector, may define the operator. */
static int defer_to_other(lua_State *L, erg_recorder *recorder, int op) {
  if (op == OP_EQUAL) {
    lua_pushboolean(L, false);
    return 1;
  }
  int other = erg_is_stand_in(L, 1) ? 2 : 1;
  if (!lua_istable(L, other) ||
      luaL_getmetafield(L, other, lua_tostring(L, lua_upvalueindex(3))) == LUA_TNIL)
    erg_give_up(L, recorder, "combines a parameter with a %s", luaL_typename(L, other));
  lua_insert(L, 1);
  lua_call(L, 2, 1);
  return 1;
}

/* Its upvalues are the context, the operator and the metamethod's name. */
int erg_stand_in_operator(lua_State *L) {
  int op = (int)lua_tointeger(L, lua_upvalueindex(2));
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  lua_settop(L, 2);
  /* A density may have stored a stand-in, which goes on working as its number. */
  if (!is_current(recorder, L, 1) && !is_current(recorder, L, 2))
    return operate_on_numbers(L, op);
  if (op >= OP_CONCATENATE)
    erg_give_up(L, recorder, "turns a parameter into text");

  erg_value a;
  erg_value b;
  if (!erg_to_value(L, 1, recorder, &a) || !erg_to_value(L, 2, recorder, &b))
    return defer_to_other(L, recorder, op);
  if (op == OP_EQUAL)
    lua_pushboolean(L, erg_guard_equal(recorder, a, b));
  else if (op >= OP_LESS)
    lua_pushboolean(L, erg_compare(recorder, op == OP_LESS ? ERG_OP_LESS : ERG_OP_AT_MOST, a, b));
  else if (op == LUA_OPIDIV)
    lua_pushnumber(L, erg_guarded_floor(recorder, erg_divide(&recorder->builder, a, b)));
  else
    erg_push_recorded(L, recorder, arithmetic(recorder, op, a, b));
  erg_check_size(L, recorder);
  return 1;
}

void erg_define_stand_ins(lua_State *L) {
  static const struct {
    const char *name;
    int op;
  } operators[] = {
      {"__add", LUA_OPADD},   {"__sub", LUA_OPSUB},         {"__mul", LUA_OPMUL},
      {"__div", LUA_OPDIV},   {"__pow", LUA_OPPOW},         {"__mod", LUA_OPMOD},
      {"__idiv", LUA_OPIDIV}, {"__unm", LUA_OPUNM},         {"__lt", OP_LESS},
      {"__le", OP_AT_MOST},   {"__concat", OP_CONCATENATE}, {"__tostring", OP_TO_STRING},
      {"__eq", OP_EQUAL},
  };
  erg_define_class(L, STAND_IN, nullptr, nullptr);
  luaL_getmetatable(L, STAND_IN);
  for (size_t i = 0; i < sizeof operators / sizeof *operators; i++) {
    erg_push_context(L);
    lua_pushinteger(L, operators[i].op);
    lua_pushstring(L, operators[i].name);
    lua_pushcclosure(L, erg_stand_in_operator, 3);
    lua_setfield(L, -2, operators[i].name);
  }
  lua_pop(L, 1);
}
