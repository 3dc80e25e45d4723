#include "bind/dist/call.h"

#include <stdarg.h>

#include "bind/slots.h"
#include "dist/simplex.h"

void erg_set_call(lua_State *L, erg_call call, lua_CFunction function) {
  call.context = erg_push_context(L);
  *(erg_call *)lua_newuserdatauv(L, sizeof call, 0) = call;
  lua_pushcclosure(L, function, 2);
  lua_setfield(L, -2, call.name);
}

void erg_set_family(lua_State *L, const char *owner, const void *subject, lua_CFunction draw,
                    lua_CFunction evaluate, erg_operation last) {
  static const char *const names[] = {"draw", "logpdf", "pdf", "cdf", "sf", "quantile", "isf"};
  lua_createtable(L, 0, (int)last + 1);
  for (erg_operation operation = ERG_DRAW; operation <= last; operation++) {
    erg_call call = {nullptr, owner, names[operation], subject, operation};
    erg_set_call(L, call, operation == ERG_DRAW ? draw : evaluate);
  }
  lua_setfield(L, -2, owner);
}

/* Raises the message on top of the stack. */
[[noreturn]] static void raise_message(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  const char *message = lua_tostring(L, -1);
  if (call->owner)
    luaL_error(L, "mc.%s.%s: %s", call->owner, call->name, message);
  luaL_error(L, "mc.%s: %s", call->name, message);
  unreachable();
}

void erg_misuse(lua_State *L, const char *format, ...) {
  va_list arguments;
  va_start(arguments);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments);
  raise_message(L);
}

void erg_invalid(lua_State *L, const char *format, ...) {
  erg_context *context = erg_context_of(L);
  if (context->proposing) {
    context->met_invalid = true;
    return;
  }
  va_list arguments;
  va_start(arguments);
  lua_pushvfstring(L, format, arguments);
  va_end(arguments); /* NOLINT(clang-analyzer-security.VAList): it misses C23's va_start */
  raise_message(L);
}

void erg_outside(lua_State *L, const char *name, size_t position, const erg_domain *domain,
                 double value) {
  int top = lua_gettop(L);
  if (position > 0)
    name = lua_pushfstring(L, "%s[%I]", name, (lua_Integer)position);
  if (isnan(value))
    erg_invalid(L, "%s must be %s, got NaN", name, domain->wants);
  else if (fabs(value) < 1e15 && value == floor(value))
    erg_invalid(L, "%s must be %s, got %I", name, domain->wants, (lua_Integer)value);
  else
    erg_invalid(L, "%s must be %s, got %f", name, domain->wants, value);
  lua_settop(L, top);
}

bool erg_all_inside(lua_State *L, const char *name, size_t count, const double *values,
                    const erg_domain *domain) {
  if (erg_domain_has_all(domain, count, values))
    return true;
  size_t first = 0;
  while (erg_domain_has(domain, values[first]))
    first++;
  erg_outside(L, name, first + 1, domain, values[first]);
  return false;
}

void erg_refuse_extra_arguments(lua_State *L, int most) {
  int given = lua_gettop(L);
  while (given > most && lua_isnil(L, given))
    given--;
  if (given > most)
    erg_misuse(L, "takes at most %d argument%s, got %d", most, most == 1 ? "" : "s", given);
  lua_settop(L, most);
}

double erg_number_argument(lua_State *L, int index, const char *name) {
  if (lua_type(L, index) != LUA_TNUMBER)
    erg_misuse(L, "%s must be a number, got %s", name, luaL_typename(L, index));
  return lua_tonumber(L, index);
}

lua_Integer erg_draw_count(lua_State *L, int index) {
  erg_refuse_extra_arguments(L, index);
  if (lua_isnil(L, index))
    return -1;
  double count = erg_number_argument(L, index, "n");
  if (!erg_domain_has(&erg_count, count) || count > ERG_MAX_LENGTH)
    erg_misuse(L, "n must be a whole number from 0 to %d, got %s", ERG_MAX_LENGTH,
               isnan(count) ? "NaN" : lua_tostring(L, index));
  return (lua_Integer)count;
}

/* In a table's array part the keys come in order, so only those after the last item need a look. */
static void refuse_stray_keys(lua_State *L, int index, const char *name, size_t length) {
  if (length > 0 && erg_has_slots(L, index, length))
    lua_pushinteger(L, (lua_Integer)length);
  else
    lua_pushnil(L);
  while (lua_next(L, index)) {
    lua_pop(L, 1);
    if (lua_type(L, -1) != LUA_TNUMBER) {
      if (length == 0)
        erg_misuse(L, "%s must be an array, got a table of named fields", name);
    } else if (lua_tonumber(L, -1) < 1 || lua_tonumber(L, -1) > (double)length) {
      erg_misuse(L, "%s must be an array from 1 without holes, but it has an item at %s", name,
                 lua_tostring(L, -1));
    }
  }
}

size_t erg_array_length(lua_State *L, int index, const char *name) {
  if (!lua_istable(L, index))
    erg_misuse(L, "%s must be an array, got %s", name, luaL_typename(L, index));
  size_t length = lua_rawlen(L, index);
  if (length > ERG_MAX_LENGTH)
    erg_misuse(L, "%s has more than %d items", name, ERG_MAX_LENGTH);
  if (length == 0 && (luaL_getmetafield(L, index, "__len") != LUA_TNIL ||
                      luaL_getmetafield(L, index, "__index") != LUA_TNIL))
    erg_misuse(L, "%s must be a plain array; its __len and __index are not used", name);
  refuse_stray_keys(L, index, name, length);
  return length;
}

void erg_read_range(lua_State *L, int index, const char *name, size_t skip, size_t count,
                    double *values) {
  enum { ITEMS_PER_POLL = 16384 };
  for (size_t done = 0; done < count; done += ITEMS_PER_POLL) {
    if (done > 0)
      erg_poll(L);
    size_t wanted = count - done < ITEMS_PER_POLL ? count - done : ITEMS_PER_POLL;
    size_t got = erg_get_numbers(L, index, skip + done, wanted, values + done);
    lua_Integer key = (lua_Integer)(skip + done + got) + 1;
    if (got < wanted)
      erg_misuse(L, "%s[%I] must be a number, got %s", name, key,
                 lua_typename(L, lua_rawgeti(L, index, key)));
  }
}

size_t erg_read_block(lua_State *L, int index, const char *name, size_t start, size_t length,
                      double *block) {
  size_t count = erg_block_size(start, length);
  erg_poll_sometimes(L, start / ERG_BLOCK, ERG_BLOCK);
  erg_read_range(L, index, name, start, count, block);
  return count;
}

void erg_check_length(lua_State *L, int index, const char *name, size_t count) {
  size_t length = erg_array_length(L, index, name);
  if (length != count)
    erg_misuse(L, "%s must have %I items, got %I", name, (lua_Integer)count, (lua_Integer)length);
}

void erg_read_exactly(lua_State *L, int index, const char *name, size_t count, double *values) {
  erg_check_length(L, index, name, count);
  erg_read_range(L, index, name, 0, count, values);
}

static bool is_row_of(lua_State *L, int index, size_t count, double *values) {
  return lua_istable(L, index) && lua_rawlen(L, index) == count &&
         erg_get_numbers(L, index, 0, count, values) == count;
}

void erg_read_row(lua_State *L, int index, const char *name, size_t row, size_t count,
                  double *values) {
  lua_rawgeti(L, index, (lua_Integer)row);
  int top = lua_gettop(L);
  /* The row's name is costly, so it is made only to say what is wrong. */
  if (!is_row_of(L, top, count, values))
    erg_read_exactly(L, top, lua_pushfstring(L, "%s[%I]", name, (lua_Integer)row), count, values);
  lua_settop(L, top - 1);
}

bool erg_read_weights(lua_State *L, int index, const char *name, size_t count, double *weights) {
  erg_read_range(L, index, name, 0, count, weights);
  if (!erg_all_inside(L, name, count, weights, &erg_nonnegative))
    return false;
  for (size_t i = 0; i < count; i++) {
    if (weights[i] > 0) {
      erg_normalise(count, weights);
      return true;
    }
  }
  erg_invalid(L, "%s must have a positive item", name);
  return false;
}

double *erg_room(lua_State *L, erg_scratch *scratch, size_t count) {
  if (count <= ERG_BLOCK)
    return scratch->local;
  return lua_newuserdatauv(L, count * sizeof(double), 0);
}
