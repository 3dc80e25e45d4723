/* This is the only file that knows how Lua lays out a table. Nothing here allocates or runs Lua
 * while it holds a table's slots, so they cannot move, and storing a number needs no barrier for
 * the collector. */
#include "bind/slots.h"

#include "bind/arrays.h"

/* TValue, and the start of Table, as lobject.h has them in Lua 5.4.0 to 5.4.8. */
typedef struct [[gnu::may_alias]] {
  union {
    lua_Number number;
    lua_Integer integer;
    void *pointer;
  };
  unsigned char tag;
} slot;

typedef struct [[gnu::may_alias]] {
  void *next;
  unsigned char type, marked, flags, log_hash_size;
  /* The array part has at least this many slots. `#` may lower it to the last item, and a flag then
   * says that there are more; that flag moved in 5.4.1, so the rest are left to the API. */
  unsigned limit;
  slot *slots;
} table_head;

enum { INTEGER = LUA_TNUMBER, FLOAT = LUA_TNUMBER | 1 << 4 };

/* Its address is a key in the registry of each state that has passed the check. */
static const char layout_is_known = 0;

static bool has_expected_layout(lua_State *L) {
  enum { SIZE = 5 };
  lua_createtable(L, SIZE, 0);
  lua_pushnumber(L, 0.375);
  lua_rawseti(L, -2, 1);
  lua_pushinteger(L, LUA_MININTEGER + 7);
  lua_rawseti(L, -2, 2);
  const table_head *table = lua_topointer(L, -1);
  bool expected = table->type == LUA_TTABLE && table->limit == SIZE && table->slots;
  if (expected) {
    const slot *slots = table->slots;
    expected = slots[0].tag == FLOAT && slots[0].number == 0.375 && slots[1].tag == INTEGER &&
               slots[1].integer == LUA_MININTEGER + 7;
  }
  lua_pop(L, 1);
  return expected;
}

void erg_open_slots(lua_State *L) {
  if (!has_expected_layout(L))
    return;
  lua_pushboolean(L, true);
  lua_rawsetp(L, LUA_REGISTRYINDEX, &layout_is_known);
}

/* The slots after the first `skip`. Lowers `*count` to the number that may be used. */
static slot *slots_of(lua_State *L, int index, size_t skip, size_t *count) {
  bool known = lua_rawgetp(L, LUA_REGISTRYINDEX, &layout_is_known) != LUA_TNIL;
  lua_pop(L, 1);
  const table_head *table = lua_topointer(L, index);
  if (!known || skip >= table->limit) {
    *count = 0;
    return nullptr;
  }
  if (*count > table->limit - skip)
    *count = table->limit - skip;
  return table->slots + skip;
}

bool erg_has_slots(lua_State *L, int index, size_t count) {
  size_t found = count;
  return slots_of(L, index, 0, &found) && found == count;
}

size_t erg_read_slots(lua_State *L, int index, size_t skip, size_t count, double *values) {
  const slot *slots = slots_of(L, index, skip, &count);
#pragma GCC unroll 4
  for (size_t i = 0; i < count; i++) {
    if (__builtin_expect(slots[i].tag == FLOAT, 1))
      values[i] = slots[i].number;
    else if (slots[i].tag == INTEGER)
      values[i] = (double)slots[i].integer;
    else
      return i;
  }
  return count;
}

size_t erg_write_slots(lua_State *L, int index, size_t skip, size_t count, const double *values,
                       bool whole) {
  slot *slots = slots_of(L, index, skip, &count);
  for (size_t i = 0; i < count; i++) {
    if (whole && erg_fits_integer(values[i])) {
      slots[i].integer = (lua_Integer)values[i];
      slots[i].tag = INTEGER;
    } else {
      slots[i].number = values[i];
      slots[i].tag = FLOAT;
    }
  }
  return count;
}
