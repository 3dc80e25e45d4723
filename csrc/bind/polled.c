#include "bind/polled.h"

#include "bind/context.h"

static void beat(erg_pulse *pulse) {
  erg_polled *self = (erg_polled *)((char *)pulse - offsetof(erg_polled, pulse));
  erg_poll(self->L);
}

static double eval(erg_target *target, const double *x, double *gradient) {
  erg_polled *self = (erg_polled *)target;
  self->evaluations++;
  erg_pulse_tick(&self->pulse);
  return self->inner->eval(self->inner, x, gradient);
}

erg_polled erg_polled_of(lua_State *L, erg_target *inner) {
  return (erg_polled){.target = {eval, inner->dim, inner->has_gradient, false},
                      .inner = inner,
                      .L = L,
                      .pulse = erg_pulse_from_now(beat)};
}
