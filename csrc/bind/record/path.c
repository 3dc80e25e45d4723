#include "bind/record/path.h"

#include "bind/arrays.h"
#include "bind/memory.h"
#include "bind/poller.h"

static bool compile(lua_State *L, erg_machine *machine, const erg_graph *graph, erg_ref root,
                    erg_arena *arena) {
  erg_lua_arena scratch = erg_push_arena(L);
  erg_program *program = ERG_NEW(arena, erg_program, 1);
  bool fits = erg_compile(program, graph, root, arena, &scratch.arena, erg_poller_of(L));
  lua_pop(L, 1);
  if (fits)
    *machine = erg_machine_for(program, ERG_PADDING, arena);
  return fits;
}

bool erg_push_path(lua_State *L, erg_recorder *recorder) {
  const erg_graph *graph = &recorder->builder.graph;
  erg_path *path = lua_newuserdatauv(L, sizeof *path, 1);
  erg_lua_arena memory = erg_push_arena(L);
  erg_arena *arena = &memory.arena;
  *path = (erg_path){.x = ERG_NEW(arena, double, 2 * graph->dim)};
  path->gradient = path->x + graph->dim;
  bool fits = compile(L, &path->density, graph, recorder->roots.density, arena);
  if (fits && recorder->guards.count > 0)
    fits = compile(L, &path->guards, graph, recorder->roots.guards, arena);
  if (fits && recorder->branches.count > 0)
    fits = compile(L, &path->branches, graph, recorder->roots.branches, arena);
  lua_setiuservalue(L, -2, 1);
  if (fits)
    luaL_setmetatable(L, ERG_PATH);
  else
    lua_pop(L, 1);
  return fits;
}

/* The path, with the point that is the second argument in its `x`. */
static erg_path *path_at_point(lua_State *L) {
  erg_path *path = luaL_checkudata(L, 1, ERG_PATH);
  erg_read_numbers(L, 2, "the point", path->x, path->density.program->dim);
  return path;
}

static int holds(lua_State *L) {
  erg_path *path = path_at_point(L);
  lua_pushboolean(L, erg_path_holds(path, path->x));
  return 1;
}

static int value(lua_State *L) {
  erg_path *path = path_at_point(L);
  lua_pushnumber(L, path->density.run(&path->density, path->x, nullptr));
  return 1;
}

/* gradient(x [, most_lanes]) returns the value and the gradient. */
static int gradient(lua_State *L) {
  erg_path *path = path_at_point(L);
  erg_machine machine = path->density;
  if (!lua_isnoneornil(L, 3)) {
    int most_lanes = (int)luaL_checkinteger(L, 3);
    erg_lua_arena memory = erg_push_arena(L);
    machine = erg_machine_for(machine.program, most_lanes, &memory.arena);
  }
  lua_pushnumber(L, machine.run(&machine, path->x, path->gradient));
  erg_push_numbers(L, path->gradient, machine.program->dim);
  return 2;
}

/* A number that changes when any mc.if_less takes its other branch. */
static int branches(lua_State *L) {
  erg_path *path = path_at_point(L);
  lua_pushnumber(L, path->branches.program ? path->branches.run(&path->branches, path->x, nullptr)
                                           : 0);
  return 1;
}

/* The compiled form, an instruction a line. */
static int listing(lua_State *L) {
  static const char *const codes[] = {"steps", "",     "linear",   "gather",
                                      "scan",  "norm", "gaussian", "total"};
#define OP_NAME(name, ...) #name,
  static const char *const ops[] = {ERG_OPERATIONS(OP_NAME)};
#undef OP_NAME
  const erg_program *program = ((erg_path *)luaL_checkudata(L, 1, ERG_PATH))->density.program;
  size_t end =
      program->loop_count ? program->loops[program->loop_count - 1].end : program->main_count;
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  for (size_t i = 0; i < end; i++) {
    const erg_instruction *instruction = &program->instructions[i];
    const char *name =
        instruction->code == ERG_DO_MAP ? ops[instruction->op] : codes[instruction->code];
    lua_pushfstring(L, "%s%s %I\n", i < program->main_count ? "" : "  ", name,
                    (lua_Integer)instruction->count);
    luaL_addvalue(&text);
  }
  luaL_pushresult(&text);
  return 1;
}

void erg_define_paths(lua_State *L) {
  static const luaL_Reg methods[] = {{"holds", holds},
                                     {"value", value},
                                     {"gradient", gradient},
                                     {"branches", branches},
                                     {"target", erg_path_target},
                                     {nullptr, nullptr}};
  static const luaL_Reg metamethods[] = {{"__tostring", listing}, {nullptr, nullptr}};
  erg_define_class(L, ERG_PATH, methods, metamethods);
}
