/* Saving and restoring state. An object lists its fields once, in a `transfer` function, and the
 * archive's mode decides whether they are measured, written or read. */
#ifndef ERG_BASE_ARCHIVE_H
#define ERG_BASE_ARCHIVE_H

#include <stddef.h>

typedef struct {
  enum { ERG_ARCHIVE_MEASURE, ERG_ARCHIVE_WRITE, ERG_ARCHIVE_READ } mode;
  unsigned char *bytes;
  size_t size;
  size_t position;
  bool damaged; /* a read ran past the end or met an impossible value; later reads do nothing */
} erg_archive;

void erg_archive_bytes(erg_archive *archive, void *field, size_t size);
void erg_archive_doubles(erg_archive *archive, double *values, size_t count);
/* A count that is read is never above `most`, so it is safe as an index. */
void erg_archive_count(erg_archive *archive, size_t *count, size_t most);
void erg_archive_flag(erg_archive *archive, bool *flag);

#endif
