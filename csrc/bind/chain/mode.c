#include "adapt/climb.h"
#include "bind/arrays.h"
#include "bind/chain/parts.h"
#include "bind/chain/polled.h"
#include "bind/context.h"
#include "bind/memory.h"
#include "bind/target.h"

/* maximize(target, start, use_gradient) returns the point, its log density, whether the search
 * converged, and the number of evaluations. */
static int maximize(lua_State *L) {
  erg_target *inner = erg_check_target(L, 1);
  size_t dim = inner->dim;
  erg_polled polled = erg_polled_of(L, inner);
  polled.target.has_gradient &= lua_toboolean(L, 3);
  erg_lua_arena memory = erg_push_arena(L);
  double *scales = ERG_NEW(&memory.arena, double, dim);
  erg_point point = {.x = ERG_NEW(&memory.arena, double, dim)};
  erg_read_numbers(L, 2, "the start", point.x, dim);
  point.log_density = polled.target.eval(&polled.target, point.x, NULL);
  bool converged = dim == 0 || erg_maximize(erg_climber_new(&memory.arena, dim), &polled.target,
                                            &point, &erg_context_of(L)->stream, scales);
  erg_push_numbers(L, point.x, dim);
  lua_pushnumber(L, point.log_density);
  lua_pushboolean(L, converged);
  lua_pushinteger(L, (lua_Integer)polled.evaluations);
  return 4;
}

void erg_open_mode(lua_State *L) {
  static const luaL_Reg functions[] = {{"maximize", maximize}, {NULL, NULL}};
  erg_set_functions(L, functions);
}
