/* What every family's formulas share: valid parameters and the support. */
#include "graph/densities.h"

#include <math.h>

static bool is_exponential(const erg_builder *builder, erg_value x) {
  return builder->graph.nodes[x.node].op == ERG_OP_EXP && x.offset == 0 && x.scale > 0;
}

erg_value erg_log_value(erg_builder *builder, erg_value x) {
  if (!is_exponential(builder, x))
    return erg_unary(builder, ERG_OP_LOG, x);
  erg_ref exponent = builder->graph.nodes[x.node].operand[0];
  return (erg_value){exponent, 1, log(x.scale), log(x.number)};
}

erg_value erg_weighted_log_value(erg_builder *builder, erg_value weight, erg_value x) {
  if (erg_is_constant(weight) && weight.number == 0)
    return weight;
  return erg_multiply(builder, weight, erg_log_value(builder, x));
}

bool erg_counts_are_constant(const erg_family *family, erg_value x, const erg_value *p) {
  for (int i = 0; i < family->count; i++)
    if (family->parameters[i].domain->whole && !erg_is_constant(p[i]))
      return false;
  return !family->discrete || erg_is_constant(x);
}

static void note_limited(erg_builder *builder, erg_value value) {
  bool is_bare = value.node <= builder->graph.dim && value.offset == 0;
  builder->has_walls |= !erg_is_constant(value) && !is_bare && !erg_is_nonnegative(builder, value);
}

/* An infinite location needs no check: the formula is then not finite either. */
static void require_domain(erg_builder *builder, const erg_domain *domain, erg_value value) {
  if (erg_is_constant(value)) {
    if (!erg_domain_has(domain, value.number))
      erg_sum_add(builder, &builder->validity, erg_constant(NAN));
    return;
  }
  if (domain->least < 0)
    return;
  note_limited(builder, value);
  erg_require(builder, domain->least > 0 ? ERG_OP_REQUIRE_POSITIVE : ERG_OP_REQUIRE_NONNEGATIVE,
              value);
  bool is_share = builder->graph.nodes[value.node].op == ERG_OP_INV_LOGIT && value.scale == 1 &&
                  value.offset == 0;
  if (domain->most == 1 && !is_share)
    erg_require(builder, ERG_OP_REQUIRE_NONNEGATIVE, erg_shift(erg_scale(value, -1), 1));
}

static void require_parameters(erg_builder *builder, const erg_family *family, const erg_value *p) {
  for (int i = 0; i < family->count; i++)
    require_domain(builder, family->parameters[i].domain, p[i]);
  if (family->support == ERG_LO_TO_HI) {
    erg_value in_order =
        erg_binary(builder, ERG_OP_LESS, p[family->count - 2], p[family->count - 1]);
    erg_require(builder, ERG_OP_REQUIRE_POSITIVE, in_order);
  }
}

/* `inside`, or else `below` or `above` where x is outside the support. */
static erg_value within_support(erg_builder *builder, const erg_family *family, erg_value x,
                                const erg_value *p, erg_value inside, double below, double above) {
  erg_value lo = erg_constant(family->support == ERG_ON_LINE ? -INFINITY : 0);
  erg_value hi = erg_constant(family->support == ERG_ZERO_TO_ONE ? 1 : INFINITY);
  if (family->support == ERG_ZERO_TO_SIZE)
    hi = p[0];
  if (family->support == ERG_LO_TO_HI) {
    lo = p[family->count - 2];
    hi = p[family->count - 1];
  }
  if (family->support != ERG_ON_LINE)
    note_limited(builder, x);
  builder->has_walls |= !erg_is_constant(lo) || !erg_is_constant(hi);
  if (!erg_is_constant(hi) || hi.number < INFINITY)
    inside = erg_if_less(builder, hi, x, erg_constant(above), inside);
  if (!erg_is_constant(lo) || lo.number > -INFINITY)
    inside = erg_if_less(builder, x, lo, erg_constant(below), inside);
  return inside;
}

erg_value erg_logpdf_value(erg_builder *builder, const erg_family *family,
                           const erg_formulas *formulas, erg_value x, const erg_value *p) {
  require_parameters(builder, family, p);
  if (erg_is_constant(x) && isnan(x.number))
    return x;
  if (erg_is_constant(x) && (isinf(x.number) || (family->discrete && x.number != floor(x.number))))
    return erg_constant(-INFINITY);
  erg_value inside = formulas->logpdf(builder, x, p);
  return within_support(builder, family, x, p, inside, -INFINITY, -INFINITY);
}

erg_value erg_tail_value(erg_builder *builder, const erg_family *family,
                         const erg_formulas *formulas, erg_value x, const erg_value *p,
                         bool upper) {
  require_parameters(builder, family, p);
  if (erg_is_constant(x) && isinf(x.number))
    return erg_constant((x.number > 0) != upper);
  if (family->discrete)
    x = erg_constant(floor(x.number));
  erg_value inside = formulas->tail(builder, x, p, upper);
  return within_support(builder, family, x, p, inside, upper, !upper);
}
