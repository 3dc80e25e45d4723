#include "bind/copy.h"

#include <math.h>
#include <string.h>

#include "bind/context.h"
#include "bind/module.h"

enum { MOST_DEPTH = 200, MOST_PRESIZE = 1 << 20, USUAL_FIELDS = 4 };

/* Stack indices. The table from originals to copies is made at the first nested table, so that a
 * flat state does not pay for it. */
typedef struct {
  lua_State *L;
  erg_scan *scan;
  int root;
  int copies; /* the root's copy is just above it */
} copier;

static uint64_t mix(uint64_t bits) {
  bits = (bits ^ (bits >> 32)) * 0x9e3779b97f4a7c15U;
  return bits ^ (bits >> 29);
}

uint64_t erg_hash_string(lua_State *L, int index) {
  size_t length = 0;
  const char *text = lua_tolstring(L, index, &length);
  uint64_t hash = length;
  for (size_t i = 0; i < length; i++)
    hash = mix(hash + (unsigned char)text[i]);
  return hash;
}

static uint64_t scan_leaf(lua_State *L, int index, int type, erg_scan *scan) {
  if (type == LUA_TSTRING)
    return erg_hash_string(L, index);
  if (type == LUA_TBOOLEAN)
    return 1 + (uint64_t)lua_toboolean(L, index);
  if (type != LUA_TNUMBER)
    return (uintptr_t)lua_topointer(L, index);
  double number = lua_tonumber(L, index);
  if (!isfinite(number))
    scan->not_finite = number;
  uint64_t bits = 0;
  memcpy(&bits, &number, sizeof bits);
  return bits;
}

static uint64_t push_table_copy(const copier *self, int table, int depth);

/* Replaces the value at `index` by its copy, and returns its fingerprint. */
static uint64_t replace_by_copy(const copier *self, int index, int type, int depth) {
  lua_State *L = self->L;
  if (type != LUA_TTABLE)
    return self->scan ? scan_leaf(L, index, type, self->scan) : 0;
  if (lua_isnil(L, self->copies)) {
    lua_createtable(L, 0, USUAL_FIELDS);
    lua_pushvalue(L, self->copies + 1);
    lua_rawsetp(L, -2, lua_topointer(L, self->root));
    lua_replace(L, self->copies);
  }
  uint64_t fingerprint = 0;
  if (lua_rawgetp(L, self->copies, lua_topointer(L, index)) == LUA_TNIL) {
    lua_pop(L, 1);
    fingerprint = push_table_copy(self, index, depth + 1);
  }
  lua_replace(L, index);
  return fingerprint;
}

static uint64_t push_table_copy(const copier *self, int table, int depth) {
  lua_State *L = self->L;
  if (depth > MOST_DEPTH)
    luaL_error(L, "a state or data set has tables nested more than %d deep", MOST_DEPTH);
  luaL_checkstack(L, 8, nullptr);
  lua_Unsigned length = lua_rawlen(L, table);
  lua_createtable(L, length < MOST_PRESIZE ? (int)length : MOST_PRESIZE, length ? 0 : USUAL_FIELDS);
  int copy = lua_gettop(L);
  if (depth > 1) {
    lua_pushvalue(L, copy);
    lua_rawsetp(L, self->copies, lua_topointer(L, table));
  }
  uint64_t fingerprint = 0; /* a sum, because the order of the entries varies */
  lua_pushnil(L);
  while (lua_next(L, table)) {
    uint64_t value = replace_by_copy(self, copy + 2, lua_type(L, -1), depth);
    if (lua_isinteger(L, -2)) {
      lua_Integer key = lua_tointeger(L, -2);
      fingerprint += mix(mix((uint64_t)key) ^ mix(value));
      lua_rawseti(L, copy, key);
    } else {
      lua_pushvalue(L, -2);
      fingerprint += mix(mix(replace_by_copy(self, copy + 3, lua_type(L, -1), depth)) ^ mix(value));
      lua_insert(L, -2);
      lua_rawset(L, copy);
    }
  }
  if (lua_getmetatable(L, table))
    lua_setmetatable(L, copy);
  return fingerprint;
}

void erg_push_copy(lua_State *L, int index, erg_scan *scan) {
  int type = lua_type(L, index);
  uint64_t fingerprint = 0;
  if (scan)
    scan->not_finite = 0;
  if (type == LUA_TTABLE) {
    copier self = {L, scan, lua_absindex(L, index), lua_gettop(L) + 1};
    lua_pushnil(L);
    fingerprint = push_table_copy(&self, self.root, 1);
    lua_replace(L, self.copies);
  } else {
    fingerprint = scan ? scan_leaf(L, index, type, scan) : 0;
    lua_pushvalue(L, index);
  }
  if (scan)
    scan->fingerprint = fingerprint;
}

/* copy(value) */
static int copy(lua_State *L) {
  lua_settop(L, 1);
  erg_push_copy(L, 1, nullptr);
  return 1;
}

/* not_finite(value) returns a NaN or an infinity from anywhere in the value, or nothing. */
static int not_finite(lua_State *L) {
  erg_scan scan;
  lua_settop(L, 1);
  erg_push_copy(L, 1, &scan);
  lua_pushnumber(L, scan.not_finite);
  return isfinite(scan.not_finite) ? 0 : 1;
}

void erg_open_copy(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"copy", copy}, {"not_finite", not_finite}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
