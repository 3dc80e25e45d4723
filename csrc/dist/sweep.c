#include "dist/sweep.h"

#include <float.h>

#include "base/linalg.h"

/* The fewest items for which each short cut pays off. */
enum {
  LEAST_FOR_LOOP = 8,
  LEAST_FOR_INVERTING = 200,
  LEAST_FOR_CURVE = 20000,
  LEAST_DRAWS_FOR_CURVE = 200000
};

static bool is_upper(const erg_sweep *sweep) {
  return sweep->operation == ERG_SF || sweep->operation == ERG_ISF;
}

/* With a short cut, draws are the quantiles of uniform draws. */
static bool inverts(const erg_sweep *sweep) {
  return sweep->operation == ERG_DRAW || erg_is_inverse(sweep->operation);
}

/* nullptr if the family has none. */
static erg_vector_loop *loop_of(const erg_sweep *sweep) {
  const erg_family *family = sweep->law.family;
  if (erg_is_density(sweep->operation))
    return family->logpdfs;
  return inverts(sweep) ? family->quantiles : family->tails;
}

bool erg_sweep_wants_curve(const erg_sweep *sweep, size_t length) {
  const erg_family *family = sweep->law.family;
  if (sweep->law_varies || family->discrete || erg_is_density(sweep->operation) || loop_of(sweep))
    return false;
  if (sweep->operation == ERG_DRAW)
    return family->inverts_quickly && length >= LEAST_DRAWS_FOR_CURVE;
  return length >= LEAST_FOR_CURVE;
}

void erg_sweep_start(erg_sweep *sweep, size_t length) {
  erg_law *law = &sweep->law;
  erg_count_table *table = &sweep->table;
  table->size = 0;
  sweep->inverts_draws = false;
  if (sweep->law_varies || (sweep->operation == ERG_DRAW && length < LEAST_FOR_INVERTING))
    return;
  erg_law_prepare(law);
  if (sweep->curve && inverts(sweep))
    erg_interpolate_quantile(sweep->curve, law, is_upper(sweep));
  else if (sweep->curve)
    erg_interpolate_tail(sweep->curve, law, is_upper(sweep));
  bool tabulated = erg_count_table_plan(table, law, length);
  if (tabulated && inverts(sweep))
    erg_count_table_accumulate(table);
  else if (tabulated)
    erg_count_table_fill(table, sweep->operation);
  if (sweep->operation == ERG_DRAW && (sweep->curve || tabulated || loop_of(sweep))) {
    sweep->inverts_draws = true;
    sweep->operation = ERG_QUANTILE;
  }
}

static void take_law(erg_sweep *sweep, size_t item) {
  for (int k = 0; k < ERG_MAX_PARAMETERS; k++)
    sweep->law.p[k] = sweep->columns[k][item];
}

/* What an erg_vector_loop takes. */
static erg_domain loop_domain(const erg_sweep *sweep) {
  const erg_law *law = &sweep->law;
  if (erg_is_inverse(sweep->operation))
    return (erg_domain){.least = DBL_TRUE_MIN, .most = 1 - DBL_EPSILON / 2};
  return (erg_domain){.least = law->lo > -DBL_MAX ? law->lo : -DBL_MAX,
                      .most = law->hi < DBL_MAX ? law->hi : DBL_MAX,
                      .whole = law->family->discrete};
}

/* Returns false if the family's loop cannot take these values. */
static bool run_loop(erg_sweep *sweep, const double *constants, size_t count, const double *x,
                     double *results) {
  erg_domain domain = loop_domain(sweep);
  if (!erg_domain_has_all(&domain, count, x))
    return false;
  loop_of(sweep)(&(erg_laws){&sweep->law, sweep->columns, constants}, is_upper(sweep), count, x,
                 results);
  for (size_t i = 0; sweep->operation == ERG_PDF && i < count; i++)
    results[i] = exp(results[i]);
  if (!isnan(erg_sum(count, results)))
    return true;
  for (size_t i = 0; i < count; i++) {
    if (constants) {
      take_law(sweep, i);
      sweep->law.constant = constants[i];
    }
    if (isnan(results[i]))
      results[i] = erg_law_apply(&sweep->law, sweep->operation, nullptr, x[i]);
  }
  return true;
}

static bool has_loop(const erg_sweep *sweep, size_t count) {
  return count >= LEAST_FOR_LOOP && sweep->operation != ERG_DRAW && loop_of(sweep);
}

static void sweep_fixed(erg_sweep *sweep, size_t count, const double *x, double *results) {
  if (sweep->curve)
    erg_interpolant_apply(sweep->curve, count, x, results);
  else if (sweep->table.size > 0 && inverts(sweep))
    erg_count_table_quantiles(&sweep->table, is_upper(sweep), count, x, results);
  else if (sweep->table.size > 0)
    erg_count_table_values(&sweep->table, sweep->operation, count, x, results);
  else if (!has_loop(sweep, count) || !run_loop(sweep, nullptr, count, x, results))
    for (size_t i = 0; i < count; i++)
      results[i] = erg_law_apply(&sweep->law, sweep->operation, sweep->stream, x[i]);
}

static bool are_laws_valid(erg_sweep *sweep, size_t count) {
  const erg_family *family = sweep->law.family;
  for (int k = 0; k < family->count; k++) {
    size_t distinct = sweep->varies[k] ? count : 1;
    if (!erg_domain_has_all(family->parameters[k].domain, distinct, sweep->columns[k]))
      return false;
  }
  for (size_t i = 0; family->support == ERG_LO_TO_HI && i < count; i++) {
    take_law(sweep, i);
    if (erg_law_fault(&sweep->law) != ERG_NO_FAULT)
      return false;
  }
  return true;
}

static bool has_fixed_support(const erg_family *family) {
  return family->support != ERG_ZERO_TO_SIZE && family->support != ERG_LO_TO_HI;
}

/* Whether the parameters that vary change what erg_law_prepare works out. */
static bool reshapes(const erg_sweep *sweep) {
  const erg_family *family = sweep->law.family;
  if (has_fixed_support(family) && !family->constant && !family->chance)
    return false;
  for (int k = 0; k < family->count; k++)
    if (sweep->varies[k] && k + 1 != family->location)
      return true;
  return false;
}

static void move_to_law(erg_sweep *sweep, size_t item, bool prepare) {
  take_law(sweep, item);
  if (prepare)
    erg_law_prepare(&sweep->law);
}

static bool run_varying_loop(erg_sweep *sweep, size_t count, const double *x, double *results) {
  double constants[ERG_SWEEP_BLOCK];
  bool prepare = reshapes(sweep);
  for (size_t i = 0; i < count; i++) {
    if (prepare)
      move_to_law(sweep, i, true);
    constants[i] = sweep->law.constant;
  }
  return run_loop(sweep, constants, count, x, results);
}

static void sweep_varying(erg_sweep *sweep, size_t count, const double *x, double *results) {
  const erg_family *family = sweep->law.family;
  bool draws = sweep->operation == ERG_DRAW;
  move_to_law(sweep, 0, !draws);
  if (has_loop(sweep, count) && has_fixed_support(family) &&
      run_varying_loop(sweep, count, x, results))
    return;
  bool prepare = !draws && reshapes(sweep);
  for (size_t i = 0; i < count; i++) {
    move_to_law(sweep, i, prepare);
    results[i] = erg_law_apply(&sweep->law, sweep->operation, sweep->stream, x[i]);
  }
}

bool erg_sweep_block(erg_sweep *sweep, size_t count, const double *x, double *results) {
  double uniforms[ERG_SWEEP_BLOCK];
  if (sweep->inverts_draws) {
    erg_stream_uniforms(sweep->stream, count, uniforms);
    x = uniforms;
  } else if (erg_is_inverse(sweep->operation) && !erg_domain_has_all(&erg_probability, count, x)) {
    return false;
  }
  if (sweep->law_varies && !are_laws_valid(sweep, count))
    return false;
  if (sweep->operation == ERG_DRAW && sweep->law.family->draws)
    sweep->law.family->draws(sweep->stream, sweep->columns, count, results);
  else if (sweep->law_varies)
    sweep_varying(sweep, count, x, results);
  else
    sweep_fixed(sweep, count, x, results);
  return true;
}
