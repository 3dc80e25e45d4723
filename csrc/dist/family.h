/* Families of distributions of one number. Each is one constant erg_family, listed in family.c. */
#ifndef ERG_DIST_FAMILY_H
#define ERG_DIST_FAMILY_H

#include "base/cpu.h"
#include "base/incomplete.h"
#include "base/stream.h"

enum { ERG_MAX_PARAMETERS = 4 };

typedef struct {
  double least, most;
  bool whole;
  const char *wants; /* completes "must be ..." */
} erg_domain;

extern const erg_domain erg_finite, erg_positive, erg_nonnegative, erg_probability, erg_count,
    erg_extended_real;

static inline bool erg_domain_has(const erg_domain *domain, double value) {
  return value >= domain->least && value <= domain->most &&
         (!domain->whole || value == floor(value));
}

bool erg_domain_has_all(const erg_domain *domain, size_t count, const double *values);

typedef enum {
  ERG_ON_LINE,
  ERG_FROM_ZERO,
  ERG_ZERO_TO_ONE,
  ERG_ZERO_TO_SIZE, /* the size is the first parameter */
  ERG_LO_TO_HI      /* the ends are the last two parameters */
} erg_support;

typedef struct erg_family erg_family;

/* A family with values for its parameters. erg_law_prepare fills in the rest. */
typedef struct {
  const erg_family *family;
  double p[ERG_MAX_PARAMETERS];
  double lo, hi;
  double constant;
  erg_split chance;
} erg_law;

/* The laws of several values: all are `law` if `constants` is nullptr. Otherwise value i has its
 * support, but the parameters columns[k][i] and constants[i]. */
typedef struct {
  const erg_law *law;
  const double *const *columns;
  const double *constants;
} erg_laws;

/* Vector code for a function of finite values in the support, ends included, or of probabilities
 * strictly between 0 and 1. It may leave NaN where the function of one value must take over. */
typedef void erg_vector_loop(const erg_laws *laws, bool upper, size_t count, const double *x,
                             double *results);

/* The functions see only valid parameters, and finite values inside the support. */
struct erg_family {
  const char *name;
  struct {
    const char *name;
    const erg_domain *domain;
  } parameters[ERG_MAX_PARAMETERS];
  int count;
  erg_support support;
  bool discrete;
  /* The position, from 1, of a parameter that only shifts the law, so that `constant` and the
   * support do not depend on it; 0 if there is none. */
  int location;
  double (*draw)(erg_stream *stream, const double *p);
  /* Optional: the costly part of the functions below that depends on the parameters alone. */
  double (*constant)(const double *p);
  /* Optional: the chance of success in each trial. */
  erg_split (*chance)(const double *p);
  double (*logpdf)(const erg_law *law, double x);
  /* P(X > x) if `upper`, else P(X <= x). */
  double (*tail)(const erg_law *law, double x, bool upper);
  /* Inverts `tail` for 0 < probability <= 1/2. A discrete family need only come near. */
  double (*inverse)(const erg_law *law, double probability, bool upper);

  /* The rest is optional, and only for speed. */

  /* Whether `inverse` is a closed form. Many draws may then come from its interpolant, and a count
   * is the whole number nearest to it. */
  bool inverts_quickly;
  erg_vector_loop *logpdfs, *tails, *quantiles; /* from dist/loops.h */
  /* Draw i has the parameters columns[k][i]. */
  void (*draws)(erg_stream *stream, const double *const *columns, size_t count, double *results);
};

/* Ends with nullptr. */
extern const erg_family *const erg_families[];

/* nullptr if there is none. */
const erg_family *erg_find_family(const char *name);

/* Leaves the rest unset, since clearing a whole law would add a tenth to a call on numbers. */
static inline void erg_law_start(erg_law *law, const erg_family *family) {
  law->family = family;
  for (int i = 0; i < ERG_MAX_PARAMETERS; i++)
    law->p[i] = 0;
}

enum { ERG_NO_FAULT = -1, ERG_ENDS_CROSSED = -2 };

/* The index of the first parameter outside its domain, or one of the two codes above. */
static inline int erg_law_fault(const erg_law *law) {
  const erg_family *family = law->family;
  for (int i = 0; i < family->count; i++)
    if (!erg_domain_has(family->parameters[i].domain, law->p[i]))
      return i;
  if (family->support != ERG_LO_TO_HI)
    return ERG_NO_FAULT;
  /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): such a family has both ends */
  double lo = law->p[family->count - 2], hi = law->p[family->count - 1];
  return lo < hi || (lo == hi && family->discrete) ? ERG_NO_FAULT : ERG_ENDS_CROSSED;
}

/* Readies a law without a fault for the functions below, which take any x. */
static inline void erg_law_prepare(erg_law *law) {
  const erg_family *family = law->family;
  law->lo = family->support == ERG_ON_LINE ? -INFINITY : 0;
  law->hi = INFINITY;
  if (family->support == ERG_ZERO_TO_ONE) {
    law->hi = 1;
  } else if (family->support == ERG_ZERO_TO_SIZE) {
    law->hi = law->p[0];
  } else if (family->support == ERG_LO_TO_HI) {
    law->lo = law->p[family->count - 2];
    law->hi = law->p[family->count - 1];
  }
  law->constant = family->constant ? family->constant(law->p) : 0;
  if (family->chance)
    law->chance = family->chance(law->p);
}

static inline double erg_logpdf(const erg_law *law, double x) {
  if (!(x >= law->lo && x <= law->hi && isfinite(x)))
    return isnan(x) ? x : -INFINITY;
  if (law->family->discrete && x != floor(x))
    return -INFINITY;
  return law->family->logpdf(law, x);
}

double erg_tail(const erg_law *law, double x, bool upper);

/* Rounding in a tail must not turn an exact tie, such as a median, into the next count. */
constexpr double ERG_TIE_TOLERANCE = 1e-13;

/* It takes no branch, which would be unpredictable. */
static inline double erg_smaller_tail(double probability) {
  double rest = 1 - probability;
  return rest < probability ? rest : probability;
}

/* The least x with P(X <= x) >= probability or, if `upper`, with P(X > x) <= probability. */
double erg_law_quantile(const erg_law *law, double probability, bool upper);

typedef enum {
  ERG_DRAW,
  ERG_LOGPDF,
  ERG_PDF,
  ERG_CDF,
  ERG_SF,
  ERG_QUANTILE,
  ERG_ISF
} erg_operation;

static inline bool erg_is_density(erg_operation operation) {
  return operation == ERG_LOGPDF || operation == ERG_PDF;
}

static inline bool erg_is_inverse(erg_operation operation) {
  return operation == ERG_QUANTILE || operation == ERG_ISF;
}

/* A draw ignores x, and needs no erg_law_prepare. For an inverse, x is from 0 to 1. */
ERG_INLINED double erg_law_apply(const erg_law *law, erg_operation operation, erg_stream *stream,
                                 double x) {
  switch (operation) {
  case ERG_DRAW:
    return law->family->draw(stream, law->p);
  case ERG_LOGPDF:
    return erg_logpdf(law, x);
  case ERG_PDF:
    return exp(erg_logpdf(law, x));
  case ERG_CDF:
  case ERG_SF:
    return erg_tail(law, x, operation == ERG_SF);
  default:
    return erg_law_quantile(law, x, operation == ERG_ISF);
  }
}

/* weight * log_x, where no weight on log 0 counts as 0. */
static inline double erg_weighted_log(double weight, double log_x) {
  return weight == 0 ? 0 : weight * log_x;
}

#endif
