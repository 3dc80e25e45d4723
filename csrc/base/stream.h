/* Random streams: xoshiro256++ (Blackman and Vigna 2021), seeded by hashing. */
#ifndef ERG_BASE_STREAM_H
#define ERG_BASE_STREAM_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t word[4];
} erg_stream;

/* The stream depends on these three values alone, so any chain or replicate can be replayed. */
erg_stream erg_stream_derive(uint64_t seed, const char *purpose, uint64_t number);

static inline uint64_t erg_rotate_left(uint64_t bits, int by) {
  return (bits << by) | (bits >> (64 - by));
}

static inline uint64_t erg_stream_bits(erg_stream *stream) {
  uint64_t *word = stream->word;
  uint64_t result = erg_rotate_left(word[0] + word[3], 23) + word[0];
  uint64_t shifted = word[1] << 17;
  word[2] ^= word[0];
  word[3] ^= word[1];
  word[1] ^= word[2];
  word[0] ^= word[3];
  word[2] ^= shifted;
  word[3] = erg_rotate_left(word[3], 45);
  return result;
}

/* Uniform on (0, 1), never at either end. */
static inline double erg_stream_uniform(erg_stream *stream) {
  return ((double)(erg_stream_bits(stream) >> 12) + 0.5) * 0x1p-52;
}

void erg_stream_uniforms(erg_stream *stream, size_t count, double *values);

/* Uniform on 0 .. bound - 1, without bias. `bound` is at least 1. */
uint64_t erg_stream_below(erg_stream *stream, uint64_t bound);

static inline double erg_stream_exponential(erg_stream *stream) {
  return -log(erg_stream_uniform(stream));
}

double erg_stream_normal(erg_stream *stream);
void erg_stream_normals(erg_stream *stream, size_t count, double *values);

#endif
