#include "stats/features.h"

#include <string.h>

#include "base/sort.h"

enum { MOST_STATE_PRODUCTS = 256, MOST_DATA_PRODUCTS = 32 };

static void fit_bins(erg_bins *bins, const double *table, size_t rows, size_t columns, size_t from,
                     erg_arena *arena) {
  double *sorted = ERG_NEW(arena, double, rows);
  uint64_t *scratch = ERG_NEW(arena, uint64_t, erg_sort_scratch(rows));
  for (size_t column = from; column < columns; column++) {
    for (size_t i = 0; i < rows; i++)
      sorted[i] = table[i * columns + column];
    erg_sort(sorted, rows, scratch);
    erg_bins_fit(&bins[column], sorted, rows);
  }
  arena->release(arena, sorted);
  arena->release(arena, scratch);
}

static void add_product(erg_features *self, size_t first, size_t second, size_t most) {
  bool vary = self->column_bins[first].spread > 0 && self->column_bins[second].spread > 0;
  if (vary && self->product_count < most)
    self->products[self->product_count++] = (erg_pair){first, second};
}

/* Where there are too many pairs, near neighbours come first. */
static void choose_products(erg_features *self) {
  for (size_t apart = 1; apart < self->plain; apart++)
    for (size_t i = 0; i + apart < self->plain; i++)
      add_product(self, i, i + apart, MOST_STATE_PRODUCTS);
  size_t summaries = self->columns - self->plain, most = self->product_count + MOST_DATA_PRODUCTS;
  for (size_t apart = 0; apart < summaries; apart++)
    for (size_t i = 0; i < self->plain; i++)
      add_product(self, i, self->plain + (i + apart) % summaries, most);
}

static void fit_derived_bins(erg_features *self, const erg_pilot *pilot, erg_arena *arena) {
  double *table = ERG_NEW(arena, double, (pilot->count * self->count));
  for (size_t i = 0; i < pilot->count; i++)
    erg_features_of(self, pilot->rows + i * self->columns, table + i * self->count, nullptr);
  fit_bins(self->bins, table, pilot->count, self->count, self->plain, arena);
  arena->release(arena, table);
}

erg_features erg_features_fit(const erg_pilot *pilot, erg_arena *arena) {
  erg_features self = {.plain = pilot->plain,
                       .columns = pilot->columns,
                       .residuals = ERG_NEW(arena, erg_residual, pilot->plain),
                       .products =
                           ERG_NEW(arena, erg_pair, MOST_STATE_PRODUCTS + MOST_DATA_PRODUCTS),
                       .column_bins = ERG_NEW(arena, erg_bins, pilot->columns),
                       .scratch = ERG_NEW(arena, double, pilot->columns)};
  fit_bins(self.column_bins, pilot->rows, pilot->count, self.columns, 0, arena);
  if (pilot->with_residuals)
    self.residual_count = erg_fit_residuals(pilot->rows, pilot->count, self.columns, self.plain,
                                            self.column_bins, self.residuals, arena);
  if (pilot->with_products)
    choose_products(&self);
  self.count = self.plain + self.residual_count + self.product_count;
  self.bins = ERG_NEW(arena, erg_bins, self.count);
  memcpy(self.bins, self.column_bins, self.plain * sizeof *self.bins);
  fit_derived_bins(&self, pilot, arena);
  return self;
}

static void fill_residuals(const erg_features *self, const double *row, double *values) {
  for (size_t j = 0; j < self->columns; j++)
    self->scratch[j] = erg_in_spreads(&self->column_bins[j], row[j]);
  for (size_t i = 0; i < self->residual_count; i++)
    values[i] = erg_residual_of(&self->residuals[i], self->column_bins, row, self->scratch);
}

static void fill_products(const erg_features *self, const double *row, double *values) {
  for (size_t j = 0; j < self->columns; j++)
    self->scratch[j] = self->column_bins[j].deviate[erg_bin_of(&self->column_bins[j], row[j])];
  for (size_t i = 0; i < self->product_count; i++)
    values[i] = self->scratch[self->products[i].first] * self->scratch[self->products[i].second];
}

void erg_features_of(const erg_features *features, const double *row, double *values,
                     uint8_t *bins) {
  memcpy(values, row, features->plain * sizeof *values);
  if (features->residual_count > 0)
    fill_residuals(features, row, values + features->plain);
  if (features->product_count > 0)
    fill_products(features, row, values + features->plain + features->residual_count);
  for (size_t i = 0; bins && i < features->count; i++)
    bins[i] = (uint8_t)erg_bin_of(&features->bins[i], values[i]);
}

double erg_feature_weight(const erg_features *features, size_t feature) {
  double residuals = features->residual_count ? 1 : 0, products = features->product_count ? 0.3 : 0;
  double total = 1 + residuals + products;
  if (feature < features->plain)
    return 1 / total / (double)features->plain;
  if (feature < features->plain + features->residual_count)
    return residuals / total / (double)features->residual_count;
  return products / total / (double)features->product_count;
}
