/* What long runs need of files beyond Lua's io library. The functions take its handles, so a host
 * that leaves io out gives away no file through them, and they report failure as it does. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "bind/context.h"
#include "bind/files/parts.h"

/* Where a lock cannot belong to a handle, it belongs to the process. */
#ifndef F_OFD_SETLK
#define F_OFD_SETLK F_SETLK
#endif

/* The workers of a run that was killed hold its lock for a moment longer. */
enum { LOCK_TRIES = 50, LOCK_PAUSE_NANOSECONDS = 10000000 };

static int check_descriptor(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  luaL_argcheck(L, stream->closef != nullptr, 1, "closed file");
  return fileno(stream->f);
}

/* sync_file(file) makes a flushed file, or a folder, durable. EINVAL comes from a file system
 * that has nothing to do for it. */
static int sync_file(lua_State *L) {
  return luaL_fileresult(L, fsync(check_descriptor(L)) == 0 || errno == EINVAL, nullptr);
}

/* truncate_file(file, size) */
static int truncate_file(lua_State *L) {
  int descriptor = check_descriptor(L);
  return luaL_fileresult(L, ftruncate(descriptor, (off_t)luaL_checkinteger(L, 2)) == 0, nullptr);
}

/* lock_bytes(file, first, count) returns false if another handle, in any process, holds one of
 * them. The lock lasts until the file is closed or the process dies. */
static int lock_bytes(lua_State *L) {
  int descriptor = check_descriptor(L);
  struct flock range = {.l_type = F_WRLCK,
                        .l_whence = SEEK_SET,
                        .l_start = (off_t)luaL_checkinteger(L, 2),
                        .l_len = (off_t)luaL_checkinteger(L, 3)};
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  for (int try = 0; try < LOCK_TRIES; try++) {
    bool locked = fcntl(descriptor, F_OFD_SETLK, &range) == 0;
    if (locked || (errno != EAGAIN && errno != EACCES))
      return luaL_fileresult(L, locked, nullptr);
    nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, nullptr);
  }
  lua_pushboolean(L, false);
  return 1;
}

void erg_open_disk(lua_State *L) {
  static const luaL_Reg functions[] = {{"sync_file", sync_file},
                                       {"truncate_file", truncate_file},
                                       {"lock_bytes", lock_bytes},
                                       {nullptr, nullptr}};
  erg_set_functions(L, functions);
}
