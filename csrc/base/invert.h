/* Quantiles by bracketed inversion of a tail probability. */
#ifndef ERG_BASE_INVERT_H
#define ERG_BASE_INVERT_H

typedef struct {
  double tail;
  double density;
  double slope; /* of the log density */
} erg_tail_point;

typedef struct {
  erg_tail_point (*at)(const void *subject, double x, bool upper);
  const void *subject;
  double lo, hi; /* finite; a root beyond one of them is reported as that end */
  double guess;
} erg_inversion;

/* Where the tail equals `probability`. Quickest when the density is log-concave. */
double erg_invert(erg_inversion problem, double probability, bool upper);

/* The standard normal value with this much in one tail. */
double erg_normal_quantile(double probability, bool upper);

#endif
