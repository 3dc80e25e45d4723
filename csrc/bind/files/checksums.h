/* Checksums that tell a damaged file from a whole one. */
#ifndef ERG_BIND_FILES_CHECKSUMS_H
#define ERG_BIND_FILES_CHECKSUMS_H

#include <stddef.h>
#include <stdint.h>

/* Fletcher's checksum: the sum of the bytes in the low 32 bits, and the sum of those sums in the
 * high. It can be carried on from any byte, and costs little beside printing the numbers. */
uint64_t erg_add_to_sum(uint64_t sum, const char *text, size_t length);

#endif
