/* An engine and its draws as bytes, for a checkpoint or on the way back from a worker. */
#include <string.h>

#include "bind/chain/engine.h"
#include "bind/chain/parts.h"

static void transfer(erg_engine *engine, erg_archive *archive) {
  erg_chain_transfer(&engine->chain, archive);
  erg_archive_bytes(archive, &engine->streams, sizeof engine->streams);
  erg_archive_bytes(archive, &engine->derived_streams, sizeof engine->derived_streams);
  /* Last, since new data may give a chain an audit or take its audit away. */
  if (engine->chain.audit)
    erg_audit_transfer(engine->chain.audit, archive);
}

static int save(lua_State *L) {
  erg_engine *engine = erg_check_engine(L, 1);
  erg_archive measure = {.mode = ERG_ARCHIVE_MEASURE};
  transfer(engine, &measure);
  erg_archive archive = {.mode = ERG_ARCHIVE_WRITE, .size = measure.position};
  archive.bytes = lua_newuserdatauv(L, archive.size, 0);
  transfer(engine, &archive);
  lua_pushlstring(L, (const char *)archive.bytes, archive.size);
  return 1;
}

static void add_rows(luaL_Buffer *buffer, const erg_draws *draws) {
  if (draws && draws->rows > 0)
    luaL_addlstring(buffer, (const char *)draws->values,
                    draws->rows * draws->columns * sizeof(double));
}

/* engine:pack_draws() returns the bytes of its draws and proposals. */
static int pack_draws(lua_State *L) {
  const erg_chain *chain = &erg_check_engine(L, 1)->chain;
  luaL_Buffer buffer;
  luaL_buffinit(L, &buffer);
  add_rows(&buffer, chain->draws);
  add_rows(&buffer, chain->proposals);
  luaL_pushresult(&buffer);
  return 1;
}

/* engine:forget_draws() makes room for more, once they are safe elsewhere. */
static int forget_draws(lua_State *L) {
  erg_engine *engine = erg_check_engine(L, 1);
  erg_draws *stores[] = {engine->chain.draws, engine->chain.proposals};
  for (size_t i = 0; i < 2 && stores[i]; i++)
    stores[i]->rows = 0;
  engine->derived_rows = 0;
  return 0;
}

static void append_rows(lua_State *L, erg_engine *engine, int index) {
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, index, &size);
  erg_draws *stores[] = {engine->chain.draws, engine->chain.proposals};
  size_t rows = size / sizeof(double) / (stores[0]->columns + (stores[1] ? stores[1]->columns : 0));
  for (size_t i = 0; i < 2 && stores[i] && rows > 0; i++) {
    luaL_argcheck(L, rows <= stores[i]->capacity - stores[i]->rows, index, "no room");
    size_t length = rows * stores[i]->columns * sizeof(double);
    memcpy(erg_draws_row(stores[i], stores[i]->rows), bytes, length);
    stores[i]->rows += rows;
    bytes += length;
  }
  engine->derived_rows = stores[0]->rows;
}

/* engine:load(bytes [, rows]) says whether the bytes fitted; if not, throw the engine away. `rows`
 * is what pack_draws gave in a forked twin. It comes in the same call so that no hook parts them.
 */
static int load(lua_State *L) {
  erg_engine *engine = erg_check_engine(L, 1);
  erg_archive archive = {.mode = ERG_ARCHIVE_READ};
  archive.bytes = (unsigned char *)luaL_checklstring(L, 2, &archive.size);
  if (!lua_isnoneornil(L, 3))
    append_rows(L, engine, 3);
  transfer(engine, &archive);
  lua_pushboolean(L, !archive.damaged && archive.position == archive.size);
  return 1;
}

/* Adds to the methods that erg_open_engine defined. */
void erg_open_saving(lua_State *L) {
  static const luaL_Reg methods[] = {{"save", save},
                                     {"load", load},
                                     {"pack_draws", pack_draws},
                                     {"forget_draws", forget_draws},
                                     {nullptr, nullptr}};
  luaL_getmetatable(L, ERG_ENGINE);
  lua_getfield(L, -1, "__index");
  erg_set_functions(L, methods);
  lua_pop(L, 2);
}
