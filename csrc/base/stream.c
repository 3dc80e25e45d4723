#include "base/stream.h"

/* SplitMix64's step: a bijection that spreads each input bit over the output. */
static uint64_t mix(uint64_t bits) {
  bits += 0x9e3779b97f4a7c15U;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
  return bits ^ (bits >> 31);
}

erg_stream erg_stream_derive(uint64_t seed, const char *purpose, uint64_t number) {
  uint64_t label = 0;
  for (const char *letter = purpose; *letter; letter++)
    label = (label ^ (unsigned char)*letter) * 0x100000001b3U;

  /* Each step is invertible, so different inputs give different states. */
  erg_stream stream = {{seed, label, number, 0}};
  for (int i = 0; i < 8; i++)
    stream.word[i % 4] = mix(stream.word[i % 4] ^ stream.word[(i + 3) % 4]);
  return stream;
}

void erg_stream_uniforms(erg_stream *stream, size_t count, double *values) {
  for (size_t i = 0; i < count; i++)
    values[i] = erg_stream_uniform(stream);
}

uint64_t erg_stream_below(erg_stream *stream, uint64_t bound) {
  uint64_t biased_below = (0 - bound) % bound;
  uint64_t bits = erg_stream_bits(stream);
  while (bits < biased_below)
    bits = erg_stream_bits(stream);
  return bits % bound;
}
