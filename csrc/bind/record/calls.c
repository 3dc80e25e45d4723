/* The recorded forms of the scalar families and of the helpers. */
#include "bind/record/calls.h"

#include <math.h>
#include <string.h>

#include "bind/record/arguments.h"
#include "bind/record/vectors.h"

/* The common length of the arguments that are arrays, if there are any. */
static bool broadcast_length(lua_State *L, erg_recorder *recorder, size_t *length) {
  bool found = false;
  for (int index = lua_gettop(L); index > 0; index--) {
    if (!lua_istable(L, index))
      continue;
    if (found && lua_rawlen(L, index) != *length)
      erg_give_up(L, recorder, "has arrays of different lengths");
    *length = lua_rawlen(L, index);
    found = true;
  }
  return found;
}

typedef erg_value item_function(lua_State *L, erg_recorder *recorder, const void *subject,
                                size_t i);

/* Pushes one result, or an array of them if an argument is an array. */
static void push_each(lua_State *L, erg_recorder *recorder, item_function *item,
                      const void *subject) {
  size_t length = 0;
  if (!broadcast_length(L, recorder, &length)) {
    erg_push_recorded(L, recorder, item(L, recorder, subject, 0));
    return;
  }
  lua_createtable(L, (int)length, 0);
  for (size_t i = 0; i < length; i++) {
    erg_push_recorded(L, recorder, item(L, recorder, subject, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

/* `subject` is the function's name. */
static erg_value family_item(lua_State *L, erg_recorder *recorder, const void *subject, size_t i) {
  const char *function = subject;
  const erg_family *family = recorder->family;
  erg_builder *builder = &recorder->builder;
  erg_value x = erg_item_at(L, recorder, 1, i);
  erg_value p[ERG_MAX_PARAMETERS];
  for (int k = 0; k < family->count; k++)
    p[k] = erg_item_at(L, recorder, k + 2, i);
  if (!erg_counts_are_constant(family, x, p))
    erg_give_up(L, recorder, "passes a parameter as a count to mc.%s.%s", family->name, function);
  if (strcmp(function, "logpdf") == 0)
    return erg_logpdf_value(builder, family, recorder->formulas, x, p);
  if (strcmp(function, "pdf") == 0)
    return erg_unary(builder, ERG_OP_EXP,
                     erg_logpdf_value(builder, family, recorder->formulas, x, p));
  return erg_tail_value(builder, family, recorder->formulas, x, p, strcmp(function, "sf") == 0);
}

static bool record_family(lua_State *L, erg_recorder *recorder, const char *name,
                          const char *function) {
  if (!recorder->family || strcmp(recorder->family->name, name) != 0) {
    recorder->family = erg_find_family(name);
    recorder->formulas = erg_find_formulas(name);
  }
  if (!recorder->family || !recorder->formulas || lua_gettop(L) != recorder->family->count + 1 ||
      (!strstr(function, "pdf") && !recorder->formulas->tail))
    return false;
  size_t length = 0;
  if (strcmp(function, "logpdf") != 0 || !broadcast_length(L, recorder, &length)) {
    push_each(L, recorder, family_item, function);
    return true;
  }
  for (size_t i = 0; i < length; i++)
    erg_sum_add(&recorder->builder, &recorder->sum, family_item(L, recorder, function, i));
  erg_push_recorded(L, recorder, erg_sum_take(&recorder->builder, &recorder->sum));
  return true;
}

/* `subject` is the operation. */
static erg_value unary_item(lua_State *L, erg_recorder *recorder, const void *subject, size_t i) {
  return erg_unary(&recorder->builder, *(const erg_op *)subject, erg_item_at(L, recorder, 1, i));
}

static erg_value logit_item(lua_State *L, erg_recorder *recorder, const void *, size_t i) {
  erg_builder *builder = &recorder->builder;
  erg_value p = erg_item_at(L, recorder, 1, i);
  return erg_unary(builder, ERG_OP_LOG, erg_divide(builder, p, erg_shift(erg_scale(p, -1), 1)));
}

static void record_logit(lua_State *L, erg_recorder *recorder) {
  push_each(L, recorder, logit_item, nullptr);
}

static void record_sum(lua_State *L, erg_recorder *recorder) {
  for (size_t i = 0, length = erg_length_at(L, recorder, 1); i < length; i++)
    erg_sum_add(&recorder->builder, &recorder->sum, erg_item_at(L, recorder, 1, i));
  erg_push_recorded(L, recorder, erg_sum_take(&recorder->builder, &recorder->sum));
}

/* Pairs the items off in a balanced tree, whose levels vectorise. */
static void record_logsumexp(lua_State *L, erg_recorder *recorder) {
  size_t count = erg_length_at(L, recorder, 1);
  erg_value *values = erg_push_room(L, count + 1);
  values[0] = erg_constant(-INFINITY);
  erg_read_values(L, recorder, 1, count, values);
  for (; count > 1; count = (count + 1) / 2)
    for (size_t i = 0; i < count; i += 2)
      values[i / 2] = i + 1 == count ? values[i]
                                     : erg_binary(&recorder->builder, ERG_OP_LOG_ADD_EXP, values[i],
                                                  values[i + 1]);
  erg_push_recorded(L, recorder, values[0]);
}

/* Pushes the product of the arrays at `row` and at index 2. */
static void push_dot(lua_State *L, erg_recorder *recorder, int row) {
  size_t length = erg_length_at(L, recorder, row);
  if (erg_length_at(L, recorder, 2) != length)
    erg_give_up(L, recorder, "has arrays of different lengths");
  for (size_t i = 0; i < length; i++) {
    erg_value a = erg_item_at(L, recorder, row, i);
    erg_value product = erg_multiply(&recorder->builder, a, erg_item_at(L, recorder, 2, i));
    erg_sum_add(&recorder->builder, &recorder->sum, product);
  }
  erg_push_recorded(L, recorder, erg_sum_take(&recorder->builder, &recorder->sum));
}

static void record_dot(lua_State *L, erg_recorder *recorder) {
  push_dot(L, recorder, 1);
}

static void record_matvec(lua_State *L, erg_recorder *recorder) {
  size_t rows = erg_length_at(L, recorder, 1);
  lua_createtable(L, (int)rows, 0);
  for (size_t i = 1; i <= rows; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i);
    push_dot(L, recorder, lua_gettop(L));
    lua_rawseti(L, -3, (lua_Integer)i);
    lua_pop(L, 1);
  }
}

static void record_if_less(lua_State *L, erg_recorder *recorder) {
  erg_builder *builder = &recorder->builder;
  erg_value a = erg_value_at(L, recorder, 1);
  erg_value b = erg_value_at(L, recorder, 2);
  erg_value x = erg_value_at(L, recorder, 3);
  erg_value y = erg_value_at(L, recorder, 4);
  erg_value less = erg_binary(builder, ERG_OP_LESS, a, b);
  if (erg_is_constant(less)) {
    lua_pushvalue(L, less.number != 0 ? 3 : 4);
    return;
  }
  /* Uneven weights make it unlikely that two sets of outcomes have the same sum. */
  double weight = sqrt(2.0 + (double)recorder->branches.count);
  erg_terms_add(&recorder->branches, &builder->graph, less.node, weight);
  erg_push_recorded(L, recorder, erg_if_less(builder, a, b, x, y));
}

static bool record_helper(lua_State *L, erg_recorder *recorder, const char *name) {
  static const struct {
    const char *name;
    void (*record)(lua_State *L, erg_recorder *recorder);
    erg_op op; /* without `record` */
  } helpers[] = {
      {"if_less", record_if_less, 0},
      {"logsumexp", record_logsumexp, 0},
      {"dot", record_dot, 0},
      {"inv_logit", nullptr, ERG_OP_INV_LOGIT},
      {"lgamma", nullptr, ERG_OP_LGAMMA},
      {"log1p", nullptr, ERG_OP_LOG1P},
      {"expm1", nullptr, ERG_OP_EXPM1},
      {"logit", record_logit, 0},
      {"sum", record_sum, 0},
      {"matvec", record_matvec, 0},
      {"mvnormal", erg_record_covariance_normal, 0},
      {"mvnormal_precision", erg_record_precision_normal, 0},
  };
  for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++) {
    if (strcmp(helpers[i].name, name) != 0)
      continue;
    if (helpers[i].record)
      helpers[i].record(L, recorder);
    else
      push_each(L, recorder, unary_item, &helpers[i].op);
    return true;
  }
  return false;
}

bool erg_record_call(lua_State *L, const char *family, const char *function) {
  if (!erg_arguments_have_stand_in(L))
    return false;
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  recorder->unclaimed = false;
  bool recorded = family ? record_family(L, recorder, family, function) ||
                               erg_record_vector_family(L, recorder, family, function)
                         : record_helper(L, recorder, function);
  if (recorded && lua_istable(L, -1)) {
    lua_pushvalue(L, -1);
    erg_remember_holder(L, recorder);
  }
  if (!recorded)
    erg_give_up(L, recorder, "passes a parameter to mc.%s%s%s, which cannot be recorded",
                family ? family : "", family ? "." : "", function);
  return true;
}
