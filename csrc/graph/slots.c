#include "graph/slots.h"

uint32_t erg_new_slots(erg_slots *slots, size_t count) {
  slots->program->slot_count += count;
  return (uint32_t)(slots->program->slot_count - count);
}

uint32_t erg_slot_of(erg_slots *slots, erg_ref ref) {
  const erg_node *node = &slots->schedule->graph->nodes[ref];
  if (node->op != ERG_OP_CONSTANT) {
    erg_place place = slots->schedule->places[ref];
    return slots->first[place.batch] + place.lane;
  }
  if (!slots->constant[ref]) {
    erg_program *program = slots->program;
    program->constants = erg_reserve(slots->arena, program->constants, &slots->constant_capacity,
                                     program->constant_count + 1, sizeof(erg_term));
    slots->constant[ref] = erg_new_slots(slots, 1);
    program->constants[program->constant_count++] =
        (erg_term){slots->constant[ref], node->constant};
  }
  return slots->constant[ref];
}
