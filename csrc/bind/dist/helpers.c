/* The functions that densities need and Lua's math library lacks. */
#include "base/linalg.h"
#include "base/special.h"
#include "bind/dist/call.h"

typedef struct {
  const char *name;
  lua_CFunction binding;
  double (*of_number)(double x);
} helper;

typedef struct {
  size_t count;
  double *values;
} numbers;

static numbers read_array(lua_State *L, int index, const char *name, erg_scratch *scratch) {
  size_t count = erg_array_length(L, index, name);
  numbers array = {count, erg_room(L, scratch, count)};
  erg_read_range(L, index, name, 0, count, array.values);
  return array;
}

static int elementwise(lua_State *L) {
  const helper *self = erg_call_of(L)->subject;
  if (!lua_istable(L, 1)) {
    lua_pushnumber(L, self->of_number(erg_number_argument(L, 1, "x")));
    return 1;
  }
  double block[ERG_BLOCK];
  size_t length = erg_array_length(L, 1, "x");
  lua_createtable(L, (int)length, 0);
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    size_t count = erg_block_size(start, length);
    erg_read_range(L, 1, "x", start, count, block);
    for (size_t i = 0; i < count; i++)
      block[i] = self->of_number(block[i]);
    erg_set_numbers(L, start, count, block, false);
    erg_poll_sometimes(L, start / ERG_BLOCK, count);
  }
  return 1;
}

static int sum(lua_State *L) {
  erg_refuse_extra_arguments(L, 1);
  double block[ERG_BLOCK];
  size_t length = erg_array_length(L, 1, "array");
  double total = 0;
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    size_t count = erg_block_size(start, length);
    erg_read_range(L, 1, "array", start, count, block);
    total += erg_sum(count, block);
    erg_poll_sometimes(L, start / ERG_BLOCK, count);
  }
  lua_pushnumber(L, total);
  return 1;
}

static int logsumexp(lua_State *L) {
  erg_refuse_extra_arguments(L, 1);
  erg_scratch scratch;
  numbers array = read_array(L, 1, "array", &scratch);
  double most = -INFINITY;
  size_t peak = 0;
  for (size_t i = 0; i < array.count; i++) {
    if (array.values[i] > most || isnan(array.values[i])) {
      most = array.values[i];
      peak = i;
    }
  }
  double others = 0;
  for (size_t i = 0; i < array.count && isfinite(most); i++)
    others += i == peak ? 0 : exp(array.values[i] - most);
  lua_pushnumber(L, most + log1p(others));
  return 1;
}

static int dot(lua_State *L) {
  erg_refuse_extra_arguments(L, 2);
  erg_scratch scratch[2];
  numbers a = read_array(L, 1, "a", &scratch[0]);
  double *b = erg_room(L, &scratch[1], a.count);
  erg_read_exactly(L, 2, "b", a.count, b);
  lua_pushnumber(L, erg_dot(a.count, a.values, b));
  return 1;
}

static int matvec(lua_State *L) {
  erg_refuse_extra_arguments(L, 2);
  erg_scratch scratch[2];
  size_t rows = erg_array_length(L, 1, "rows");
  numbers x = read_array(L, 2, "x", &scratch[0]);
  double *row = erg_room(L, &scratch[1], x.count);
  lua_createtable(L, (int)rows, 0);
  for (size_t i = 0; i < rows; i++) {
    erg_read_row(L, 1, "rows", i + 1, x.count, row);
    lua_pushnumber(L, erg_dot(x.count, row, x.values));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
    erg_poll_sometimes(L, i, x.count + 1);
  }
  return 1;
}

static int if_less(lua_State *L) {
  double a = erg_number_argument(L, 1, "a");
  double b = erg_number_argument(L, 2, "b");
  erg_number_argument(L, 3, "x");
  erg_number_argument(L, 4, "y");
  lua_pushvalue(L, a < b ? 3 : 4);
  return 1;
}

static int call_helper(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  const helper *self = call->subject;
  return erg_was_recorded(L, call) ? 1 : self->binding(L);
}

void erg_open_helpers(lua_State *L) {
  static const helper helpers[] = {{"lgamma", elementwise, erg_lgamma},
                                   {"log1p", elementwise, log1p},
                                   {"expm1", elementwise, expm1},
                                   {"logit", elementwise, erg_logit},
                                   {"inv_logit", elementwise, erg_inv_logit},
                                   {"sum", sum, NULL},
                                   {"logsumexp", logsumexp, NULL},
                                   {"dot", dot, NULL},
                                   {"matvec", matvec, NULL},
                                   {"if_less", if_less, NULL}};
  for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
    erg_set_call(L, (erg_call){.name = helpers[i].name, .subject = &helpers[i]}, call_helper);
}
