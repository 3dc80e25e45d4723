/* Calls on the families of one number whose arguments may be arrays. */
#ifndef ERG_BIND_DIST_BROADCAST_H
#define ERG_BIND_DIST_BROADCAST_H

#include "bind/dist/call.h"

static inline bool erg_gives_integers(const erg_call *call) {
  const erg_family *family = call->subject;
  return family->discrete && (call->operation == ERG_DRAW || erg_is_inverse(call->operation));
}

ERG_INLINED double erg_apply_operation(lua_State *L, const erg_call *call, const erg_law *law,
                                       double x) {
  if (!erg_is_inverse(call->operation) || erg_domain_has(&erg_probability, x))
    return erg_law_apply(law, call->operation, &call->context->stream, x);
  erg_outside(L, "the probability", 0, &erg_probability, x);
  return NAN;
}

/* Every call but the commonest: arrays, a count of draws, or something wrong. */
int erg_general_call(lua_State *L, const erg_call *call);

#endif
