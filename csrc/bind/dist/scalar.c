/* mc.FAMILY.OPERATION for the families of one number, with quick paths for plain numbers. */
#include "bind/dist/broadcast.h"
#include "dist/families.h"

/* Whether the arguments from `first` on are exactly the family's parameters, all valid numbers. */
ERG_INLINED bool read_plain_law(lua_State *L, int first, erg_law *law) {
  int count = law->family->count;
  if (lua_gettop(L) != first + count - 1)
    return false;
  for (int i = 0; i < count; i++) {
    if (lua_type(L, first + i) != LUA_TNUMBER)
      return false;
    law->p[i] = lua_tonumber(L, first + i);
  }
  return erg_law_fault(law) == ERG_NO_FAULT;
}

static int draw(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  erg_law law;
  erg_law_start(&law, call->subject);
  if (!read_plain_law(L, 1, &law))
    return erg_general_call(L, call);
  erg_push_value(L, law.family->draw(&call->context->stream, law.p), law.family->discrete);
  return 1;
}

static int evaluate(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  if (!erg_is_inverse(call->operation) && erg_was_recorded(L, call))
    return 1;
  erg_law law;
  erg_law_start(&law, call->subject);
  if (lua_type(L, 1) != LUA_TNUMBER || !read_plain_law(L, 2, &law))
    return erg_general_call(L, call);
  erg_law_prepare(&law);
  double x = lua_tonumber(L, 1);
  if (call->operation == ERG_LOGPDF)
    lua_pushnumber(L, erg_logpdf(&law, x));
  else
    erg_push_value(L, erg_apply_operation(L, call, &law, x), erg_gives_integers(call));
  return 1;
}

/* The commonest call of all goes round the family's row. A finite result proves the arguments
 * valid. */
static int normal_logpdf(lua_State *L) {
  if (lua_gettop(L) != 3 || lua_type(L, 1) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER ||
      lua_type(L, 3) != LUA_TNUMBER)
    return evaluate(L);
  double sd = lua_tonumber(L, 3);
  double constant = erg_normal_constant(sd);
  double logpdf = erg_normal_logpdf(lua_tonumber(L, 1), lua_tonumber(L, 2), sd, constant);
  if (!isfinite(logpdf))
    return evaluate(L);
  lua_pushnumber(L, logpdf);
  return 1;
}

void erg_open_scalar_families(lua_State *L) {
  for (const erg_family *const *family = erg_families; *family; family++)
    erg_set_family(L, (*family)->name, *family, draw, evaluate, ERG_ISF);
  lua_getfield(L, -1, "normal");
  erg_set_call(L, (erg_call){nullptr, "normal", "logpdf", &erg_normal, ERG_LOGPDF}, normal_logpdf);
  lua_pop(L, 1);
}
