/* Picks the states at which a recorded density is checked against its closure.
 *
 * A run is cut into windows by its count of evaluations, and each window gives one state. Most
 * give their most extreme one in some coordinate, since a branch that recording missed usually lies
 * beyond a threshold. */
#ifndef ERG_CHAIN_AUDIT_H
#define ERG_CHAIN_AUDIT_H

#include "base/archive.h"
#include "base/arena.h"

enum { ERG_AUDIT_CAPACITY = 16 };

typedef struct {
  size_t size;
  double *states; /* `count` that are ready, then the open window's candidate */
  size_t count;
  bool has_candidate;
  size_t turn; /* decides the open window's coordinate and direction */
  size_t evaluations;
  size_t window; /* in evaluations */
} erg_audit;

/* Chains with different numbers start at different coordinates. */
erg_audit *erg_audit_new(erg_arena *arena, size_t size, size_t chain_number);

/* Call after each step, while `count` is below the capacity. */
void erg_audit_watch(erg_audit *audit, const double *values, size_t evaluations);

/* Makes the candidate, if there is one, ready. */
void erg_audit_close(erg_audit *audit);

/* Forgets the states that are ready. */
void erg_audit_clear(erg_audit *audit);

void erg_audit_transfer(erg_audit *audit, erg_archive *archive);

#endif
