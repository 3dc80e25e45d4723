/* Writes scalar nodes as steps.
 *
 * In a recurrence each step waits for the one before to reach memory, so the fewer the better:
 * sums and products that are used once become part of the step that uses them. */
#ifndef ERG_GRAPH_SCALARS_H
#define ERG_GRAPH_SCALARS_H

#include "graph/slots.h"

typedef struct {
  erg_slots *slots;
  bool *absorbed; /* by node */
  size_t step_capacity, product_capacity;
} erg_step_writer;

/* Appends the batch's steps to the program's, and gives its nodes slots. */
void erg_write_steps(erg_step_writer *writer, uint32_t batch);

/* Appends a step that sums terms, and returns its slot. */
uint32_t erg_write_sum(erg_step_writer *writer, double constant, const erg_term *terms,
                       size_t count);

#endif
