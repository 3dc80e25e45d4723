/* Reading arguments that may hold stand-ins. The density has run with plain numbers already, so
 * misuse need only make the recorder give up. */
#ifndef ERG_BIND_RECORD_ARGUMENTS_H
#define ERG_BIND_RECORD_ARGUMENTS_H

#include "bind/record/recorder.h"

/* Whether an argument is a stand-in, or an array or matrix with one in it. */
bool erg_arguments_have_stand_in(lua_State *L);

erg_value erg_value_at(lua_State *L, erg_recorder *recorder, int index);

/* Item i, from 0, of the array at `index`; or the value there, if that is no table. */
erg_value erg_item_at(lua_State *L, erg_recorder *recorder, int index, size_t i);

size_t erg_length_at(lua_State *L, erg_recorder *recorder, int index);

/* Reads an array of exactly `count` items. */
void erg_read_values(lua_State *L, erg_recorder *recorder, int index, size_t count,
                     erg_value *values);

/* Pushes a userdata with room for the values. */
erg_value *erg_push_room(lua_State *L, size_t count);

#endif
