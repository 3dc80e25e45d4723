#include "graph/run/widths.h"

erg_machine erg_machine_for(const erg_program *program, [[maybe_unused]] int most_lanes,
                            erg_arena *arena) {
  size_t slots = program->slot_count + program->local_slots;
  erg_machine machine = {.run = erg_run_two_lanes, .program = program};
  machine.values = ERG_NEW(arena, double, 3 * slots);
  machine.adjoints = machine.values + slots;
  machine.kept = machine.adjoints + slots;
  /* Padding lanes read slots that nothing writes; 1 is an easy argument for every operation. */
  for (size_t slot = 0; slot < slots; slot++)
    machine.values[slot] = 1;
  for (size_t i = 0; i < program->constant_count; i++)
    machine.values[program->constants[i].node] = program->constants[i].weight;

#if ERG_DISPATCH
  if (most_lanes >= 4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    machine.run = erg_run_avx2;
  if (most_lanes >= 8 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    machine.run = erg_run_avx512;
#endif
  return machine;
}
