#include "chain/chain.h"

#include <math.h>
#include <string.h>

void erg_chain_init(erg_chain *chain, erg_arena *arena, erg_target *density, size_t size) {
  double *memory = ERG_NEW(arena, double, 2 * size);
  chain->position =
      (erg_position){.density = density, .size = size, .values = memory, .version = 1};
  chain->committed.values = memory + size;
}

void erg_chain_commit(erg_chain *chain) {
  const erg_position *position = &chain->position;
  erg_position *committed = &chain->committed;
  if (committed->version != position->version)
    memcpy(committed->values, position->values, position->size * sizeof *position->values);
  committed->version = position->version;
  committed->log_density = position->log_density;
  committed->has_density = position->has_density;
  committed->stream = position->stream;
}

void erg_chain_recover(erg_chain *chain) {
  erg_position *position = &chain->position;
  const erg_position *committed = &chain->committed;
  if (committed->version != position->version) {
    erg_position_set(position, committed->values, committed->log_density);
    position->has_density = committed->has_density;
  }
  position->stream = committed->stream;
  chain->failed = false;
  erg_chain_commit(chain);
}

static void keep_draw(erg_chain *chain) {
  const erg_position *position = &chain->position;
  const erg_step_report *report = &position->report;
  const erg_step_tally *tally = &position->tally;
  const double sampler[ERG_NUTS_COLUMNS] = {
      position->density ? position->log_density : NAN,
      tally->decisions > 0 ? tally->acceptance / (double)tally->decisions : NAN,
      report->step_size,
      report->tree_depth,
      report->evaluations,
      report->divergent,
      report->energy};
  double *row = erg_draws_append(chain->draws);
  memcpy(row, sampler, chain->sampler_columns * sizeof *row);
  memcpy(row + chain->sampler_columns, position->values, position->size * sizeof *row);
  for (size_t i = chain->sampler_columns + position->size; i < chain->draws->columns; i++)
    row[i] = NAN; /* derived values come later, unless their function fails */
}

static void keep_proposal(erg_chain *chain) {
  const erg_position *position = &chain->position;
  size_t size = position->size;
  double *row = erg_draws_append(chain->proposals);
  row[0] = position->version != chain->committed.version;
  memcpy(row + 1, chain->committed.values, size * sizeof *row);
  memcpy(row + 1 + size, position->proposal, size * sizeof *row);
}

static void add_tally(erg_step_tally *total, const erg_step_tally *more) {
  total->decisions += more->decisions;
  total->acceptance += more->acceptance;
  total->divergences += more->divergences;
  total->invalid += more->invalid;
  total->evaluations += more->evaluations;
}

static bool step(erg_chain *chain) {
  erg_position *position = &chain->position;
  position->warming_up = chain->steps < chain->warmup;
  position->keeping = chain->draws && !position->warming_up &&
                      (chain->steps + 1 - chain->warmup) % chain->thin == 0;
  position->tally = (erg_step_tally){};
  if (!chain->move->step(chain->move, position))
    return false;
  if (position->keeping && position->density && !erg_position_evaluate(position))
    return false;

  if (position->keeping)
    keep_draw(chain);
  if (position->keeping && chain->proposals)
    keep_proposal(chain);
  if (!position->warming_up)
    add_tally(&chain->tally, &position->tally);
  if (chain->audit)
    erg_audit_watch(chain->audit, position->values, position->tally.evaluations);
  chain->steps++;
  /* Warm-up has the wildest states, which would otherwise crowd the kept draws out. */
  if (chain->audit && chain->steps == chain->warmup)
    chain->audit->has_candidate = false;
  erg_chain_commit(chain);
  if (chain->on_commit)
    chain->on_commit(chain);
  return true;
}

bool erg_chain_advance(erg_chain *chain, size_t until) {
  while (chain->steps < until) {
    if (chain->audit && chain->audit->count >= ERG_AUDIT_CAPACITY - 1)
      return false;
    if (chain->draws && chain->steps >= chain->warmup && chain->draws->rows >= chain->most_rows)
      return false;
    chain->failed = !step(chain);
    if (chain->failed)
      return false;
  }
  return true;
}

void erg_chain_transfer(erg_chain *chain, erg_archive *archive) {
  erg_position *position = &chain->position;
  erg_archive_doubles(archive, position->values, position->size);
  erg_archive_doubles(archive, &position->log_density, 1);
  erg_archive_flag(archive, &position->has_density);
  erg_archive_count(archive, &position->version, SIZE_MAX / 2);
  erg_archive_bytes(archive, &position->stream, sizeof position->stream);
  erg_archive_count(archive, &chain->steps, SIZE_MAX / 2);
  erg_archive_bytes(archive, &chain->tally, sizeof chain->tally);
  if (chain->move->transfer)
    chain->move->transfer(chain->move, archive);
  memcpy(chain->committed.values, position->values, position->size * sizeof *position->values);
  erg_chain_commit(chain);
}
