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
  double values[ERG_MOST_COUNTS]; /* for the counts from `first` on; the caller fills them in */
  uint16_t guide[ERG_COUNT_GUIDES + 1];
} erg_count_table;

/* Chooses the counts. Returns false if they are too many to pay off over `uses` look-ups. */
bool erg_count_table_plan(erg_count_table *table, const erg_law *law, size_t uses);

/* The value for x, or NULL if it is not in the table. */
static inline const double *erg_count_table_find(const erg_count_table *table, double x) {
  double offset = x - table->first;
  bool found = offset >= 0 && offset < table->size && table->first + (int)offset == x;
  return found ? &table->values[(int)offset] : NULL;
}

/* Fills the table with the cdf, for erg_count_table_quantile. */
void erg_count_table_accumulate(erg_count_table *table);

/* The same as erg_law_quantile. */
double erg_count_table_quantile(const erg_count_table *table, double probability, bool upper);

#endif
