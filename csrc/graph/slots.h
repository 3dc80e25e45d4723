/* Where each node's value lives in a program that is being written. */
#ifndef ERG_GRAPH_SLOTS_H
#define ERG_GRAPH_SLOTS_H

#include "graph/program.h"
#include "graph/schedule.h"

typedef struct {
  erg_program *program;
  erg_arena *arena; /* the program's */
  const erg_schedule *schedule;
  uint32_t *first;    /* by batch */
  uint32_t *constant; /* by node, or 0 */
  size_t constant_capacity;
} erg_slots;

/* Returns the first of them. */
uint32_t erg_new_slots(erg_slots *slots, size_t count);

/* A constant gets a slot when it first needs one. */
uint32_t erg_slot_of(erg_slots *slots, erg_ref ref);

#endif
