/* Turns a count of evaluations, which may each take nanoseconds or seconds, into calls at a steady
 * pace, with few readings of the clock. */
#ifndef ERG_BASE_PULSE_H
#define ERG_BASE_PULSE_H

#include <stddef.h>

typedef struct erg_pulse erg_pulse;
struct erg_pulse {
  /* Called once for about every 200 microseconds that have passed. It may not return. */
  void (*beat)(erg_pulse *pulse);
  size_t period; /* in ticks */
  size_t countdown;
  double last;
};

/* Wall-clock seconds since some fixed moment. */
double erg_seconds();

erg_pulse erg_pulse_from_now(void (*beat)(erg_pulse *pulse));

void erg_pulse_due(erg_pulse *pulse);

static inline void erg_pulse_tick(erg_pulse *pulse) {
  if (--pulse->countdown == 0)
    erg_pulse_due(pulse);
}

#endif
