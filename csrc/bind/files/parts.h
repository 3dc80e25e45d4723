/* The per-byte work on files. Each part adds its functions to the table on top of the stack. */
#ifndef ERG_BIND_FILES_PARTS_H
#define ERG_BIND_FILES_PARTS_H

#include <lua.h>

void erg_open_disk(lua_State *L);
void erg_open_cells(lua_State *L);
void erg_open_json(lua_State *L);
void erg_open_rows(lua_State *L);
void erg_open_checksums(lua_State *L);

#endif
