/* The per-byte and per-cell work of reading data files. */
#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "bind/context.h"
#include "bind/files/parts.h"

enum { LONGEST_NUMBER = 128, EXACT_DIGITS = 15, CELLS_PER_POLL = 4096, MOST_COLUMNS = 100000 };

/* to_utf8(bytes, encoding) returns the text as far as it is valid, and whether that is all of it.
 * Returns nothing for an unknown encoding. */
static int to_utf8(lua_State *L) {
  size_t unread = 0;
  char *input = (char *)luaL_checklstring(L, 1, &unread);
  const char *encoding = luaL_checkstring(L, 2);
  size_t room = 4 * unread;
  char *text = lua_newuserdatauv(L, room, 0);
  char *end = text;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1)
    return 0;
  iconv(converter, &input, &unread, &end, &room);
  iconv_close(converter);
  lua_pushlstring(L, text, end - text);
  lua_pushboolean(L, unread == 0);
  return 2;
}

/* Appends a run of digits to `value`, which wraps if there are too many, and counts them. */
static size_t scan_digits(const char *text, uint64_t *value) {
  size_t count = 0;
  for (; text[count] >= '0' && text[count] <= '9'; count++)
    *value = *value * 10 + (uint64_t)(text[count] - '0');
  return count;
}

/* Lua's own conversion, which takes a point in any locale. */
static bool push_converted(lua_State *L, const char *text, size_t length, char mark) {
  char copy[LONGEST_NUMBER];
  if (length >= sizeof copy)
    return false;
  memcpy(copy, text, length);
  copy[length] = '\0';
  char *found = memchr(copy, mark, length);
  if (found)
    *found = '.';
  return lua_stringtonumber(L, copy) != 0;
}

/* Products of large integers wrap around, so one on top of the stack becomes a float, unless that
 * would change it. */
static void widen_large_integer(lua_State *L) {
  double value = lua_tonumber(L, -1);
  if (!lua_isinteger(L, -1) || (value <= 0x1p31 && value >= -0x1p31))
    return;
  lua_pushnumber(L, value);
  lua_remove(L, lua_rawequal(L, -1, -2) ? -2 : -1);
}

/* Pushes the value of a plain decimal number. Sets `proven` if its mark cannot be a thousands
 * separator, as that of 1.234 can. */
static bool push_number(lua_State *L, const char *text, size_t length, char mark, bool *proven) {
  static const double tens[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const char *first = text + (*text == '-' || *text == '+');
  uint64_t digits = 0;
  size_t whole = scan_digits(first, &digits);
  bool marked = first + whole < text + length && first[whole] == mark;
  size_t fraction = marked ? scan_digits(first + whole + 1, &digits) : 0;
  const char *rest = first + whole + marked + fraction;
  bool has_exponent = *rest == 'e' || *rest == 'E';
  if (whole + fraction == 0 || (!has_exponent && rest != text + length))
    return false;

  int sign = *text == '-' ? -1 : 1;
  if (has_exponent || whole + fraction > EXACT_DIGITS) {
    if (!push_converted(L, text, length, mark))
      return false;
  } else if (marked) { /* both operands are exact, so the quotient is correctly rounded */
    lua_pushnumber(L, sign * ((double)digits / tens[fraction]));
  } else {
    lua_pushinteger(L, sign * (lua_Integer)digits);
  }
  if (!marked && whole > 9)
    widen_large_integer(L);
  *proven |= marked && (has_exponent || fraction != 3 || whole == 0 || whole > 3 || *first == '0');
  return true;
}

typedef struct {
  const char *start;
  size_t length;
} field;

static bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

/* Finds a field with nothing to unescape or trim, and returns what follows it; nullptr for any
 * other field. The text ends in a newline. */
static const char *plain_field(const char *at, char separator, field *found) {
  bool quoted = *at == '"';
  const char *start = at + quoted;
  const char *end = start;
  while (*end != (quoted ? '"' : separator) && *end != '\n')
    end++;
  *found = (field){start, end - start};
  if (quoted)
    return *end == '"' ? end + 1 : nullptr;
  return end > start && (is_blank(*start) || is_blank(end[-1])) ? nullptr : end;
}

/* Splits a line of exactly `width` plain fields, not all empty, and returns the next line. */
static const char *plain_row(const char *at, char separator, field *fields, int width) {
  size_t filled = 0;
  for (int i = 0; i < width; i++) {
    at = plain_field(at, separator, &fields[i]);
    if (!at || *at != (i + 1 < width ? separator : '\n'))
      return nullptr;
    at++;
    filled += fields[i].length;
  }
  return filled > 0 && *fields[0].start != '#' ? at : nullptr;
}

typedef struct {
  bool proven;
  bool has_text;
} column_notes;

static void push_cell(lua_State *L, field cell, char mark, column_notes *notes) {
  if (mark && push_number(L, cell.start, cell.length, mark, &notes->proven))
    return;
  lua_pushlstring(L, cell.start, cell.length);
  notes->has_text = true;
}

/* Pushes each column's `values`, and returns the stack index of the first. */
static int push_value_tables(lua_State *L, int columns, int width) {
  for (int i = 1; i <= width; i++) {
    lua_rawgeti(L, columns, i);
    luaL_argexpected(L, lua_getfield(L, -1, "values") == LUA_TTABLE, columns, "columns");
    lua_remove(L, -2);
  }
  return lua_gettop(L) - width + 1;
}

static void raise_flag(lua_State *L, const char *name) {
  lua_pushboolean(L, true);
  lua_setfield(L, -2, name);
}

static void store_notes(lua_State *L, int columns, const column_notes *notes, int width) {
  for (int i = 0; i < width; i++) {
    lua_rawgeti(L, columns, i + 1);
    if (notes[i].proven)
      raise_flag(L, "proven");
    if (notes[i].has_text)
      raise_flag(L, "has_text");
    lua_pop(L, 1);
  }
}

/* append_plain_rows(text, position, separator, mark, columns, most) returns position, rows
 *
 * The short cut past the full grammar for ordinary rows. Appends them to each `columns[i].values`
 * until it meets another kind of row or there are `most`. With a decimal mark it converts plain
 * numbers, and sets a column's `proven` as push_number does and `has_text` for any other cell. */
static int append_plain_rows(lua_State *L) {
  size_t size = 0;
  const char *text = luaL_checklstring(L, 1, &size);
  lua_Integer position = luaL_checkinteger(L, 2);
  char separator = *luaL_checkstring(L, 3);
  char mark = *luaL_checkstring(L, 4);
  luaL_checktype(L, 5, LUA_TTABLE);
  lua_Integer most = luaL_checkinteger(L, 6);
  int width = (int)lua_rawlen(L, 5);
  luaL_argcheck(L, position >= 1 && (size_t)position <= size && text[size - 1] == '\n', 2,
                "no line");
  luaL_argcheck(L, width >= 1 && width <= MOST_COLUMNS, 5, "too few or too many columns");
  luaL_checkstack(L, width + LUA_MINSTACK, nullptr);
  field *fields = lua_newuserdatauv(L, width * sizeof *fields, 0);
  column_notes *notes = lua_newuserdatauv(L, width * sizeof *notes, 0);
  memset(notes, 0, width * sizeof *notes);
  int values = push_value_tables(L, 5, width);

  const char *at = text + position - 1;
  lua_Integer rows = (lua_Integer)lua_rawlen(L, values);
  for (const char *next; at < text + size && rows < most; at = next) {
    next = plain_row(at, separator, fields, width);
    if (!next)
      break;
    rows++;
    for (int i = 0; i < width; i++) {
      push_cell(L, fields[i], mark, &notes[i]);
      lua_rawseti(L, values + i, rows);
    }
    if (rows % (CELLS_PER_POLL / width + 1) == 0)
      erg_poll(L);
  }
  store_notes(L, 5, notes, width);
  lua_pushinteger(L, at - text + 1);
  lua_pushinteger(L, rows);
  return 2;
}

void erg_open_cells(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"to_utf8", to_utf8}, {"append_plain_rows", append_plain_rows}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
