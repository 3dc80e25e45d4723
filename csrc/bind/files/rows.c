/* Draws to and from lines of comma-separated numbers. In both directions `order[i]` is the column
 * of the draws that field i of a line holds. */
#include <stdio.h>
#include <string.h>

#include "base/decimal.h"
#include "bind/context.h"
#include "bind/draws.h"
#include "bind/files/checksums.h"
#include "bind/files/parts.h"
#include "bind/memory.h"

enum { BUFFER_SIZE = 1 << 15 };

/* An entry of `order` may repeat, which cannot lead outside a row. */
static const size_t *check_order(lua_State *L, int index, size_t columns, erg_arena *arena) {
  luaL_checktype(L, index, LUA_TTABLE);
  size_t *order = ERG_NEW(arena, size_t, columns);
  for (size_t i = 0; i < columns; i++) {
    lua_rawgeti(L, index, (lua_Integer)i + 1);
    order[i] = erg_check_position(L, -1, columns);
    lua_pop(L, 1);
  }
  return order;
}

/* format_numbers(draws) returns all their numbers, with a comma and a space between them. */
static int format_numbers(lua_State *L) {
  const erg_draws *draws = erg_check_draws(L, 1);
  erg_powers_of_ten powers;
  erg_fill_powers_of_ten(&powers);
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  for (size_t i = 0; i < draws->rows * draws->columns; i++) {
    char text[ERG_DECIMAL_ROOM];
    luaL_addstring(&buffer, i > 0 ? ", " : "");
    luaL_addlstring(&buffer, text, erg_format_decimal(&powers, draws->values[i], text) - text);
  }
  luaL_pushresult(&buffer);
  return 1;
}

/* write_rows(file, draws, order, first, sum) writes the rows from `first` on as lines. It returns
 * their running_sum and their size, or fails as the io library does. Its buffer is on the stack,
 * because a long run's garbage would scatter over ever more of the heap. */
static int write_rows(lua_State *L) {
  lua_settop(L, 5);
  const luaL_Stream *file = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  const erg_draws *draws = erg_check_draws(L, 2);
  erg_lua_arena memory = erg_push_arena(L);
  const size_t *order = check_order(L, 3, draws->columns, &memory.arena);
  size_t row = erg_check_position(L, 4, draws->rows + 1), field = 0, size = 0;
  uint64_t sum = (uint64_t)luaL_checkinteger(L, 5);
  erg_powers_of_ten powers;
  erg_fill_powers_of_ten(&powers);
  for (; row < draws->rows; erg_poll(L)) {
    char text[BUFFER_SIZE], *end = text;
    while (row < draws->rows && end < text + BUFFER_SIZE - ERG_DECIMAL_ROOM) {
      end = erg_format_decimal(&powers, erg_draws_row(draws, row)[order[field]], end);
      field = field + 1 < draws->columns ? field + 1 : 0;
      *end++ = field > 0 ? ',' : '\n';
      row += field == 0;
    }
    size_t length = (size_t)(end - text);
    luaL_argcheck(L, file->closef != nullptr, 1, "closed file");
    if (fwrite(text, 1, length, file->f) < length)
      return luaL_fileresult(L, false, nullptr);
    sum = erg_add_to_sum(sum, text, length);
    size += length;
  }
  lua_pushinteger(L, (lua_Integer)sum);
  lua_pushinteger(L, (lua_Integer)size);
  return 2;
}

static const char *skip_blanks(const char *text) {
  while (*text == ' ' || *text == '\t' || *text == '\r')
    text++;
  return text;
}

/* Returns how many fields were right. If that is all of them, moves `line` on to the next. */
static size_t parse_row(const erg_powers_of_ten *powers, const char **line, const size_t *order,
                        size_t columns, double *row) {
  const char *at = *line;
  for (size_t i = 0; i < columns; i++) {
    at = erg_parse_decimal(powers, skip_blanks(at), &row[order[i]]);
    if (!at)
      return i;
    at = skip_blanks(at);
    if (*at++ != (i + 1 < columns ? ',' : '\n'))
      return i;
  }
  *line = at;
  return columns;
}

/* parse_rows(draws, order, text, position, most) appends whole lines until one is not a row or the
 * draws have `most` rows. Returns the position that it reached, and the field that stopped it. */
static int parse_rows(lua_State *L) {
  lua_settop(L, 5);
  erg_draws *draws = erg_check_draws(L, 1);
  size_t length, right = 0;
  const char *text = luaL_checklstring(L, 3, &length);
  const char *line = text + erg_check_position(L, 4, length + 1);
  size_t most = (size_t)luaL_checkinteger(L, 5);
  erg_lua_arena memory = erg_push_arena(L);
  const size_t *order = check_order(L, 2, draws->columns, &memory.arena);
  erg_powers_of_ten powers;
  erg_fill_powers_of_ten(&powers);
  while (draws->rows < most) {
    erg_reserve_draws(L, 1, 1);
    right = parse_row(&powers, &line, order, draws->columns, erg_draws_row(draws, draws->rows));
    if (right < draws->columns)
      break;
    draws->rows++;
  }
  lua_pushinteger(L, line - text + 1);
  lua_pushinteger(L, (lua_Integer)right + 1);
  return 2;
}

/* draws_start_with(draws, start) tells whether the first rows are `start`, bit for bit. */
static int draws_start_with(lua_State *L) {
  const erg_draws *draws = erg_check_draws(L, 1), *start = erg_check_draws(L, 2);
  size_t bytes = start->rows * start->columns * sizeof *start->values;
  lua_pushboolean(L, start->columns == draws->columns && start->rows <= draws->rows &&
                         (bytes == 0 || memcmp(start->values, draws->values, bytes) == 0));
  return 1;
}

void erg_open_rows(lua_State *L) {
  static const luaL_Reg functions[] = {{"format_numbers", format_numbers},
                                       {"write_rows", write_rows},
                                       {"parse_rows", parse_rows},
                                       {"draws_start_with", draws_start_with},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
