#include "bind/files/parts.h"
#include "bind/module.h"

void erg_open_files(lua_State *L) {
  erg_open_disk(L);
  erg_open_cells(L);
  erg_open_json(L);
  erg_open_rows(L);
  erg_open_checksums(L);
}
