#include "bind/module.h"

#include <lauxlib.h>

#include "bind/slots.h"

int luaopen_ergodic_core(lua_State *L) {
  luaL_checkversion(L);
  erg_open_slots(L);
  lua_newtable(L);
  erg_open_streams(L);
  erg_open_frames(L);
  erg_open_copy(L);
  erg_open_draws(L);
  erg_open_dist(L);
  erg_open_record(L);
  erg_open_chain(L);
  erg_open_fit(L);
  erg_open_expect(L);
  erg_open_iid(L);
  erg_open_files(L);
  erg_open_system(L);
  erg_open_embed(L);
  return 1;
}
