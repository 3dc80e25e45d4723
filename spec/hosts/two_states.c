/* Two Lua states on two threads do the same seeded work at once, and must agree with one that does
 * it alone. Made to be run under ThreadSanitizer too. */
#include <ergodic.h>
#include <lualib.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "densities.h"

enum { STATES = 2 };

typedef struct {
  lua_State *L;
  int status;
} job;

static void *work(void *argument) {
  job *self = argument;
  self->L = luaL_newstate();
  luaL_openlibs(self->L);
  ergodic_preload(self->L);
  luaL_requiref(self->L, "hosts.densities", luaopen_hosts_densities, false);
  self->status = luaL_dofile(self->L, "spec/hosts/two_states.lua");
  return nullptr;
}

static bool agrees(const job *self, const job *alone) {
  const char *result = lua_tostring(self->L, -1);
  bool same = self->status == LUA_OK && strcmp(result, lua_tostring(alone->L, -1)) == 0;
  if (!same)
    fprintf(stderr, "%s\n", result);
  return same;
}

int main() {
  job jobs[STATES] = {};
  pthread_t threads[STATES];
  for (int i = 0; i < STATES; i++)
    if (pthread_create(&threads[i], nullptr, work, &jobs[i]) != 0)
      return EXIT_FAILURE;
  for (int i = 0; i < STATES; i++)
    pthread_join(threads[i], nullptr);

  /* It goes last, so that anything that is set up on first use is set up in a race. */
  job alone = {};
  work(&alone);
  bool ok = true;
  for (int i = 0; i < STATES; i++) {
    ok = agrees(&jobs[i], &alone) && ok;
    lua_close(jobs[i].L);
  }
  lua_close(alone.L);
  puts(ok ? "the states agree" : "the states differ");
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
