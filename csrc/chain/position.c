#include <math.h>
#include <string.h>

#include "chain/move.h"

void erg_position_touch(erg_position *position) {
  position->has_density = false;
  position->version++;
}

void erg_position_set(erg_position *position, const double *values, double log_density) {
  memcpy(position->values, values, position->size * sizeof *values);
  position->log_density = log_density;
  position->has_density = true;
  position->version++;
}

bool erg_position_evaluate(erg_position *position) {
  if (!position->has_density) {
    position->log_density = position->density->eval(position->density, position->values, nullptr);
    position->has_density = true;
  }
  return isfinite(position->log_density);
}

void erg_position_count(erg_position *position, const double *proposal) {
  position->tally.decisions++;
  position->tally.acceptance += position->report.acceptance;
  position->tally.divergences += position->report.divergent;
  if (position->proposal)
    memcpy(position->proposal, proposal, position->size * sizeof *proposal);
}
