/* The parts of the sampler tests, and what they share. */
#ifndef ERG_BIND_EXPECT_PARTS_H
#define ERG_BIND_EXPECT_PARTS_H

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

/* Each adds its functions to the table on top of the stack. */
void erg_open_copy(lua_State *L);
void erg_open_reader(lua_State *L);
void erg_open_replicates(lua_State *L);
void erg_open_features(lua_State *L);
void erg_open_bets(lua_State *L);
void erg_open_workers(lua_State *L);

/* Fields of the table at `index`. A size that is left out is 0. */
double erg_number_field(lua_State *L, int index, const char *name, double otherwise);
size_t erg_size_field(lua_State *L, int index, const char *name, size_t most);
bool erg_flag_field(lua_State *L, int index, const char *name);

#endif
