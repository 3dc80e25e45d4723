/* Calls on the families of one number whose arguments may be arrays. */
#ifndef ERG_BIND_DIST_BROADCAST_H
#define ERG_BIND_DIST_BROADCAST_H

#include "bind/dist/call.h"

static inline bool erg_is_inverse(erg_operation operation) {
  return operation == ERG_QUANTILE || operation == ERG_ISF;
}

static inline bool erg_gives_integers(const erg_call *call) {
  const erg_family *family = call->subject;
  return family->discrete && (call->operation == ERG_DRAW || erg_is_inverse(call->operation));
}

__attribute__((always_inline)) static inline double
erg_apply_operation(lua_State *L, const erg_call *call, const erg_law *law, double x) {
  switch (call->operation) {
  case ERG_DRAW:
    return law->family->draw(&call->context->stream, law->p);
  case ERG_LOGPDF:
    return erg_logpdf(law, x);
  case ERG_PDF:
    return exp(erg_logpdf(law, x));
  case ERG_CDF:
  case ERG_SF:
    return erg_tail(law, x, call->operation == ERG_SF);
  default:
    if (erg_domain_has(&erg_probability, x))
      return erg_law_quantile(law, x, call->operation == ERG_ISF);
    erg_outside(L, "the probability", 0, &erg_probability, x);
    return NAN;
  }
}

/* Every call but the commonest: arrays, a count of draws, or something wrong. */
int erg_general_call(lua_State *L, const erg_call *call);

#endif
