#include "base/pulse.h"

#include <math.h>
#include <time.h>

constexpr double BEAT_SECONDS = 2e-4;
/* A process that was suspended owes nothing for that time. */
constexpr double MOST_BEATS = 500;

/* Evaluations outside a density's support can be far quicker than those that follow them. */
enum { LONGEST_PERIOD = 256 };

double erg_seconds() {
  struct timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

erg_pulse erg_pulse_from_now(void (*beat)(erg_pulse *pulse)) {
  return (erg_pulse){.beat = beat, .period = 1, .countdown = 1, .last = erg_seconds()};
}

void erg_pulse_due(erg_pulse *pulse) {
  double now = erg_seconds();
  double elapsed = now - pulse->last;
  if (elapsed < BEAT_SECONDS / 2) {
    pulse->period *= pulse->period < LONGEST_PERIOD ? 2 : 1;
    pulse->countdown = pulse->period;
    return;
  }
  if (elapsed > 2 * BEAT_SECONDS)
    pulse->period = 1 + (size_t)((double)pulse->period * BEAT_SECONDS / elapsed);
  pulse->countdown = pulse->period;
  pulse->last = now;
  for (long beats = lround(fmin(elapsed / BEAT_SECONDS, MOST_BEATS)); beats > 0; beats--)
    pulse->beat(pulse);
}
