#include "bind/chain/parts.h"
#include "bind/chain/shape.h"
#include "bind/module.h"

void erg_open_chain(lua_State *L) {
  erg_open_shape(L);
  erg_open_targets(L);
  erg_open_kernels(L);
  erg_open_engine(L);
  erg_open_saving(L);
  erg_open_running(L);
  erg_open_snapshot(L);
  erg_open_search(L);
}
