#include "base/archive.h"

#include <stdint.h>
#include <string.h>

void erg_archive_bytes(erg_archive *archive, void *field, size_t size) {
  if (archive->mode != ERG_ARCHIVE_MEASURE && size > archive->size - archive->position)
    archive->damaged = true;
  if (archive->damaged || size == 0)
    return;
  if (archive->mode == ERG_ARCHIVE_WRITE)
    memcpy(archive->bytes + archive->position, field, size);
  else if (archive->mode == ERG_ARCHIVE_READ)
    memcpy(field, archive->bytes + archive->position, size);
  archive->position += size;
}

void erg_archive_doubles(erg_archive *archive, double *values, size_t count) {
  erg_archive_bytes(archive, values, count * sizeof *values);
}

void erg_archive_count(erg_archive *archive, size_t *count, size_t most) {
  uint64_t wide = *count;
  erg_archive_bytes(archive, &wide, sizeof wide);
  if (wide > most)
    archive->damaged = true;
  else
    *count = (size_t)wide;
}

void erg_archive_flag(erg_archive *archive, bool *flag) {
  size_t count = *flag;
  erg_archive_count(archive, &count, 1);
  *flag = count == 1;
}
