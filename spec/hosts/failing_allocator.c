/* A Lua interpreter whose memory runs out on request: failing_allocator SCRIPT [ARGUMENT ...].
 *
 * attempt(n, lasting, f) calls f while its nth allocation fails, and with `lasting` all later ones
 * too. It returns what pcall would for one result, and the number of allocations asked for.
 * in_new_state(source, ...) runs a chunk, with strings as its arguments, in a state of its own. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
/* Keeps modules loaded until exit, so that a report of a leak can name them. */
int dlclose(void *module);
int dlclose(void *module) {
  return !module;
}
#endif

typedef struct {
  size_t live_bytes;
  lua_Integer count, failing; /* `failing` is 0 outside an attempt */
  bool lasting;
  size_t refused_size;
} heap;

/* Lua collects its garbage after a refusal, and then asks for the same size again. */
static bool refuses(heap *self, size_t size) {
  self->count++;
  if (self->failing == 0 || self->count < self->failing)
    return false;
  if (self->count == self->failing)
    self->refused_size = size;
  return self->lasting || (self->count <= self->failing + 1 && size == self->refused_size);
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  heap *self = context;
  old_size = block ? old_size : 0;
  if (size == 0) {
    free(block);
    self->live_bytes -= old_size;
    return nullptr;
  }
  void *moved = size > old_size && refuses(self, size) ? nullptr : realloc(block, size);
  if (moved)
    self->live_bytes += size - old_size;
  return moved;
}

static int attempt(lua_State *L) {
  void *context = nullptr;
  lua_getallocf(L, &context);
  heap *self = context;
  lua_Integer failing = luaL_checkinteger(L, 1);
  lua_settop(L, 3);
  self->lasting = lua_toboolean(L, 2);
  self->count = 0;
  self->failing = failing;
  int status = lua_pcall(L, 0, 1, 0);
  self->failing = 0;
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, -2);
  lua_pushinteger(L, self->count);
  return 3;
}

static int in_new_state(lua_State *L);

static lua_State *open_state(heap *memory) {
  lua_State *L = lua_newstate(allocate, memory);
  if (!L)
    abort();
  luaL_openlibs(L);
  lua_register(L, "attempt", attempt);
  lua_register(L, "in_new_state", in_new_state);
  return L;
}

static void close_state(lua_State *L, const heap *memory, int status) {
  if (status != LUA_OK)
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  if (memory->live_bytes != 0)
    fprintf(stderr, "%zu bytes were not freed\n", memory->live_bytes);
  if (status != LUA_OK || memory->live_bytes != 0)
    exit(EXIT_FAILURE);
}

/* Returns the chunk's one result, as a string. */
static int in_new_state(lua_State *L) {
  heap memory = {};
  const char *source = luaL_checkstring(L, 1);
  lua_State *other = open_state(&memory);
  int status = luaL_loadstring(other, source);
  for (int i = 2; i <= lua_gettop(L); i++)
    lua_pushstring(other, lua_tostring(L, i));
  if (status == LUA_OK)
    status = lua_pcall(other, lua_gettop(L) - 1, 1, 0);
  lua_pushstring(L, lua_tostring(other, -1));
  close_state(other, &memory, status);
  return 1;
}

int main(int count, char **arguments) {
  heap memory = {};
  if (count < 2)
    return EXIT_FAILURE;
  lua_State *L = open_state(&memory);
  int status = luaL_loadfile(L, arguments[1]);
  for (int i = 2; i < count && status == LUA_OK; i++)
    lua_pushstring(L, arguments[i]);
  if (status == LUA_OK)
    status = lua_pcall(L, count - 2, 0, 0);
  close_state(L, &memory, status);
  return EXIT_SUCCESS;
}
