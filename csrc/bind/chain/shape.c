#include "bind/chain/shape.h"

#include <math.h>

#include "bind/arrays.h"
#include "bind/chain/description.h"
#include "bind/context.h"

/* EXPLAIN is a Lua function of (state, what) that raises the reason why the state does not fit. */
enum { KEYS = 1, EXPLAIN };
enum { STACK_NEEDED = 8 };

constexpr double MOST_WHOLE = 0x1p53;

static bool is_discrete(const erg_field *field) {
  return field->block.constraint == ERG_DISCRETE;
}

static void push_field(lua_State *L, const erg_field *field, const double *values) {
  values += field->block.offset;
  if (field->rank == 0) {
    erg_push_value(L, *values, is_discrete(field));
  } else if (field->rank == 1) {
    erg_push_values(L, field->columns, values, is_discrete(field));
  } else {
    lua_createtable(L, (int)field->rows, 0);
    for (size_t row = 0; row < field->rows; row++) {
      erg_push_values(L, field->columns, values + row * field->columns, is_discrete(field));
      lua_rawseti(L, -2, (lua_Integer)row + 1);
    }
  }
}

void erg_push_state(lua_State *L, const erg_shape *shape, const double *values) {
  luaL_checkstack(L, STACK_NEEDED, nullptr);
  if (shape->bare) {
    push_field(L, shape->fields, values);
    return;
  }
  lua_createtable(L, 0, (int)shape->field_count);
  for (size_t i = 0; i < shape->field_count; i++) {
    erg_push_shelved_item(L, shape->shelf, KEYS, (lua_Integer)i + 1);
    push_field(L, &shape->fields[i], values);
    lua_rawset(L, -3);
  }
}

/* The readers take the value on top of the stack, and pop it if it fits. */

static bool read_number(lua_State *L, const erg_shape *shape, const erg_field *field,
                        double *value) {
  int type = lua_type(L, -1);
  if (type == LUA_TNUMBER)
    *value = lua_tonumber(L, -1);
  else if (type == LUA_TBOOLEAN && shape->lenient)
    *value = lua_toboolean(L, -1);
  else
    return false;
  lua_pop(L, 1);
  return !is_discrete(field) || (*value == floor(*value) && fabs(*value) <= MOST_WHOLE);
}

static bool is_array_of(lua_State *L, size_t length) {
  return lua_istable(L, -1) && lua_rawlen(L, -1) == length;
}

static bool read_array(lua_State *L, const erg_shape *shape, const erg_field *field,
                       double *values) {
  if (!is_array_of(L, field->columns))
    return false;
  size_t plain = is_discrete(field) ? 0 : erg_get_numbers(L, -1, 0, field->columns, values);
  for (size_t i = plain; i < field->columns; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    if (!read_number(L, shape, field, values + i))
      return false;
  }
  lua_pop(L, 1);
  return true;
}

static bool read_field(lua_State *L, const erg_shape *shape, const erg_field *field,
                       double *values) {
  values += field->block.offset;
  if (field->rank == 0)
    return read_number(L, shape, field, values);
  if (field->rank == 1)
    return read_array(L, shape, field, values);
  if (!is_array_of(L, field->rows))
    return false;
  for (size_t row = 0; row < field->rows; row++) {
    lua_rawgeti(L, -1, (lua_Integer)row + 1);
    if (!read_array(L, shape, field, values + row * field->columns))
      return false;
  }
  lua_pop(L, 1);
  return true;
}

static bool read_fields(lua_State *L, const erg_shape *shape, double *values) {
  if (shape->bare)
    return read_field(L, shape, shape->fields, values);
  if (!lua_istable(L, -1))
    return false;
  for (size_t i = 0; i < shape->field_count; i++) {
    erg_push_shelved_item(L, shape->shelf, KEYS, (lua_Integer)i + 1);
    lua_rawget(L, -2);
    if (!read_field(L, shape, &shape->fields[i], values))
      return false;
  }
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    count++;
  lua_pop(L, 1);
  return count == shape->field_count;
}

static void refuse(lua_State *L, int index, const erg_shape *shape, const char *what) {
  erg_push_shelved(L, shape->shelf, EXPLAIN);
  lua_pushvalue(L, index);
  lua_pushstring(L, what);
  lua_call(L, 2, 0);
  luaL_error(L, "%s does not fit the model's parameters", what);
}

void erg_read_state(lua_State *L, int index, const erg_shape *shape, const char *what,
                    double *values) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, STACK_NEEDED, nullptr);
  lua_pushvalue(L, index);
  if (!read_fields(L, shape, values))
    refuse(L, index, shape, what);
}

const erg_field *erg_broken_field(const erg_shape *shape, const double *values, bool strictly) {
  for (size_t i = 0; i < shape->field_count; i++)
    if (!erg_block_holds(&shape->fields[i].block, values, strictly))
      return &shape->fields[i];
  return nullptr;
}

void erg_read_valid_state(lua_State *L, int index, const erg_shape *shape, const char *what,
                          double *values) {
  erg_read_state(L, index, shape, what, values);
  if (!shape->lenient && erg_broken_field(shape, values, false))
    refuse(L, lua_absindex(L, index), shape, what);
}

/* shape({ size, bare, lenient, fields, keys }, explain) */
static int new_shape(lua_State *L) {
  lua_settop(L, 2);
  lua_getfield(L, 1, "fields");
  size_t count = lua_rawlen(L, 3);
  erg_shape *shape = lua_newuserdatauv(L, sizeof *shape + count * sizeof *shape->fields, 1);
  shape->size = erg_count_field(L, 1, "size");
  shape->bare = erg_flag_field(L, 1, "bare");
  shape->lenient = erg_flag_field(L, 1, "lenient");
  shape->field_count = count;
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 3, (lua_Integer)i + 1);
    shape->fields[i] = (erg_field){.block = erg_check_constraint(L, -1, shape->size),
                                   .rank = erg_count_field(L, -1, "rank"),
                                   .rows = erg_count_field(L, -1, "rows"),
                                   .columns = erg_count_field(L, -1, "columns")};
    lua_pop(L, 1);
  }
  lua_getfield(L, 1, "keys");
  lua_pushvalue(L, 2);
  shape->shelf = erg_shelve(L, 2);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, ERG_SHAPE);
  return 1;
}

/* shape:flatten(state, what, check_constraints) */
static int flatten(lua_State *L) {
  const erg_shape *shape = luaL_checkudata(L, 1, ERG_SHAPE);
  const char *what = luaL_checkstring(L, 3);
  bool checked = lua_toboolean(L, 4);
  double *values = lua_newuserdatauv(L, shape->size * sizeof *values, 0);
  (checked ? erg_read_valid_state : erg_read_state)(L, 2, shape, what, values);
  erg_push_numbers(L, values, shape->size);
  return 1;
}

/* shape:broken(values, strictly) returns the number of the first field that breaks its constraint.
 */
static int broken(lua_State *L) {
  const erg_shape *shape = luaL_checkudata(L, 1, ERG_SHAPE);
  bool strictly = lua_toboolean(L, 3);
  double *values = lua_newuserdatauv(L, shape->size * sizeof *values, 0);
  erg_read_numbers(L, 2, "values", values, shape->size);
  const erg_field *field = erg_broken_field(shape, values, strictly);
  if (!field)
    return 0;
  lua_pushinteger(L, field - shape->fields + 1);
  return 1;
}

void erg_open_shape(lua_State *L) {
  static const luaL_Reg methods[] = {{"flatten", flatten}, {"broken", broken}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"shape", new_shape}, {nullptr, nullptr}};
  erg_define_class(L, ERG_SHAPE, methods, nullptr);
  erg_set_functions(L, functions);
}
