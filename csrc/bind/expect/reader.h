/* Reads the numbers of a nested Lua value into a row, by an outline that a pilot fixed. */
#ifndef ERG_BIND_EXPECT_READER_H
#define ERG_BIND_EXPECT_READER_H

#include <lua.h>
#include <stddef.h>

typedef struct erg_reader erg_reader;

/* Returns the reader at `index`, and pushes the table of its keys for erg_read_statistics. */
const erg_reader *erg_check_reader(lua_State *L, int index);

size_t erg_reader_width(const erg_reader *reader);

/* Reads the value on top of the stack. What the value lacks becomes NaN. Returns the column, from
 * 1, of a NaN that the value itself holds, or 0. */
size_t erg_read_statistics(lua_State *L, const erg_reader *reader, int keys, double *row);

#endif
