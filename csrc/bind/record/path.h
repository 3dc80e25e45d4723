/* A path: a density compiled for the region in which its comparisons come out one way. */
#ifndef ERG_BIND_RECORD_PATH_H
#define ERG_BIND_RECORD_PATH_H

#include "bind/record/recorder.h"
#include "graph/program.h"

#define ERG_PATH "ergodic.path"

typedef struct {
  /* Machines for the thread that runs Lua. The last two have no program if they are not needed. */
  erg_machine density, guards, branches;
  double *x, *gradient;
} erg_path;

static inline bool erg_path_holds(const erg_path *path, const double *x) {
  return !path->guards.program || path->guards.run(&path->guards, x, nullptr) == 0;
}

/* Compiles a finished recording. Pushes nothing and returns false if it is too large. */
bool erg_push_path(lua_State *L, erg_recorder *recorder);

void erg_define_paths(lua_State *L);

/* targets.c: path:target(find), and rejections(target). */
int erg_path_target(lua_State *L);
int erg_target_rejections(lua_State *L);

#endif
