#include "bind/dist/broadcast.h"

#include <string.h>

#include "base/linalg.h"
#include "dist/count_table.h"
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

static void inspect(lua_State *L, const erg_call *call, arguments *given) {
  const erg_family *family = call->subject;
  given->first_parameter = call->operation != ERG_DRAW;
  given->count = given->first_parameter + family->count;
  given->names[0] = erg_is_inverse(call->operation) ? "the probability" : "x";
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
  if (erg_is_inverse(operation))
    erg_interpolate_quantile(curve, law, operation == ERG_ISF);
  else
    erg_interpolate_tail(curve, law, operation == ERG_SF);
  return curve;
}

static bool are_inside(size_t count, const double *values, const erg_domain *domain) {
  size_t i = 0;
  while (i < count && erg_domain_has(domain, values[i]))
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
  if (job->tabulated && (call->operation == ERG_DRAW || erg_is_inverse(call->operation)))
    erg_count_table_accumulate(&job->table);
  else if (job->tabulated)
    for (int i = 0; i < job->table.size; i++)
      job->table.values[i] = erg_apply_operation(L, call, &job->law, job->table.first + i);
}

static double look_up(lua_State *L, const sweep *job, double x) {
  const erg_call *call = job->call;
  if (call->operation == ERG_DRAW)
    return erg_count_table_quantile(&job->table, erg_stream_uniform(&call->context->stream), false);
  if (erg_is_inverse(call->operation) && x >= 0 && x <= 1)
    return erg_count_table_quantile(&job->table, x, call->operation == ERG_ISF);
  const double *known =
      erg_is_inverse(call->operation) ? NULL : erg_count_table_find(&job->table, x);
  return known ? *known : erg_apply_operation(L, call, &job->law, x);
}

/* The parameters that are arrays. */
typedef struct {
  int count;
  int positions[ERG_MAX_PARAMETERS];
  const double *values[ERG_MAX_PARAMETERS];
  bool reshapes; /* whether they change what erg_law_prepare works out */
  bool valid;    /* whether every value in the block is in its domain */
} varying;

static varying find_varying(const arguments *given, const erg_family *family, size_t count) {
  varying found = {.valid = family->support != ERG_LO_TO_HI}; /* ends must be checked in pairs */
  for (int i = 0; i < family->count; i++) {
    if (!given->is_array[given->first_parameter + i])
      continue;
    const double *values = given->values[given->first_parameter + i];
    found.valid = found.valid && are_inside(count, values, family->parameters[i].domain);
    found.reshapes = found.reshapes || (given->first_parameter > 0 && i + 1 != family->location);
    found.positions[found.count] = i;
    found.values[found.count++] = values;
  }
  return found;
}

/* A block without a fault is checked as a whole, and its law is then only updated. */
static void sweep_varying(lua_State *L, sweep *job, size_t start, size_t count, double *results) {
  const arguments *given = job->given;
  erg_law *law = &job->law;
  varying arrays = find_varying(given, law->family, count);
  bool faultless = arrays.valid && set_law(L, given, start, law);
  size_t stride = given->is_array[0];
  for (size_t i = 0; i < count; i++) {
    for (int k = 0; k < arrays.count; k++)
      law->p[arrays.positions[k]] = arrays.values[k][i];
    if (faultless && arrays.reshapes)
      erg_law_prepare(law);
    bool valid = faultless || set_law(L, given, start + i, law);
    results[i] = valid ? erg_apply_operation(L, job->call, law, given->values[0][i * stride]) : NAN;
  }
}

static void sweep_block(lua_State *L, sweep *job, size_t start, size_t count, double *results) {
  const arguments *given = job->given;
  const double *x = given->values[0];
  size_t stride = given->is_array[0];
  if (given->law_varies) {
    sweep_varying(L, job, start, count, results);
  } else if (job->curve &&
             (!erg_is_inverse(job->call->operation) || are_inside(count, x, &erg_probability))) {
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
      results[i] = job->valid ? erg_apply_operation(L, job->call, &job->law, x[i * stride]) : NAN;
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
      erg_set_numbers(L, start, count, results, erg_gives_integers(call));
    erg_poll_sometimes(L, start / ERG_BLOCK, call->operation >= ERG_CDF ? count * 8 : count);
  }
  if (summed)
    lua_pushnumber(L, total);
  return 1;
}

int erg_general_call(lua_State *L, const erg_call *call) {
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
  double result =
      set_law(L, &given, 0, &law) ? erg_apply_operation(L, call, &law, given.values[0][0]) : NAN;
  erg_push_value(L, result, erg_gives_integers(call));
  return 1;
}
