/* Runs scalar steps: whatever did not fit a vector. */
#ifndef ERG_GRAPH_RUN_STEPS_H
#define ERG_GRAPH_RUN_STEPS_H

#include "graph/program.h"

void erg_steps_forward(const erg_machine *machine, const erg_instruction *instruction);
void erg_steps_backward(const erg_machine *machine, const erg_instruction *instruction);

#endif
