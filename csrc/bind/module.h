/* The parts of ergodic.core. Each adds its functions to the table on top of the stack. */
#ifndef ERG_BIND_MODULE_H
#define ERG_BIND_MODULE_H

#include <lua.h>

void erg_open_streams(lua_State *L);
void erg_open_frames(lua_State *L);
void erg_open_copy(lua_State *L);
void erg_open_draws(lua_State *L);
void erg_open_dist(lua_State *L);
void erg_open_record(lua_State *L);
void erg_open_chain(lua_State *L);
void erg_open_fit(lua_State *L);
void erg_open_expect(lua_State *L);
void erg_open_iid(lua_State *L);
void erg_open_files(lua_State *L);
void erg_open_system(lua_State *L);
void erg_open_embed(lua_State *L);

[[gnu::visibility("default")]] int luaopen_ergodic_core(lua_State *L);

#endif
