#include "base/arena.h"

#include <string.h>

enum { SMALLEST_CAPACITY = 16 };

void *erg_reserve(erg_arena *arena, void *block, size_t *capacity, size_t needed, size_t size) {
  if (needed <= *capacity)
    return block;
  size_t larger = *capacity < SMALLEST_CAPACITY ? SMALLEST_CAPACITY : 2 * *capacity;
  if (larger < needed)
    larger = needed;
  void *copy = arena->allocate(arena, larger, size);
  if (block)
    memcpy(copy, block, *capacity * size);
  arena->release(arena, block);
  *capacity = larger;
  return copy;
}
