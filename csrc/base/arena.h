/* Memory that somebody else owns.
 *
 * The core never calls malloc or free. It takes blocks from an arena, whose owner reclaims them
 * all at once, so an error that unwinds through the core leaks nothing. */
#ifndef ERG_BASE_ARENA_H
#define ERG_BASE_ARENA_H

#include <stddef.h>

enum { ERG_ALIGNMENT = 64 };

typedef struct erg_arena erg_arena;
struct erg_arena {
  /* Returns a zeroed block aligned to ERG_ALIGNMENT. When memory runs out it does not return, so
   * worker threads must never call it. */
  void *(*allocate)(erg_arena *arena, size_t count, size_t size);
  /* Gives a block back early. nullptr is allowed. */
  void (*release)(erg_arena *arena, void *block);
};

#define ERG_NEW(arena, type, count) ((type *)(arena)->allocate((arena), (count), sizeof(type)))

/* Returns `block`, or a larger copy of it, with room for `needed` items; updates `capacity`. */
void *erg_reserve(erg_arena *arena, void *block, size_t *capacity, size_t needed, size_t size);

#endif
