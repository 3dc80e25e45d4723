/* mc.FAMILY.OPERATION for the families of one number, whose arguments broadcast. */
#include <string.h>

#include "base/linalg.h"
#include "bind/dist/call.h"
#include "dist/count_table.h"
#include "dist/families.h"
#include "dist/interpolant.h"

enum { MAX_ARGUMENTS = ERG_MAX_PARAMETERS + 1 };

/* Numbers and arrays of one length, read a block at a time. The parameters come last. */
typedef struct {
  int count;
  int first_parameter;
  const char *names[MAX_ARGUMENTS];
  bool is_array[MAX_ARGUMENTS];
  bool law_varies;
  lua_Integer length; /* -1 if all are numbers */
  double values[MAX_ARGUMENTS][ERG_BLOCK];
} arguments;

static bool is_inverse(erg_operation operation) {
  return operation == ERG_QUANTILE || operation == ERG_ISF;
}

static bool gives_integers(const erg_call *call) {
  const erg_family *family = call->subject;
  return family->discrete && (call->operation == ERG_DRAW || is_inverse(call->operation));
}

static void inspect(lua_State *L, const erg_call *call, arguments *given) {
  const erg_family *family = call->subject;
  given->first_parameter = call->operation != ERG_DRAW;
  given->count = given->first_parameter + family->count;
  given->names[0] = is_inverse(call->operation) ? "the probability" : "x";
  given->law_varies = false;
  given->length = -1;
  memset(given->is_array, 0, sizeof given->is_array);
  given->values[0][0] = 0;
  for (int i = 0; i < given->count; i++) {
    if (i >= given->first_parameter)
      given->names[i] = family->parameters[i - given->first_parameter].name;
    given->is_array[i] = lua_istable(L, i + 1);
    if (!given->is_array[i]) {
      if (lua_type(L, i + 1) != LUA_TNUMBER)
        erg_misuse(L, "%s must be a number or an array of numbers, got %s", given->names[i],
                   luaL_typename(L, i + 1));
      given->values[i][0] = lua_tonumber(L, i + 1);
      continue;
    }
    lua_Integer length = (lua_Integer)erg_array_length(L, i + 1, given->names[i]);
    if (given->length >= 0 && length != given->length)
      erg_misuse(L,
                 "arrays must have the same length, but %s has %I items and the one before has %I",
                 given->names[i], length, given->length);
    given->length = length;
    given->law_varies = given->law_varies || i >= given->first_parameter;
  }
}

/* Sets the law's parameters for item `item` of the arrays, and reports any fault in them. */
static inline bool set_law(lua_State *L, const arguments *given, size_t item, erg_law *law) {
  const erg_family *family = law->family;
  for (int i = given->first_parameter; i < given->count; i++)
    law->p[i - given->first_parameter] =
        given->values[i][given->is_array[i] ? item % ERG_BLOCK : 0];
  int fault = erg_law_fault(law);
  if (fault == ERG_ENDS_CROSSED) {
    erg_invalid(L, "lo must be %s hi, got %f and %f", family->discrete ? "at most" : "below",
                law->p[family->count - 2], law->p[family->count - 1]);
  } else if (fault != ERG_NO_FAULT) {
    size_t position = given->is_array[given->first_parameter + fault] ? item + 1 : 0;
    erg_outside(L, family->parameters[fault].name, position, family->parameters[fault].domain,
                law->p[fault]);
  } else if (given->first_parameter > 0) {
    erg_law_prepare(law);
  }
  return fault == ERG_NO_FAULT;
}

static inline double apply(lua_State *L, const erg_call *call, const erg_law *law, double x) {
  switch (call->operation) {
  case ERG_DRAW:
    return law->family->draw(&call->context->stream, law->p);
  case ERG_LOGPDF:
    return erg_logpdf(law, x);
  case ERG_PDF:
    return exp(erg_logpdf(law, x));
  case ERG_CDF:
  case ERG_SF:
    return erg_tail(law, x, call->operation == ERG_SF);
  default:
    if (erg_domain_has(&erg_probability, x))
      return erg_law_quantile(law, x, call->operation == ERG_ISF);
    erg_outside(L, "the probability", 0, &erg_probability, x);
    return NAN;
  }
}

/* What a call on arrays applies to each block of them. */
typedef struct {
  const erg_call *call;
  const arguments *given;
  erg_law law;
  bool valid;
  bool tabulated;
  erg_count_table table;
  erg_interpolant *curve; /* or NULL */
} sweep;

static erg_interpolant *push_curve(lua_State *L, const erg_law *law, erg_operation operation) {
  erg_interpolant *curve = lua_newuserdatauv(L, sizeof *curve, 0);
  if (is_inverse(operation))
    erg_interpolate_quantile(curve, law, operation == ERG_ISF);
  else
    erg_interpolate_tail(curve, law, operation == ERG_SF);
  return curve;
}

static bool are_probabilities(size_t count, const double *values) {
  size_t i = 0;
  while (i < count && values[i] >= 0 && values[i] <= 1)
    i++;
  return i == count;
}

static void start_sweep(lua_State *L, sweep *job, size_t length) {
  const erg_call *call = job->call;
  job->law = (erg_law){.family = call->subject};
  job->valid = job->given->law_varies || set_law(L, job->given, 0, &job->law);
  job->tabulated = false;
  job->table.size = 0;
  job->curve = NULL;
  if (!job->valid || job->given->law_varies)
    return;
  if (call->operation == ERG_DRAW)
    erg_law_prepare(&job->law);
  if (call->operation >= ERG_CDF && erg_interpolant_pays(&job->law, length))
    job->curve = push_curve(L, &job->law, call->operation);
  job->tabulated = erg_count_table_plan(&job->table, &job->law, length);
  if (job->tabulated && (call->operation == ERG_DRAW || is_inverse(call->operation)))
    erg_count_table_accumulate(&job->table);
  else if (job->tabulated)
    for (int i = 0; i < job->table.size; i++)
      job->table.values[i] = apply(L, call, &job->law, job->table.first + i);
}

static double look_up(lua_State *L, const sweep *job, double x) {
  const erg_call *call = job->call;
  if (call->operation == ERG_DRAW)
    return erg_count_table_quantile(&job->table, erg_stream_uniform(&call->context->stream), false);
  if (is_inverse(call->operation) && x >= 0 && x <= 1)
    return erg_count_table_quantile(&job->table, x, call->operation == ERG_ISF);
  const double *known = is_inverse(call->operation) ? NULL : erg_count_table_find(&job->table, x);
  return known ? *known : apply(L, call, &job->law, x);
}

/* Whether the law's location is an array and its other parameters are numbers. */
static bool only_shifts(const arguments *given, const erg_family *family) {
  for (int i = 0; i < family->count; i++)
    if (given->is_array[given->first_parameter + i] != (i + 1 == family->location))
      return false;
  return true;
}

/* As in a regression. The law is checked and prepared once, and then only moved. */
static void sweep_shifts(lua_State *L, sweep *job, size_t start, size_t count, double *results) {
  const arguments *given = job->given;
  int location = job->law.family->location - 1;
  const double *shifts = given->values[given->first_parameter + location];
  size_t stride = given->is_array[0];
  bool ready = false;
  for (size_t i = 0; i < count; i++) {
    job->law.p[location] = shifts[i];
    ready = (ready && isfinite(shifts[i])) || set_law(L, given, start + i, &job->law);
    results[i] = ready ? apply(L, job->call, &job->law, given->values[0][i * stride]) : NAN;
  }
}

static void sweep_block(lua_State *L, sweep *job, size_t start, size_t count, double *results) {
  const arguments *given = job->given;
  const double *x = given->values[0];
  size_t stride = given->is_array[0];
  if (given->law_varies && only_shifts(given, job->law.family)) {
    sweep_shifts(L, job, start, count, results);
  } else if (given->law_varies) {
    for (size_t i = 0; i < count; i++)
      results[i] = set_law(L, given, start + i, &job->law)
                       ? apply(L, job->call, &job->law, x[i * stride])
                       : NAN;
  } else if (job->curve && (!is_inverse(job->call->operation) || are_probabilities(count, x))) {
    erg_interpolant_apply(job->curve, count, x, results);
  } else if (job->tabulated) {
    for (size_t i = 0; i < count; i++)
      results[i] = look_up(L, job, x[i * stride]);
  } else if (job->valid && job->call->operation == ERG_DRAW) {
    erg_stream *stream = &job->call->context->stream;
    for (size_t i = 0; i < count; i++)
      results[i] = job->law.family->draw(stream, job->law.p);
  } else if (job->valid && job->call->operation == ERG_LOGPDF) {
    for (size_t i = 0; i < count; i++)
      results[i] = erg_logpdf(&job->law, x[i]);
  } else {
    for (size_t i = 0; i < count; i++)
      results[i] = job->valid ? apply(L, job->call, &job->law, x[i * stride]) : NAN;
  }
}

/* Works through `length` items. The result is their sum for logpdf, else an array. */
static int broadcast(lua_State *L, const erg_call *call, arguments *given, size_t length) {
  sweep job;
  job.call = call;
  job.given = given;
  start_sweep(L, &job, length);
  bool summed = call->operation == ERG_LOGPDF;
  double total = job.valid ? 0 : NAN;
  if (!summed)
    lua_createtable(L, (int)length, 0);
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    size_t count = erg_block_size(start, length);
    for (int i = 0; i < given->count; i++)
      if (given->is_array[i])
        erg_read_range(L, i + 1, given->names[i], start, count, given->values[i]);
    double results[ERG_BLOCK];
    sweep_block(L, &job, start, count, results);
    if (summed)
      total += erg_sum(count, results);
    else
      erg_set_numbers(L, start, count, results, gives_integers(call));
    erg_poll_sometimes(L, start / ERG_BLOCK, call->operation >= ERG_CDF ? count * 8 : count);
  }
  if (summed)
    lua_pushnumber(L, total);
  return 1;
}

/* Every call but the commonest: arrays, a count of draws, or something wrong. */
__attribute__((noinline)) static int general_call(lua_State *L, const erg_call *call) {
  const erg_family *family = call->subject;
  lua_Integer count = -1;
  if (call->operation == ERG_DRAW)
    count = erg_draw_count(L, family->count + 1);
  else
    erg_refuse_extra_arguments(L, family->count + 1);
  arguments given;
  inspect(L, call, &given);
  if (count >= 0 && given.length >= 0 && count != given.length)
    erg_misuse(L, "n is %I, but the parameters have %I items", count, given.length);
  if (count >= 0 || given.length >= 0)
    return broadcast(L, call, &given, (size_t)(count >= 0 ? count : given.length));
  erg_law law = {.family = family};
  double result = set_law(L, &given, 0, &law) ? apply(L, call, &law, given.values[0][0]) : NAN;
  erg_push_value(L, result, gives_integers(call));
  return 1;
}

/* Whether the arguments from `first` on are exactly the family's parameters, all valid numbers. */
__attribute__((always_inline)) static inline bool read_plain_law(lua_State *L, int first,
                                                                 erg_law *law) {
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
  erg_law law = {.family = call->subject};
  if (!read_plain_law(L, 1, &law))
    return general_call(L, call);
  erg_push_value(L, law.family->draw(&call->context->stream, law.p), law.family->discrete);
  return 1;
}

static int evaluate(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  if (!is_inverse(call->operation) && erg_was_recorded(L, call))
    return 1;
  erg_law law = {.family = call->subject};
  if (lua_type(L, 1) != LUA_TNUMBER || !read_plain_law(L, 2, &law))
    return general_call(L, call);
  erg_law_prepare(&law);
  double x = lua_tonumber(L, 1);
  if (call->operation == ERG_LOGPDF)
    lua_pushnumber(L, erg_logpdf(&law, x));
  else
    erg_push_value(L, apply(L, call, &law, x), gives_integers(call));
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
  erg_set_call(L, (erg_call){NULL, "normal", "logpdf", &erg_normal, ERG_LOGPDF}, normal_logpdf);
  lua_pop(L, 1);
}
