/* The functions that densities need and Lua's math library lacks. */
#include "base/elementwise.h"
#include "base/linalg.h"
#include "base/special.h"
#include "bind/dist/call.h"

typedef struct {
  const char *name;
  lua_CFunction binding;
  double (*of_number)(double x);
  void (*of_array)(size_t count, double *values);
} helper;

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
    size_t count = erg_read_block(L, 1, "x", start, length, block);
    self->of_array(count, block);
    erg_set_numbers(L, start, count, block, false);
  }
  return 1;
}

static int sum(lua_State *L) {
  erg_refuse_extra_arguments(L, 1);
  double block[ERG_BLOCK];
  size_t length = erg_array_length(L, 1, "array");
  double total = 0;
  for (size_t start = 0; start < length; start += ERG_BLOCK)
    total += erg_sum(erg_read_block(L, 1, "array", start, length, block), block);
  lua_pushnumber(L, total);
  return 1;
}

/* A sum of exponentials is exp(most) * (1 + others), which keeps the digits of tiny others. */
typedef struct {
  double most, others;
} exponentials;

static void add_exponentials(exponentials *sum, size_t count, double *values) {
  double most = erg_largest(count, values);
  if (most > sum->most) {
    size_t peak = 0;
    while (values[peak] != most)
      peak++;
    values[peak] = sum->most; /* the old peak becomes one of the others */
    *sum = (exponentials){most, isinf(most) ? sum->others : sum->others * exp(sum->most - most)};
  }
  erg_shift_and_scale(count, values, isfinite(sum->most) ? sum->most : 0, 1);
  erg_exp_each(count, values);
  sum->others += erg_sum(count, values);
}

static int logsumexp(lua_State *L) {
  erg_refuse_extra_arguments(L, 1);
  double block[ERG_BLOCK];
  size_t length = erg_array_length(L, 1, "array");
  exponentials total = {-INFINITY, 0};
  for (size_t start = 0; start < length; start += ERG_BLOCK)
    add_exponentials(&total, erg_read_block(L, 1, "array", start, length, block), block);
  lua_pushnumber(L, total.most + log1p(total.others));
  return 1;
}

static int dot(lua_State *L) {
  erg_refuse_extra_arguments(L, 2);
  double a[ERG_BLOCK], b[ERG_BLOCK];
  size_t length = erg_array_length(L, 1, "a");
  erg_check_length(L, 2, "b", length);
  double total = 0;
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    erg_read_block(L, 1, "a", start, length, a);
    total += erg_dot(erg_read_block(L, 2, "b", start, length, b), a, b);
  }
  lua_pushnumber(L, total);
  return 1;
}

static int matvec(lua_State *L) {
  erg_refuse_extra_arguments(L, 2);
  erg_scratch scratch;
  size_t rows = erg_array_length(L, 1, "rows");
  size_t width = erg_array_length(L, 2, "x");
  double *x = erg_room(L, &scratch, 2 * width);
  double *row = x + width;
  erg_read_range(L, 2, "x", 0, width, x);
  lua_createtable(L, (int)rows, 0);
  for (size_t start = 0; start < rows; start += ERG_BLOCK) {
    double products[ERG_BLOCK];
    size_t count = erg_block_size(start, rows);
    for (size_t i = 0; i < count; i++) {
      erg_read_row(L, 1, "rows", start + i + 1, width, row);
      products[i] = erg_dot(width, row, x);
      erg_poll_sometimes(L, start + i, width + 1);
    }
    erg_set_numbers(L, start, count, products, false);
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
  static const helper helpers[] = {{"lgamma", elementwise, erg_lgamma, erg_lgamma_each},
                                   {"log1p", elementwise, log1p, erg_log1p_each},
                                   {"expm1", elementwise, expm1, erg_expm1_each},
                                   {"logit", elementwise, erg_logit, erg_logit_each},
                                   {"inv_logit", elementwise, erg_inv_logit, erg_inv_logit_each},
                                   {"sum", sum, nullptr, nullptr},
                                   {"logsumexp", logsumexp, nullptr, nullptr},
                                   {"dot", dot, nullptr, nullptr},
                                   {"matvec", matvec, nullptr, nullptr},
                                   {"if_less", if_less, nullptr, nullptr}};
  for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
    erg_set_call(L, (erg_call){.name = helpers[i].name, .subject = &helpers[i]}, call_helper);
}
