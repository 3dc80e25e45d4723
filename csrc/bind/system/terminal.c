/* The terminal and Ctrl-C.
 *
 * The stock interpreter catches one Ctrl-C and dies of the second, so the ergodic command brings
 * its own handler. Only that command installs it: in any other host this file's state is never
 * touched. */
#include <dlfcn.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "bind/context.h"
#include "bind/system/parts.h"

enum { WAIT_MILLISECONDS = 100, GRACE_MILLISECONDS = 1000 };

static _Atomic(lua_State *) running; /* the thread that Ctrl-C stops, if any */
static atomic_llong pressed_at;      /* 0 until Ctrl-C is pressed */

static void raise_interrupt(lua_State *L, lua_Debug *) {
  lua_sethook(L, nullptr, 0, 0);
  lua_pushliteral(L, "interrupted!");
  lua_error(L);
}

/* Presses in quick succession count as one, so that they cannot stop the code that saves a run's
 * draws. */
static void on_interrupt(int) {
  struct timespec clock;
  clock_gettime(CLOCK_MONOTONIC, &clock);
  long long now = clock.tv_sec * 1000LL + clock.tv_nsec / 1000000;
  if (pressed_at != 0 && now - pressed_at < GRACE_MILLISECONDS)
    return;
  pressed_at = now;
  lua_State *L = running;
  if (L)
    lua_sethook(L, raise_interrupt, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
}

static int catch_interrupts(lua_State *) {
  struct sigaction action = {.sa_handler = on_interrupt};
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, nullptr);
  return 0;
}

/* interruptible_call(handler, f, ...) returns whether Ctrl-C was pressed, then the results of
 * xpcall. */
static int interruptible_call(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  luaL_checktype(L, 2, LUA_TFUNCTION);
  pressed_at = 0;
  running = L;
  int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
  running = nullptr;
  if (lua_gethook(L) == raise_interrupt)
    lua_sethook(L, nullptr, 0, 0);
  luaL_checkstack(L, 2, nullptr);
  lua_pushboolean(L, status == LUA_OK);
  lua_replace(L, 1);
  lua_pushboolean(L, atomic_exchange(&pressed_at, 0) != 0);
  lua_insert(L, 1);
  return lua_gettop(L);
}

/* wait_for_key() returns true when standard input can be read, or false after Ctrl-C. */
static int wait_for_key(lua_State *L) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  bool ready = false;
  while (!ready && pressed_at == 0)
    ready = poll(&input, 1, WAIT_MILLISECONDS) > 0;
  lua_pushboolean(L, atomic_exchange(&pressed_at, 0) == 0);
  return 1;
}

/* release_terminal(path) has readline undo its settings of the terminal, and says whether it could.
 * `path` is that of readline's Lua binding, which is loaded already but does not offer this. */
static int release_terminal(lua_State *L) {
  void *binding = dlopen(luaL_checkstring(L, 1), RTLD_LAZY | RTLD_NOLOAD);
  void *symbol = binding ? dlsym(binding, "rl_deprep_terminal") : nullptr;
  if (symbol) {
    void (*release)(void) = nullptr;
    memcpy(&release, &symbol, sizeof release);
    release();
  }
  if (binding)
    dlclose(binding);
  lua_pushboolean(L, symbol != nullptr);
  return 1;
}

/* terminal_columns(descriptor) returns the width, which is 0 if unknown; nothing if it is no
 * terminal.
 */
static int terminal_columns(lua_State *L) {
  struct winsize size;
  if (ioctl((int)luaL_checkinteger(L, 1), TIOCGWINSZ, &size) != 0)
    return 0;
  lua_pushinteger(L, size.ws_col);
  return 1;
}

void erg_open_terminal(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"catch_interrupts", catch_interrupts}, {"interruptible_call", interruptible_call},
      {"wait_for_key", wait_for_key},         {"release_terminal", release_terminal},
      {"terminal_columns", terminal_columns}, {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
