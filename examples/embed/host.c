/* A program that embeds ergodic, as a game or a simulator would.
 *
 *     make hosts && build/embed/host examples/embed/frames.lua
 *
 * Its script gets no io, os or debug library and can open no file. It runs in a coroutine that is
 * resumed once a frame, and sees a table `host` with a clock and a density written in C. */
#include <ergodic.h>
#include <lualib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { INSTRUCTIONS_PER_CHECK = 10000, DEFAULT_FRAME_LIMIT = 60 };

static double seconds() {
  struct timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static int host_seconds(lua_State *L) {
  lua_pushnumber(L, seconds());
  return 1;
}

/* A position on a plane, given its distance from a beacon at the origin. */
typedef struct {
  double distance, error;
} reading;

static double ring_log_density(void *memory, const double *x, double *gradient) {
  const reading *measured = memory;
  double radius = hypot(x[0], x[1]);
  double z = (radius - measured->distance) / measured->error;
  for (int i = 0; i < 2 && gradient && radius > 0; i++)
    gradient[i] = -z / measured->error * x[i] / radius;
  return -z * z / 2;
}

/* host.ring(distance, error) */
static int host_ring(lua_State *L) {
  static const ergodic_density ring = {
      .dim = 2, .log_density = ring_log_density, .has_gradient = true, .thread_safe = true};
  reading given = {luaL_checknumber(L, 1), luaL_checknumber(L, 2)};
  reading *memory = ergodic_new_density(L, &ring, sizeof *memory);
  *memory = given;
  return 1;
}

static int open_host(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"seconds", host_seconds}, {"ring", host_ring}, {nullptr, nullptr}};
  luaL_newlib(L, functions);
  return 1;
}

static void open_sandbox(lua_State *L) {
  static const luaL_Reg libraries[] = {
      {LUA_GNAME, luaopen_base},        {"package", luaopen_package}, {"string", luaopen_string},
      {"table", luaopen_table},         {"math", luaopen_math},       {"utf8", luaopen_utf8},
      {"coroutine", luaopen_coroutine}, {"host", open_host},          {nullptr, nullptr}};
  for (const luaL_Reg *library = libraries; library->name; library++) {
    luaL_requiref(L, library->name, library->func, true);
    lua_pop(L, 1);
  }
  ergodic_preload(L);
  /* `require` keeps only its searcher for preloaded modules. */
  if (luaL_dostring(L, "package.searchers = { package.searchers[1] }\n"
                       "package, dofile, loadfile = nil"))
    lua_error(L);
}

/* Each Lua thread has room for one pointer of the host's; new threads copy the main one's. */
static double **deadline_of(lua_State *L) {
  return lua_getextraspace(L);
}

static void check_deadline(lua_State *L, lua_Debug *) {
  if (seconds() > **deadline_of(L))
    luaL_error(L, "the frame took too long");
}

/* (path, seconds that a frame may take) */
static int run_frames(lua_State *L) {
  open_sandbox(L);
  lua_State *script = lua_newthread(L);
  lua_sethook(script, check_deadline, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
  int status = luaL_loadfilex(script, lua_tostring(L, 1), "t");
  for (bool running = status == LUA_OK; running; running = status == LUA_YIELD) {
    int results = 0;
    **deadline_of(L) = seconds() + lua_tonumber(L, 2);
    status = lua_resume(script, L, 0, &results);
    if (status == LUA_YIELD)
      lua_pop(script, results); /* A game would draw its frame here. */
  }
  if (status == LUA_OK)
    return 0;
  lua_xmove(script, L, 1);
  luaL_tolstring(L, -1, nullptr);
  return lua_error(L);
}

int main(int count, char **arguments) {
  if (count < 2) {
    fprintf(stderr, "usage: host SCRIPT [SECONDS_PER_FRAME]\n");
    return EXIT_FAILURE;
  }
  lua_State *L = luaL_newstate();
  if (!L)
    return EXIT_FAILURE;
  double deadline = 0;
  *deadline_of(L) = &deadline;
  lua_pushcfunction(L, run_frames);
  lua_pushstring(L, arguments[1]);
  lua_pushnumber(L, count > 2 ? strtod(arguments[2], nullptr) : DEFAULT_FRAME_LIMIT);
  int status = lua_pcall(L, 2, 0, 0);
  if (status != LUA_OK)
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return status == LUA_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
