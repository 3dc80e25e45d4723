/* The likely values of a discrete law, worked out once for a call on a long array. */
#ifndef ERG_DIST_COUNT_TABLE_H
#define ERG_DIST_COUNT_TABLE_H

#include <stddef.h>

#include "dist/family.h"

enum { ERG_MOST_COUNTS = 1024, ERG_COUNT_GUIDES = 1024 };

typedef struct {
  const erg_law *law;
  double first;
  int size;
  double values[ERG_MOST_COUNTS]; /* for the counts from `first` on */
  uint16_t guide[ERG_COUNT_GUIDES + 1];
} erg_count_table;

/* Chooses the counts. Returns false if they are too many to pay off over `uses` look-ups. */
bool erg_count_table_plan(erg_count_table *table, const erg_law *law, size_t uses);

/* Fills the table with a density or a tail. */
void erg_count_table_fill(erg_count_table *table, erg_operation operation);

/* erg_law_apply of each x, for the operation that the table was filled with. */
void erg_count_table_values(const erg_count_table *table, erg_operation operation, size_t count,
                            const double *x, double *results);

/* Fills the table with the cdf, for erg_count_table_quantiles. */
void erg_count_table_accumulate(erg_count_table *table);

/* erg_law_quantile of each probability. */
void erg_count_table_quantiles(const erg_count_table *table, bool upper, size_t count,
                               const double *probabilities, double *results);

#endif
