#include "stats/ks_two.h"

#include <math.h>
#include <stdlib.h>

int64_t erg_ks_two_distance(const double *first, const double *second, int64_t n) {
  int64_t i = 0, j = 0, widest = 0;
  while (i < n && j < n && !(isnan(first[i]) && isnan(second[j]))) {
    double value = fmin(first[i], second[j]);
    while (i < n && first[i] == value)
      i++;
    while (j < n && second[j] == value)
      j++;
    if (llabs(i - j) > widest)
      widest = llabs(i - j);
  }
  return widest * n;
}

/* By reflection: 2 sum over j of (-1)^(j + 1) C(2n, n - j gap) / C(2n, n). */
static double equal_sizes(int64_t gap, int64_t n) {
  double ratio = 1, sum = 0, sign = 1;
  for (int64_t k = 1; k <= n && ratio > 1e-300; k++) {
    ratio *= (double)(n - k + 1) / (double)(n + k);
    if (k % gap == 0) {
      sum += sign * ratio;
      sign = -sign;
    }
  }
  return fmin(1, 2 * sum);
}

/* left[j] is the share of the lattice paths to (i, j) that have left the band. Counting those,
 * and not the ones inside, keeps small p-values accurate. */
static double unequal_sizes(int64_t distance, int64_t n, int64_t m, erg_arena *arena) {
  double *left = ERG_NEW(arena, double, m + 1);
  for (int64_t i = 0; i <= n; i++)
    for (int64_t j = 0; j <= m; j++)
      if (llabs(i * m - j * n) >= distance)
        left[j] = 1;
      else if (j > 0)
        left[j] = ((double)i * left[j] + (double)j * left[j - 1]) / (double)(i + j);
  return left[m];
}

double erg_ks_two_p_value(int64_t distance, int64_t n, int64_t m, erg_arena *arena) {
  if (distance <= 0)
    return 1;
  return n == m ? equal_sizes((distance + n - 1) / n, n) : unequal_sizes(distance, n, m, arena);
}
