/* mc.categorical: the numbers 1 to k, in proportion to an array of weights. */
#include "base/elementwise.h"
#include "base/linalg.h"
#include "bind/dist/call.h"

typedef struct {
  size_t count;
  bool valid;
  double *mass;
  double *tail; /* P(X <= i + 1), or for sf and isf P(X > i + 1) */
} categories;

static categories read_categories(lua_State *L, int index, erg_operation operation,
                                  erg_scratch *scratch) {
  size_t count = erg_array_length(L, index, "weights");
  double *mass = erg_room(L, scratch, 2 * count);
  categories law = {count, erg_read_weights(L, index, "weights", count, mass), mass, mass + count};
  bool upper = operation == ERG_SF || operation == ERG_ISF;
  double total = 0;
  for (size_t step = 0; step < count; step++) {
    size_t i = upper ? count - 1 - step : step;
    double tail = upper ? total : total + mass[i];
    law.tail[i] = tail < 1 ? tail : 1;
    total += mass[i];
  }
  /* Rounding must not leave any probability after the last possible value. */
  for (size_t i = count; !upper && i-- > 0;) {
    law.tail[i] = 1;
    if (mass[i] > 0)
      break;
  }
  return law;
}

/* The first value at which the tail has reached `probability`. */
static double search(const categories *law, double probability, bool upper) {
  double sign = upper ? -1 : 1;
  size_t first = 0;
  for (size_t left = law->count; left > 1; left -= left / 2) {
    size_t middle = first + left / 2;
    first = sign * law->tail[middle - 1] < sign * probability ? middle : first;
  }
  return (double)first + 1;
}

/* The item of `values` for the category x. */
static inline double item_for(const categories *law, const double *values, double x,
                              double if_none) {
  if (x >= 1 && x <= (double)law->count && x == (double)(int64_t)x)
    return values[(int64_t)x - 1];
  return isnan(x) ? x : if_none;
}

static double apply(lua_State *L, erg_operation operation, const categories *law, double x) {
  if (!law->valid)
    return NAN;
  if (erg_is_inverse(operation)) {
    bool upper = operation == ERG_ISF;
    if (erg_domain_has(&erg_probability, x))
      return search(law, x * (upper ? 1 + ERG_TIE_TOLERANCE : 1 - ERG_TIE_TOLERANCE), upper);
    erg_outside(L, "the probability", 0, &erg_probability, x);
    return NAN;
  }
  if (erg_is_density(operation)) {
    double mass = item_for(law, law->mass, x, 0);
    return operation == ERG_PDF ? mass : log(mass);
  }
  if (isnan(x))
    return x;
  if (x < 1)
    return operation == ERG_SF;
  return law->tail[(size_t)fmin(x, (double)law->count) - 1];
}

/* Replaces the masses by their logs. */
static double summed_logpdf(lua_State *L, categories *law, size_t length) {
  erg_log_each(law->count, law->mass);
  double total = 0;
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    double block[ERG_BLOCK];
    size_t count = erg_read_block(L, 1, "x", start, length, block);
    for (size_t i = 0; i < count; i++)
      block[i] = item_for(law, law->mass, block[i], -INFINITY);
    total += erg_sum(count, block);
  }
  return total;
}

static int evaluate(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  erg_operation operation = call->operation;
  bool whole = erg_is_inverse(operation);
  if (!whole && erg_was_recorded(L, call))
    return 1;
  erg_refuse_extra_arguments(L, 2);
  const char *name = whole ? "the probability" : "x";
  erg_scratch scratch;
  categories law = read_categories(L, 2, operation, &scratch);
  if (!lua_istable(L, 1)) {
    erg_push_value(L, apply(L, operation, &law, erg_number_argument(L, 1, name)), whole);
    return 1;
  }
  size_t length = erg_array_length(L, 1, name);
  if (operation == ERG_LOGPDF) {
    double total = summed_logpdf(L, &law, length);
    lua_pushnumber(L, law.valid ? total : NAN);
    return 1;
  }
  lua_createtable(L, (int)length, 0);
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    double block[ERG_BLOCK];
    size_t count = erg_read_block(L, 1, name, start, length, block);
    for (size_t i = 0; i < count; i++)
      block[i] = apply(L, operation, &law, block[i]);
    erg_set_numbers(L, start, count, block, whole);
  }
  return 1;
}

static double quantile(const void *subject, double probability) {
  const categories *law = subject;
  return law->valid ? search(law, probability, false) : NAN;
}

static int draw(lua_State *L) {
  lua_Integer count = erg_draw_count(L, 2);
  erg_scratch scratch;
  categories law = read_categories(L, 1, ERG_DRAW, &scratch);
  if (count < 0)
    erg_push_value(L, quantile(&law, erg_stream_uniform(&erg_context_of(L)->stream)), true);
  else
    erg_push_inverted(L, (size_t)count, quantile, &law, true);
  return 1;
}

void erg_open_categorical(lua_State *L) {
  erg_set_family(L, "categorical", nullptr, draw, evaluate, ERG_ISF);
}
