/* A host with a GSL, signal handlers, a signal mask, a locale and an allocator of its own.
 *
 *     probe SCRIPT [LIBRARY...]
 *
 * runs a script without the named libraries. It fails if the script does, if anything of the host's
 * has changed afterwards, or if closing the state leaves memory behind. */
#include <ergodic.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_gamma.h>
#include <locale.h>
#include <lualib.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "densities.h"

static int gsl_errors;
static size_t bytes_held;

static struct {
  lua_Integer calls, stop_at;
  double last, longest_gap;
} watch;

static void count_gsl_error(const char *, const char *, int, int) {
  gsl_errors++;
}

static void on_signal(int) {
}

static void *allocate(void *, void *block, size_t old_size, size_t size) {
  bytes_held += size - (block ? old_size : 0);
  if (size > 0)
    return realloc(block, size);
  free(block);
  return nullptr;
}

/* The thread's own processor time, which other programs do not stretch. */
static double seconds() {
  struct timespec now = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void note_gap() {
  double now = seconds();
  if (now - watch.last > watch.longest_gap)
    watch.longest_gap = now - watch.last;
  watch.last = now;
}

static void hook(lua_State *L, lua_Debug *) {
  note_gap();
  if (++watch.calls == watch.stop_at)
    luaL_error(L, "stopped by the host");
}

/* hooked(f, instructions, stop_at) calls f under a count hook, which raises an error at its call
 * number `stop_at` alone. Returns f's error or nil, the number of calls, and the largest share of
 * the time that passed between two of them. */
static int hooked(lua_State *L) {
  int instructions = (int)luaL_checkinteger(L, 2);
  watch.stop_at = luaL_optinteger(L, 3, 0);
  watch.calls = 0;
  watch.longest_gap = 0;
  double start = watch.last = seconds();
  lua_settop(L, 1);
  lua_sethook(L, hook, LUA_MASKCOUNT, instructions);
  if (lua_pcall(L, 0, 0, 0) == LUA_OK)
    lua_pushnil(L);
  note_gap();
  if (lua_gethook(L) != hook || lua_gethookmask(L) != LUA_MASKCOUNT ||
      lua_gethookcount(L) != instructions)
    return luaL_error(L, "the hook has changed");
  lua_sethook(L, nullptr, 0, 0);
  lua_pushinteger(L, watch.calls);
  lua_pushnumber(L, watch.longest_gap / (watch.last - start));
  return 3;
}

static int open_probe(lua_State *L) {
  static const luaL_Reg functions[] = {{"hooked", hooked}, {nullptr, nullptr}};
  luaL_newlib(L, functions);
  return 1;
}

static void claim_process() {
  setlocale(LC_ALL, "");
  gsl_set_error_handler(count_gsl_error);
  signal(SIGINT, on_signal);
  signal(SIGCHLD, on_signal);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

typedef struct {
  void (*handlers[NSIG])(int);
  int flags[NSIG];
  int blocked[NSIG];
} signal_settings;

static void read_signals(signal_settings *settings) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    settings->handlers[number] = action.sa_handler;
    settings->flags[number] = action.sa_flags & (SA_RESTART | SA_NOCLDWAIT | SA_RESETHAND);
    settings->blocked[number] = sigismember(&mask, number);
  }
}

static bool require_that(bool condition, const char *complaint) {
  if (!condition)
    fprintf(stderr, "%s\n", complaint);
  return condition;
}

static bool is_left_out(const char *name, char **left_out) {
  while (*left_out && strcmp(*left_out, name) != 0)
    left_out++;
  return *left_out != nullptr;
}

/* (arguments) */
static int run_script(lua_State *L) {
  static const luaL_Reg libraries[] = {{LUA_GNAME, luaopen_base},
                                       {"package", luaopen_package},
                                       {"string", luaopen_string},
                                       {"table", luaopen_table},
                                       {"math", luaopen_math},
                                       {"utf8", luaopen_utf8},
                                       {"io", luaopen_io},
                                       {"os", luaopen_os},
                                       {"coroutine", luaopen_coroutine},
                                       {"debug", luaopen_debug},
                                       {"probe", open_probe},
                                       {"densities", luaopen_hosts_densities},
                                       {nullptr, nullptr}};
  char **arguments = lua_touserdata(L, 1);
  for (const luaL_Reg *library = libraries; library->name; library++) {
    if (!is_left_out(library->name, arguments + 2))
      luaL_requiref(L, library->name, library->func, true);
    lua_settop(L, 0);
  }
  if (luaL_loadfile(L, arguments[1]) != LUA_OK)
    return lua_error(L);
  luaL_requiref(L, "ergodic", luaopen_ergodic, false);
  lua_call(L, 1, 0);
  return 0;
}

int main(int count, char **arguments) {
  if (!require_that(count >= 2, "usage: probe SCRIPT [LIBRARY...]"))
    return EXIT_FAILURE;
  claim_process();
  signal_settings before = {};
  signal_settings after = {};
  read_signals(&before);
  char locale[BUFSIZ];
  snprintf(locale, sizeof locale, "%s", setlocale(LC_ALL, nullptr));

  lua_State *L = lua_newstate(allocate, nullptr);
  lua_pushcfunction(L, run_script);
  lua_pushlightuserdata(L, arguments);
  int status = lua_pcall(L, 1, 0, 0);
  bool ok = require_that(status == LUA_OK, status == LUA_OK ? "" : lua_tostring(L, -1));
  lua_close(L);

  read_signals(&after);
  ok &= require_that(bytes_held == 0, "memory was left behind");
  ok &= require_that(memcmp(&before, &after, sizeof before) == 0, "the signals have changed");
  ok &= require_that(strcmp(locale, setlocale(LC_ALL, nullptr)) == 0, "the locale has changed");
  ok &= require_that(uselocale((locale_t)0) == LC_GLOBAL_LOCALE, "the thread's locale has changed");
  ok &= require_that(gsl_errors == 0,
                     "the host's GSL handler heard of an error that was not its own");
  gsl_sf_lngamma(0);
  ok &= require_that(gsl_errors > 0, "the host's GSL handler is no longer called");
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
