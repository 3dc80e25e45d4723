#include "stats/residuals.h"

#include "base/cpu.h"

/* Forward selection is a pivoted Cholesky factorisation of the columns' cross products. */
typedef struct {
  size_t rows, columns;
  const erg_bins *bins;
  double *cross;   /* columns x columns */
  double *factor;  /* ERG_MOST_PREDICTORS x columns */
  double *squares; /* of each column, given the predictors so far */
  double *shared;  /* each column's cross product with the response, given the same */
} selection;

ERG_CLONED static void add_outer_product(double *restrict cross, const double *restrict row,
                                         size_t columns, double weight) {
  for (size_t i = 0; i < columns; i++)
    for (size_t j = 0; j < columns; j++)
      cross[i * columns + j] += weight * row[i] * row[j];
}

/* Outlying rows are scaled down, so that a heavy-tailed prior does not leave the fit to a few. */
static void fill_cross_products(const selection *self, const double *table, erg_arena *arena) {
  constexpr double outlying = 4;
  double *row = ERG_NEW(arena, double, self->columns);
  double *sums = ERG_NEW(arena, double, self->columns);
  double total_weight = 0;
  for (size_t i = 0; i < self->rows; i++) {
    double largest = outlying;
    for (size_t j = 0; j < self->columns; j++) {
      row[j] = erg_in_spreads(&self->bins[j], table[i * self->columns + j]);
      largest = fabs(row[j]) > largest ? fabs(row[j]) : largest;
    }
    double weight = (outlying / largest) * (outlying / largest);
    add_outer_product(self->cross, row, self->columns, weight);
    for (size_t j = 0; j < self->columns; j++)
      sums[j] += weight * row[j];
    total_weight += weight;
  }
  add_outer_product(self->cross, sums, self->columns, -1 / total_weight);
}

/* A sum of squares below this may be rounding error. A correct kernel need not round as the prior
 * does, so an exact relation, such as a simplex's sum, must not become a statistic. */
static double rounding_floor(const selection *self, size_t column) {
  const erg_bins *bins = &self->bins[column];
  double grain = 1e-12 * bins->centre / bins->spread;
  return self->cross[column * self->columns + column] * (1e-11 + grain * grain);
}

/* The column that explains most of what is left, or the response itself if none is worth it. */
static size_t best_predictor(const selection *self, size_t response) {
  constexpr double least_chi_square = 16;
  size_t best = response;
  double left = self->squares[response], most = left * least_chi_square / (double)self->rows;
  for (size_t j = 0; j < self->columns; j++) {
    if (j == response || self->bins[j].spread == 0 || self->squares[j] <= rounding_floor(self, j))
      continue;
    double explained = self->shared[j] * self->shared[j] / self->squares[j];
    double noise =
        rounding_floor(self, response) + rounding_floor(self, j) * left / self->squares[j];
    if (explained > most && left - explained > noise) {
      best = j;
      most = explained;
    }
  }
  return best;
}

static void add_predictor(const selection *self, erg_residual *fit, size_t pivot) {
  size_t columns = self->columns;
  double *added = self->factor + fit->count * columns, length = sqrt(self->squares[pivot]);
  for (size_t j = 0; j < columns; j++) {
    double product = self->cross[pivot * columns + j];
    for (size_t k = 0; k < fit->count; k++)
      product -= self->factor[k * columns + pivot] * self->factor[k * columns + j];
    added[j] = product / length;
  }
  for (size_t j = 0; j < columns; j++) {
    self->squares[j] -= added[j] * added[j];
    self->shared[j] -= added[j] * added[fit->column];
  }
  fit->predictor[fit->count++] = pivot;
}

static void solve_slopes(const selection *self, erg_residual *fit) {
  for (size_t k = fit->count; k-- > 0;) {
    const double *row = self->factor + k * self->columns;
    double rest = row[fit->column];
    for (size_t later = k + 1; later < fit->count; later++)
      rest -= row[fit->predictor[later]] * fit->slope[later];
    fit->slope[k] = rest / row[fit->predictor[k]];
  }
}

static bool fit_residual(const selection *self, size_t response, erg_residual *fit) {
  constexpr double most_unexplained = 0.9;
  *fit = (erg_residual){.column = response};
  for (size_t j = 0; j < self->columns; j++) {
    self->squares[j] = self->cross[j * self->columns + j];
    self->shared[j] = self->cross[response * self->columns + j];
  }
  double total = self->squares[response];
  while (fit->count < ERG_MOST_PREDICTORS) {
    size_t pivot = best_predictor(self, response);
    if (pivot == response)
      break;
    add_predictor(self, fit, pivot);
  }
  solve_slopes(self, fit);
  return self->squares[response] < most_unexplained * total;
}

size_t erg_fit_residuals(const double *table, size_t rows, size_t columns, size_t responses,
                         const erg_bins *bins, erg_residual *residuals, erg_arena *arena) {
  selection self = {.rows = rows,
                    .columns = columns,
                    .bins = bins,
                    .cross = ERG_NEW(arena, double, (columns * columns)),
                    .factor = ERG_NEW(arena, double, (ERG_MOST_PREDICTORS * columns)),
                    .squares = ERG_NEW(arena, double, columns),
                    .shared = ERG_NEW(arena, double, columns)};
  fill_cross_products(&self, table, arena);
  size_t kept = 0;
  for (size_t response = 0; response < responses; response++)
    if (bins[response].spread > 0)
      kept += fit_residual(&self, response, &residuals[kept]);
  arena->release(arena, self.cross);
  return kept;
}

double erg_residual_of(const erg_residual *residual, const erg_bins *bins, const double *row,
                       const double *standard) {
  double predicted = 0;
  for (size_t k = 0; k < residual->count; k++)
    predicted += residual->slope[k] * standard[residual->predictor[k]];
  const erg_bins *own = &bins[residual->column];
  return (row[residual->column] - own->centre) - predicted * own->spread;
}
