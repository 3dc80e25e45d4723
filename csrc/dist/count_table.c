#include "dist/count_table.h"

/* The probability left out on each side. */
constexpr double OUTSIDE = 1e-3;

/* A quantile this near a step of the cdf is left to the general rule for ties. */
constexpr double NEAR_STEP = 1e-11;

enum { USES_PER_COUNT = 8, LEAST_USES = 200 };

bool erg_count_table_plan(erg_count_table *table, const erg_law *law, size_t uses) {
  if (!law->family->discrete || uses < LEAST_USES)
    return false;
  double first = erg_law_quantile(law, OUTSIDE, false) - 1;
  double last = erg_law_quantile(law, OUTSIDE, true);
  double size = last - first + 1;
  bool exact = first > -0x1p52 && last < 0x1p52;
  if (!(exact && size >= 2 && size <= ERG_MOST_COUNTS && size * USES_PER_COUNT <= (double)uses))
    return false;
  table->law = law;
  table->first = first;
  table->size = (int)size;
  return true;
}

void erg_count_table_fill(erg_count_table *table, erg_operation operation) {
  for (int i = 0; i < table->size; i++)
    table->values[i] = erg_law_apply(table->law, operation, nullptr, table->first + i);
}

void erg_count_table_accumulate(erg_count_table *table) {
  erg_count_table_fill(table, ERG_CDF);
  int step = 1;
  for (int i = 0; i <= ERG_COUNT_GUIDES; i++) {
    while (step < table->size - 1 && table->values[step] < (double)i / ERG_COUNT_GUIDES)
      step++;
    table->guide[i] = (uint16_t)step;
  }
}

static inline double quantile(const erg_count_table *table, double probability, bool upper) {
  double below = upper ? 1 - probability : probability;
  int step = table->guide[(int)(below * ERG_COUNT_GUIDES)];
  while (table->values[step] < below && step < table->size - 1)
    step++;
  if (below > table->values[step - 1] + NEAR_STEP && below < table->values[step] - NEAR_STEP)
    return table->first + step;
  return erg_law_quantile(table->law, probability, upper);
}

void erg_count_table_quantiles(const erg_count_table *table, bool upper, size_t count,
                               const double *probabilities, double *results) {
  for (size_t i = 0; i < count; i++)
    results[i] = quantile(table, probabilities[i], upper);
}

void erg_count_table_values(const erg_count_table *table, erg_operation operation, size_t count,
                            const double *x, double *results) {
  for (size_t i = 0; i < count; i++) {
    double offset = x[i] - table->first;
    bool found = offset >= 0 && offset < table->size && table->first + (int)offset == x[i];
    results[i] =
        found ? table->values[(int)offset] : erg_law_apply(table->law, operation, nullptr, x[i]);
  }
}
