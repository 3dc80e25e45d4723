#include "chain/move.h"

typedef struct {
  erg_move move;
  erg_move **parts;
  size_t count;
  bool random;
} scan;

static bool step(erg_move *move, erg_position *position) {
  scan *self = (scan *)move;
  /* An adapter's schedule needs a known number of steps, so while one runs every part does. */
  if (self->random && !(move->adapts && position->warming_up)) {
    erg_move *part = self->parts[erg_stream_below(&position->stream, self->count)];
    return part->step(part, position);
  }
  for (size_t i = 0; i < self->count; i++)
    if (!self->parts[i]->step(self->parts[i], position))
      return false;
  return true;
}

static void transfer(erg_move *move, erg_archive *archive) {
  scan *self = (scan *)move;
  for (size_t i = 0; i < self->count; i++)
    if (self->parts[i]->transfer)
      self->parts[i]->transfer(self->parts[i], archive);
}

erg_move *erg_scan_move(erg_arena *arena, erg_move **parts, size_t count, bool random) {
  scan *self = ERG_NEW(arena, scan, 1);
  *self = (scan){{step, transfer, false}, parts, count, random};
  for (size_t i = 0; i < count; i++)
    self->move.adapts |= parts[i]->adapts;
  return &self->move;
}
