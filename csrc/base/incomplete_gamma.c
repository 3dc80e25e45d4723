#include "base/expansion.h"
#include "base/incomplete.h"
#include "base/invert.h"

double erg_gamma_constant(double a) {
  if (a < ERG_LARGE_SHAPE)
    return -erg_lgamma(a);
  return 0.5 * log(a) - ERG_LOG_SQRT_2PI - erg_stirling_error(a);
}

erg_gamma_shape erg_gamma_shape_of(double a) {
  return (erg_gamma_shape){a, erg_gamma_constant(a)};
}

double erg_gamma_log_front(erg_gamma_shape shape, erg_magnitude at) {
  if (isinf(at.x))
    return -INFINITY;
  if (shape.a < ERG_LARGE_SHAPE)
    return shape.constant + shape.a * at.log_x - at.x;
  return shape.constant - erg_deviance(shape.a, at.x - shape.a, 1, at.log_x);
}

/* P(a, x) over the front. */
static double lower_series(double a, double x) {
  double term = 1;
  double sum = 1;
  for (int n = 1; term > ERG_CONVERGED * sum; n += 2) {
    double step = x / ((a + n) * (a + n + 1));
    sum += term * step * (a + n + 1 + x);
    term *= step * x;
  }
  return sum / a;
}

/* Q(a, x) over the front, by Legendre's continued fraction. */
static double upper_fraction(double a, double x) {
  erg_fraction fraction = erg_fraction_start(x - a + 1, a - 1, x - a + 3);
  for (int n = 2; !erg_fraction_done(&fraction); n++)
    erg_fraction_extend(&fraction, n * (a - n), x - a + (2 * n + 1));
  return 1 / fraction.value;
}

/* Temme's uniform expansion, for a large and x near it. Row k is the Taylor series of c_k, where
 * c_0 = 1 / m - 1 / eta, m = x / a - 1, eta^2 / 2 = m - log(1 + m), and
 * c_k = c_(k-1)' / eta - c_(k-1)'(0) / m. */
static double uniform_expansion(double a, double x, bool upper) {
  enum { ORDERS = 5, POWERS = 12 };
  static const double series[ORDERS][POWERS] = {
      {-0.3333333333333333, 0.08333333333333333, -0.014814814814814815, 0.0011574074074074073,
       0.0003527336860670194, -0.0001787551440329218, 3.919263178522438e-05, -2.185448510679992e-06,
       -1.85406221071516e-06, 8.296711340953087e-07, -1.7665952736826078e-07,
       6.707853543401498e-09},
      {-0.001851851851851852, -0.003472222222222222, 0.0026455026455026454, -0.0009902263374485596,
       0.00020576131687242798, -4.018775720164609e-07, -1.8098550334489977e-05,
       7.64916091608111e-06, -1.6120900894563446e-06, 4.647127802807434e-09, 1.378633446915721e-07,
       -5.752545603517705e-08},
      {0.004133597883597883, -0.0026813271604938273, 0.0007716049382716049, 2.0093878600823047e-06,
       -0.0001073665322636516, 5.2923448829120125e-05, -1.2760635188618728e-05,
       3.423578734096138e-08, 1.3721957309062934e-06, -6.298992138380055e-07,
       1.4280614206064242e-07, -2.0477098421990866e-10},
      {0.0006494341563786008, 0.00022947209362139917, -0.0004691894943952557,
       0.00026772063206283885, -7.561801671883977e-05, -2.396505113867297e-07,
       1.1082654115347302e-05, -5.6749528269915965e-06, 1.4230900732435883e-06,
       -2.7861080291528143e-11, -1.6958404091930278e-07, 8.099464905388083e-08},
      {-0.0008618882909167117, 0.0007840392217200666, -0.0002990724803031902,
       -1.4638452578843418e-06, 6.641498215465122e-05, -3.968365047179435e-05,
       1.1375726970678419e-05, 2.507497226237533e-10, -1.6954149536558305e-06,
       8.907507532205309e-07, -2.292934834000805e-07, 2.956794137544049e-11}};
  double half_square = -erg_log1pmx((x - a) / a);
  double eta = copysign(sqrt(2 * half_square), x - a);
  double inverse = 1 / a;
  double sum = 0;
  for (int power = POWERS - 1; power >= 0; power--) {
    double coefficient = 0;
    for (int order = ORDERS - 1; order >= 0; order--)
      coefficient = coefficient * inverse + series[order][power];
    sum = sum * eta + coefficient;
  }
  double root = sqrt(a);
  double correction = exp(-a * half_square - ERG_LOG_SQRT_2PI) * sum / root;
  return upper ? erg_normal_cdf(-eta * root) + correction : erg_normal_cdf(eta * root) - correction;
}

static double tail_with_front(double a, erg_magnitude at, double front, bool upper) {
  if (a >= ERG_LARGE_SHAPE && fabs(at.x - a) < 0.35 * a)
    return uniform_expansion(a, at.x, upper);
  if (at.x >= a + 3) {
    double above = front > 0 ? front * upper_fraction(a, at.x) : 0;
    return upper ? above : 1 - above;
  }
  if (a < ERG_TINY_SHAPE)
    return erg_tiny_shape_tail(a, a * at.log_x - erg_lgamma_step(1, a), 0, at.x, upper);
  double below = front > 0 ? front * lower_series(a, at.x) : 0;
  return upper ? 1 - below : below;
}

double erg_gamma_tail(erg_gamma_shape shape, erg_magnitude at, bool upper) {
  return tail_with_front(shape.a, at, exp(erg_gamma_log_front(shape, at)), upper);
}

static erg_tail_point at_log(const void *subject, double log_x, bool upper) {
  const erg_gamma_shape *shape = subject;
  erg_magnitude at = {exp(log_x), log_x};
  double front = exp(erg_gamma_log_front(*shape, at));
  return (erg_tail_point){tail_with_front(shape->a, at, front, upper), front, shape->a - at.x};
}

/* Wilson and Hilferty's cube, or near 0 the first term of the series. */
static double guess_log_quantile(double a, double probability, bool upper) {
  double spread = 1 / (3 * sqrt(a));
  double root = 1 + spread * (erg_normal_quantile(probability, upper) - spread);
  if (root > 0.45)
    return log(a * root * root * root);
  return ((upper ? erg_log1p(-probability) : log(probability)) + erg_lgamma(a + 1)) / a;
}

double erg_gamma_log_quantile(erg_gamma_shape shape, double probability, bool upper) {
  double guess = guess_log_quantile(shape.a, probability, upper);
  erg_inversion problem = {at_log, &shape, -ERG_LOG_RANGE, ERG_LOG_RANGE, guess};
  return erg_invert(problem, probability, upper);
}
