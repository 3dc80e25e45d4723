/* Radix sort from the most significant end. Each level spreads the keys over the range that they
 * really span, so a large common offset costs nothing, and insertion sort finishes the small
 * buckets. A level uses up at least four of the 64 bits, which bounds the recursion. */
#include "base/sort.h"

#include <math.h>
#include <string.h>

enum { INSERTION_LIMIT = 24, MOST_BITS = 11 };

constexpr uint64_t SIGN_BIT = UINT64_C(1) << 63;

/* Keys with their original positions; `positions` is nullptr when nobody wants them. */
typedef struct {
  uint64_t *keys;
  uint32_t *positions;
} items;

/* An integer that orders as the double does. */
static uint64_t key_of(double value) {
  if (isnan(value))
    return UINT64_MAX;
  value += 0.0; /* turns -0 into 0 */
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

static double value_of(uint64_t key) {
  uint64_t bits = key & SIGN_BIT ? key ^ SIGN_BIT : ~key;
  double value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static items skip(items all, size_t count) {
  return (items){all.keys + count, all.positions ? all.positions + count : nullptr};
}

static inline void move_item(items to, size_t at, items from, size_t index) {
  to.keys[at] = from.keys[index];
  if (to.positions && from.positions)
    to.positions[at] = from.positions[index];
}

/* Quick when no key is far from its place. `to` may be `from`. */
static void insertion_sort(items to, items from, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t key = from.keys[i];
    uint32_t position = from.positions ? from.positions[i] : 0;
    size_t at = i;
    for (; at > 0 && to.keys[at - 1] > key; at--)
      move_item(to, at, to, at - 1);
    move_item(to, at, (items){&key, &position}, 0);
  }
}

static int bit_length(uint64_t bits) {
  return 64 - __builtin_clzll(bits);
}

/* Sorts `data`, which has more than INSERTION_LIMIT keys. */
static void radix_sort(items data, items spare, size_t count) {
  uint64_t least = UINT64_MAX, most = 0;
  for (size_t i = 0; i < count; i++) {
    least = data.keys[i] < least ? data.keys[i] : least;
    most = data.keys[i] > most ? data.keys[i] : most;
  }
  if (least == most)
    return;
  int bits = bit_length(count) < MOST_BITS ? bit_length(count) : MOST_BITS;
  int shift = bit_length(most - least) > bits ? bit_length(most - least) - bits : 0;
  size_t buckets = ((most - least) >> shift) + 1;

  uint32_t next[1 << MOST_BITS];
  memset(next, 0, buckets * sizeof *next);
  for (size_t i = 0; i < count; i++)
    next[(data.keys[i] - least) >> shift]++;
  for (uint32_t bucket = 0, start = 0; bucket < buckets; bucket++) {
    uint32_t size = next[bucket];
    next[bucket] = start;
    start += size;
  }
  for (size_t i = 0; i < count; i++)
    move_item(spare, next[(data.keys[i] - least) >> shift]++, data, i);

  for (size_t bucket = 0, start = 0; bucket < buckets; start = next[bucket++])
    if (next[bucket] - start > INSERTION_LIMIT)
      radix_sort(skip(spare, start), skip(data, start), next[bucket] - start);
  insertion_sort(data, spare, count);
}

static void sort_items(items data, items spare, size_t count) {
  if (count <= INSERTION_LIMIT)
    insertion_sort(data, data, count);
  else
    radix_sort(data, spare, count);
}

size_t erg_sort_scratch(size_t count) {
  return 2 * count + count / 2 + 1;
}

void erg_sort(double *values, size_t count, uint64_t *scratch) {
  for (size_t i = 0; i < count; i++)
    scratch[i] = key_of(values[i]);
  sort_items((items){scratch, nullptr}, (items){scratch + count, nullptr}, count);
  for (size_t i = 0; i < count; i++)
    values[i] = value_of(scratch[i]);
}

void erg_argsort(const double *values, uint32_t *order, size_t count, uint64_t *scratch) {
  for (size_t i = 0; i < count; i++) {
    scratch[i] = key_of(values[i]);
    order[i] = (uint32_t)i;
  }
  items spare = {scratch + count, (uint32_t *)(scratch + 2 * count)};
  sort_items((items){scratch, order}, spare, count);
}
