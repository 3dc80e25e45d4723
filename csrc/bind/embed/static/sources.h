/* The Lua sources that are compiled into libergodic.a. bundle.lua writes their definition. */
#ifndef ERG_STATIC_SOURCES_H
#define ERG_STATIC_SOURCES_H

#include <stddef.h>

typedef struct {
  const char *module;
  const char *chunk_name;
  const unsigned char *text; /* a chunk whose one argument is its `require` */
  size_t size;
} erg_source;

/* Ends with a nullptr module. */
extern const erg_source erg_sources[];

#endif
