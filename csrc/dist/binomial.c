/* The binomial and Bernoulli families, by probability and by logit. */
#include "base/special.h"
#include "dist/families.h"

static double logpdf_at(double k, double size, erg_split chance) {
  if (k == 0)
    return erg_weighted_log(size, chance.log_y);
  if (k == size)
    return size * chance.log_x;
  double front = erg_beta_log_front(erg_beta_shape_of(k, size - k), chance);
  return front + log(1 / k + 1 / (size - k));
}

static double draw_by_search(erg_stream *stream, double size, double p) {
  double first = exp(size * erg_log1p(-p));
  double odds = p / (1 - p);
  for (;;) {
    double left = erg_stream_uniform(stream);
    double mass = first;
    int passed = 0;
    /* Rounding may leave a sliver that no count claims; the mass then runs out. */
    for (int start = 0; mass > 0; start += ERG_SEARCH_STRIDE) {
#pragma GCC unroll 8
      for (int k = start; k < start + ERG_SEARCH_STRIDE; k++) {
        left -= mass;
        passed += left > 0;
        mass *= odds * (size - k) / (k + 1);
      }
      if (left <= 0)
        return passed;
    }
  }
}

/* P(k) / P(mode). Near the mode a short product is quicker than logs. */
static double relative_mass(double k, double mode, double size, double p) {
  if (fabs(k - mode) > 24 || size > 1e12) {
    erg_split chance = erg_split_of(p);
    return exp(logpdf_at(k, size, chance) - logpdf_at(mode, size, chance));
  }
  double from = k < mode ? k : mode;
  int steps = (int)fabs(k - mode);
  double rising = 1;
  double falling = 1;
  for (int i = 0; i < steps; i++) {
    rising *= (size - from - i) * p;
    falling *= (from + i + 1) * (1 - p);
  }
  return k < mode ? falling / rising : rising / falling;
}

/* Hormann's transformed rejection, BTRS, in his notation. It needs p <= 1/2 and a mean of 10. */
static double draw_by_rejection(erg_stream *stream, double size, double p) {
  double mean = size * p;
  double sd = sqrt(mean * (1 - p));
  double b = 1.15 + 2.53 * sd;
  double a = -0.0873 + 0.0248 * b + 0.01 * p;
  double surely_under = 0.92 - 4.2 / b;
  double mode = floor(mean + p);
  for (;;) {
    double u = erg_stream_uniform(stream) - 0.5;
    double v = erg_stream_uniform(stream);
    double us = 0.5 - fabs(u);
    double k = mode + floor((2 * a / us + b) * u + (mean - mode + 0.5));
    if (us >= 0.07 && v <= surely_under)
      return k;
    if (k < 0 || k > size)
      continue;
    double hat = (2.83 + 5.1 / b) * sd / (a / (us * us) + b);
    if (v * hat <= relative_mass(k, mode, size, p))
      return k;
  }
}

static double draw_rarer(erg_stream *stream, double size, double p) {
  return size * p < 10 ? draw_by_search(stream, size, p) : draw_by_rejection(stream, size, p);
}

double erg_draw_binomial(erg_stream *stream, double size, double p, double q) {
  return p < q ? draw_rarer(stream, size, p) : size - draw_rarer(stream, size, q);
}

static double binomial_draw(erg_stream *stream, const double *p) {
  return erg_draw_binomial(stream, p[0], p[1], 1 - p[1]);
}

static erg_split binomial_chance(const double *p) {
  return erg_split_of(p[1]);
}

static double binomial_logpdf(const erg_law *law, double x) {
  return logpdf_at(x, law->p[0], law->chance);
}

static double binomial_tail(const erg_law *law, double x, bool upper) {
  return erg_beta_tail(erg_beta_shape_of(x + 1, law->p[0] - x), law->chance, !upper);
}

static double binomial_inverse(const erg_law *law, double probability, bool upper) {
  double mean = law->p[0] * law->chance.x;
  double sd = sqrt(mean * law->chance.y);
  return erg_guess_count(mean, sd, (law->chance.y - law->chance.x) / sd, probability, upper);
}

const erg_family erg_binomial = {
    .name = "binomial",
    .parameters = {{"size", &erg_count}, {"p", &erg_probability}},
    .count = 2,
    .support = ERG_ZERO_TO_SIZE,
    .discrete = true,
    .draw = binomial_draw,
    .chance = binomial_chance,
    .logpdf = binomial_logpdf,
    .tail = binomial_tail,
    .inverse = binomial_inverse,
};

static double binomial_logit_draw(erg_stream *stream, const double *p) {
  return erg_draw_binomial(stream, p[0], erg_inv_logit(p[1]), erg_inv_logit(-p[1]));
}

static erg_split binomial_logit_chance(const double *p) {
  return erg_split_from_logit(p[1]);
}

const erg_family erg_binomial_logit = {
    .name = "binomial_logit",
    .parameters = {{"size", &erg_count}, {"logit", &erg_extended_real}},
    .count = 2,
    .support = ERG_ZERO_TO_SIZE,
    .discrete = true,
    .draw = binomial_logit_draw,
    .chance = binomial_logit_chance,
    .logpdf = binomial_logpdf,
    .tail = binomial_tail,
    .inverse = binomial_inverse,
};

static double bernoulli_draw(erg_stream *stream, const double *p) {
  return erg_stream_uniform(stream) < p[0];
}

static double bernoulli_logpdf(const erg_law *law, double x) {
  return x == 1 ? log(law->p[0]) : erg_log1p(-law->p[0]);
}

ERG_DEFINE_LOGPDFS(bernoulli_logpdfs, bernoulli_logpdf)

static double bernoulli_tail(const erg_law *law, double, bool upper) {
  return upper ? law->p[0] : 1 - law->p[0];
}

static double bernoulli_inverse(const erg_law *law, double probability, bool upper) {
  double excess = probability - law->family->tail(law, 0, upper);
  return 0.5 + 0.5 * (upper ? -excess : excess);
}

const erg_family erg_bernoulli = {
    .name = "bernoulli",
    .parameters = {{"p", &erg_probability}},
    .count = 1,
    .support = ERG_ZERO_TO_ONE,
    .discrete = true,
    .draw = bernoulli_draw,
    .logpdf = bernoulli_logpdf,
    .tail = bernoulli_tail,
    .inverse = bernoulli_inverse,
    .inverts_quickly = true,
    .logpdfs = bernoulli_logpdfs,
};

static double bernoulli_logit_draw(erg_stream *stream, const double *p) {
  return erg_stream_uniform(stream) < erg_inv_logit(p[0]);
}

static double bernoulli_logit_logpdf(const erg_law *law, double x) {
  return -erg_log1p_exp((1 - 2 * x) * law->p[0]); /* a branch on x would be unpredictable */
}

ERG_DEFINE_LOGPDFS(bernoulli_logit_logpdfs, bernoulli_logit_logpdf)

static double bernoulli_logit_tail(const erg_law *law, double, bool upper) {
  return erg_inv_logit(upper ? law->p[0] : -law->p[0]);
}

const erg_family erg_bernoulli_logit = {
    .name = "bernoulli_logit",
    .parameters = {{"logit", &erg_extended_real}},
    .count = 1,
    .support = ERG_ZERO_TO_ONE,
    .discrete = true,
    .draw = bernoulli_logit_draw,
    .logpdf = bernoulli_logit_logpdf,
    .tail = bernoulli_logit_tail,
    .inverse = bernoulli_inverse,
    .inverts_quickly = true,
    .logpdfs = bernoulli_logit_logpdfs,
};
