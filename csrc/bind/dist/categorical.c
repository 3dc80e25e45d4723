/* mc.categorical: the numbers 1 to k, in proportion to an array of weights. */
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

static double mass_at(const categories *law, double x) {
  bool possible = x >= 1 && x <= (double)law->count && x == floor(x);
  return possible ? law->mass[(size_t)x - 1] : 0;
}

static double apply(lua_State *L, erg_operation operation, const categories *law, double x) {
  if (!law->valid)
    return NAN;
  if (operation == ERG_QUANTILE || operation == ERG_ISF) {
    bool upper = operation == ERG_ISF;
    if (erg_domain_has(&erg_probability, x))
      return search(law, x * (upper ? 1 + ERG_TIE_TOLERANCE : 1 - ERG_TIE_TOLERANCE), upper);
    erg_outside(L, "the probability", 0, &erg_probability, x);
    return NAN;
  }
  if (isnan(x))
    return x;
  if (operation == ERG_LOGPDF || operation == ERG_PDF)
    return operation == ERG_PDF ? mass_at(law, x) : log(mass_at(law, x));
  if (x < 1)
    return operation == ERG_SF;
  return law->tail[(size_t)fmin(x, (double)law->count) - 1];
}

static int evaluate(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  erg_operation operation = call->operation;
  bool whole = operation >= ERG_QUANTILE;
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
  erg_scratch more_scratch;
  size_t length = erg_array_length(L, 1, name);
  double *values = erg_room(L, &more_scratch, length);
  erg_read_range(L, 1, name, 0, length, values);
  double total = 0;
  for (size_t i = 0; i < length; i++) {
    values[i] = apply(L, operation, &law, values[i]);
    total += values[i];
    erg_poll_sometimes(L, i, 1);
  }
  if (operation == ERG_LOGPDF)
    lua_pushnumber(L, total);
  else
    erg_push_values(L, length, values, whole);
  return 1;
}

static void push_draw(lua_State *L, erg_stream *stream, const categories *law) {
  erg_push_value(L, law->valid ? search(law, erg_stream_uniform(stream), false) : NAN, true);
}

static int draw(lua_State *L) {
  erg_stream *stream = &erg_context_of(L)->stream;
  lua_Integer count = erg_draw_count(L, 2);
  erg_scratch scratch;
  categories law = read_categories(L, 1, ERG_DRAW, &scratch);
  if (count < 0) {
    push_draw(L, stream, &law);
    return 1;
  }
  lua_createtable(L, (int)count, 0);
  for (lua_Integer i = 0; i < count; i++) {
    push_draw(L, stream, &law);
    lua_rawseti(L, -2, i + 1);
    erg_poll_sometimes(L, (size_t)i, 1);
  }
  return 1;
}

void erg_open_categorical(lua_State *L) {
  erg_set_family(L, "categorical", NULL, draw, evaluate, ERG_ISF);
}
