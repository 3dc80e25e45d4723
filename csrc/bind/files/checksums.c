#include "bind/files/checksums.h"

#include "bind/context.h"
#include "bind/files/parts.h"

uint64_t erg_add_to_sum(uint64_t sum, const char *text, size_t length) {
  const unsigned char *bytes = (const unsigned char *)text;
  uint32_t low = (uint32_t)sum, high = (uint32_t)(sum >> 32);
  size_t i = 0;
  for (; i + 4 <= length; i += 4) {
    high += 4 * (low + bytes[i]) + 3U * bytes[i + 1] + 2U * bytes[i + 2] + bytes[i + 3];
    low += bytes[i] + bytes[i + 1] + bytes[i + 2] + bytes[i + 3];
  }
  for (; i < length; i++) {
    low += bytes[i];
    high += low;
  }
  return (uint64_t)high << 32 | low;
}

/* running_sum(sum, text) */
static int running_sum(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 2, &length);
  lua_pushinteger(L, (lua_Integer)erg_add_to_sum((uint64_t)luaL_checkinteger(L, 1), text, length));
  return 1;
}

/* checksum(text) is the 64-bit FNV-1a hash. */
static int checksum(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  uint64_t hash = 0xcbf29ce484222325U;
  for (size_t i = 0; i < length; i++)
    hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3U;
  lua_pushinteger(L, (lua_Integer)hash);
  return 1;
}

void erg_open_checksums(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"running_sum", running_sum}, {"checksum", checksum}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
