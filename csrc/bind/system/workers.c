/* A pool of forked processes. Each runs a Lua function on its share of the jobs, and sends the
 * results through a socket of its own. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "bind/context.h"
#include "bind/system/parts.h"

#define POOL "ergodic.pool"

enum { MOST_WORKERS = 256, WAIT_MILLISECONDS = 50 };

typedef struct {
  pid_t process; /* 0 once it is reaped */
  int socket;
  int status; /* from waitpid */
} worker;

typedef struct {
  pid_t owner;
  int count;
  worker workers[MOST_WORKERS];
} pool;

typedef struct {
  size_t length;
  size_t is_error;
} header;

static void send_or_exit(int socket, const void *bytes, size_t length) {
  const char *next = bytes;
  while (length > 0) {
    ssize_t sent = send(socket, next, length, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      _exit(1);
    if (sent > 0) {
      next += sent;
      length -= (size_t)sent;
    }
  }
}

static int error_as_text(lua_State *L) {
  luaL_tolstring(L, 1, nullptr);
  return 1;
}

/* The child's whole life. It must not unwind into the caller's code or run the host's exit
 * handlers, so it makes only protected calls and leaves by _exit. */
[[noreturn]] static void serve(lua_State *L, int work, int socket, lua_Integer first,
                               lua_Integer stride, lua_Integer jobs) {
  lua_pushcfunction(L, error_as_text);
  int handler = lua_gettop(L);
  for (lua_Integer job = first; job <= jobs; job += stride) {
    lua_pushvalue(L, work);
    lua_pushinteger(L, job);
    header head = {.is_error = lua_pcall(L, 1, 1, handler) != LUA_OK};
    const char *text = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &head.length) : "";
    fflush(nullptr);
    send_or_exit(socket, &head, sizeof head);
    send_or_exit(socket, text, head.length);
    if (head.is_error)
      break;
    lua_pop(L, 1);
  }
  _exit(0);
}

static void reap(worker *child, int options) {
  pid_t result = 0;
  while (child->process && (result = waitpid(child->process, &child->status, options)) < 0 &&
         errno == EINTR) {
  }
  if (result != 0)
    child->process = 0;
}

static void end_worker(worker *child) {
  reap(child, WNOHANG);
  if (child->process)
    kill(child->process, SIGKILL);
  reap(child, 0);
}

static int close_pool(lua_State *L) {
  pool *self = luaL_checkudata(L, 1, POOL);
  for (; self->count > 0 && self->owner == getpid(); self->count--) {
    end_worker(&self->workers[self->count - 1]);
    close(self->workers[self->count - 1].socket);
  }
  return 0;
}

/* A child whose owner has died fails to send its next result, provided that no child holds the
 * owner's ends open. Linux can also end it at once. */
static void end_with_owner(const pool *self) {
  for (int i = 0; i < self->count; i++)
    close(self->workers[i].socket);
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  if (getppid() != self->owner)
    _exit(1);
}

static int refuse_start(lua_State *L, int cause) {
  lua_insert(L, 1);
  close_pool(L);
  return luaL_error(L, "cannot start a worker: %s", strerror(cause));
}

/* fork_workers(count, jobs, work) returns a pool, which must be closed. */
static int fork_workers(lua_State *L) {
  lua_Integer count = luaL_checkinteger(L, 1);
  lua_Integer jobs = luaL_checkinteger(L, 2);
  luaL_argcheck(L, count >= 1 && count <= MOST_WORKERS, 1, "out of range");
  luaL_checktype(L, 3, LUA_TFUNCTION);
  pool *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (pool){.owner = getpid()};
  luaL_setmetatable(L, POOL);

  fflush(nullptr); /* or each child would write the host's buffered output again */
  while (self->count < count) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
      return refuse_start(L, errno);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t process = fork();
    if (process == 0) {
      close(ends[0]);
      end_with_owner(self);
      serve(L, 3, ends[1], self->count + 1, count, jobs);
    }
    int cause = errno;
    close(ends[1]);
    if (process < 0) {
      close(ends[0]);
      return refuse_start(L, cause);
    }
    self->workers[self->count++] = (worker){.process = process, .socket = ends[0]};
  }
  return 1;
}

/* Returns false if the worker is gone. Its own children may hold the socket open, so the end of
 * the stream is not the only sign of that. */
static bool receive_bytes(lua_State *L, worker *child, void *bytes, size_t length) {
  char *next = bytes;
  while (length > 0) {
    erg_poll(L);
    reap(child, WNOHANG);
    struct pollfd request = {.fd = child->socket, .events = POLLIN};
    int ready = poll(&request, 1, WAIT_MILLISECONDS);
    if (ready == 0 && !child->process)
      return false;
    if (ready <= 0)
      continue;
    ssize_t received = recv(child->socket, next, length, 0);
    if (received < 0 && errno == EINTR)
      continue;
    if (received <= 0)
      return false;
    next += received;
    length -= (size_t)received;
  }
  return true;
}

static int push_death(lua_State *L, worker *child) {
  end_worker(child);
  lua_pushliteral(L, "death");
  if (WIFSIGNALED(child->status))
    lua_pushfstring(L, "it was killed by signal %d", WTERMSIG(child->status));
  else
    lua_pushfstring(L, "it exited with status %d", WEXITSTATUS(child->status));
  return 2;
}

/* pool:receive(worker) returns "result", "error" or "death", and a string. */
static int receive(lua_State *L) {
  pool *self = luaL_checkudata(L, 1, POOL);
  lua_Integer number = luaL_checkinteger(L, 2);
  if (number < 1 || number > self->count)
    return luaL_argerror(L, 2, "no such worker");
  worker *child = &self->workers[number - 1];
  header head;
  if (!receive_bytes(L, child, &head, sizeof head))
    return push_death(L, child);
  lua_pushstring(L, head.is_error ? "error" : "result");
  luaL_Buffer text;
  if (!receive_bytes(L, child, luaL_buffinitsize(L, &text, head.length), head.length))
    return push_death(L, child);
  luaL_pushresultsize(&text, head.length);
  return 2;
}

void erg_open_workers(lua_State *L) {
  static const luaL_Reg methods[] = {{"receive", receive}, {nullptr, nullptr}};
  static const luaL_Reg metamethods[] = {
      {"__close", close_pool}, {"__gc", close_pool}, {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"fork_workers", fork_workers}, {nullptr, nullptr}};
  erg_define_class(L, POOL, methods, metamethods);
  erg_set_functions(L, functions);
}
