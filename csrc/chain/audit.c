#include "chain/audit.h"

#include <stdint.h>
#include <string.h>

/* A closure can cost a few hundred times its recorded form, so windows soon grow long. */
enum { FIRST_WINDOW = 128, GROWTH = 32, LONGEST_WINDOW = 16384 };
enum { HIGHEST, LOWEST, LATEST, CHOICES };

erg_audit *erg_audit_new(erg_arena *arena, size_t size, size_t chain_number) {
  erg_audit *audit = ERG_NEW(arena, erg_audit, 1);
  *audit = (erg_audit){.size = size,
                       .states = ERG_NEW(arena, double, (ERG_AUDIT_CAPACITY + 1) * size),
                       .turn = 2 * chain_number,
                       .window = FIRST_WINDOW};
  return audit;
}

void erg_audit_watch(erg_audit *audit, const double *values, size_t evaluations) {
  double *candidate = audit->states + audit->count * audit->size;
  size_t choice = audit->turn % CHOICES;
  size_t i = audit->turn / CHOICES % audit->size;
  if (!audit->has_candidate || choice == LATEST ||
      (choice == HIGHEST ? values[i] > candidate[i] : values[i] < candidate[i]))
    memcpy(candidate, values, audit->size * sizeof *values);
  audit->has_candidate = true;
  audit->evaluations += evaluations;
  if (audit->evaluations < audit->window)
    return;
  erg_audit_close(audit);
  audit->window = audit->window < LONGEST_WINDOW / GROWTH ? GROWTH * audit->window : LONGEST_WINDOW;
}

void erg_audit_close(erg_audit *audit) {
  if (!audit->has_candidate)
    return;
  audit->has_candidate = false;
  audit->evaluations = 0;
  audit->count++;
  audit->turn++;
}

void erg_audit_clear(erg_audit *audit) {
  memmove(audit->states, audit->states + audit->count * audit->size,
          audit->size * sizeof *audit->states);
  audit->count = 0;
}

void erg_audit_transfer(erg_audit *audit, erg_archive *archive) {
  erg_archive_count(archive, &audit->count, ERG_AUDIT_CAPACITY);
  erg_archive_flag(archive, &audit->has_candidate);
  erg_archive_doubles(archive, audit->states, (audit->count + audit->has_candidate) * audit->size);
  erg_archive_count(archive, &audit->turn, SIZE_MAX);
  erg_archive_count(archive, &audit->evaluations, SIZE_MAX);
  erg_archive_count(archive, &audit->window, LONGEST_WINDOW);
}
