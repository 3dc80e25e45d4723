/* A move is one part of a chain's step: a kernel on some of the parameters, a scan over other
 * moves, or a user's function. All the moves of a chain share one position. */
#ifndef ERG_CHAIN_MOVE_H
#define ERG_CHAIN_MOVE_H

#include "adapt/adapter.h"
#include "target/unconstrained.h"

/* What some steps did. */
typedef struct {
  size_t decisions; /* steps of kernels that report an acceptance rate */
  double acceptance;
  size_t divergences;
  size_t invalid;
  size_t evaluations;
} erg_step_tally;

typedef struct {
  erg_target *density; /* nullptr if no move needs it */
  size_t size;
  double *values; /* constrained */
  double log_density;
  bool has_density;
  size_t version; /* goes up when `values` or the density change: older caches are stale */
  erg_stream stream;

  /* About the step in progress. */
  bool warming_up;
  bool keeping;
  erg_step_tally tally;
  erg_step_report report; /* of the last kernel */
  double *proposal;       /* where to note the values last proposed, or nullptr */
  erg_pulse *pulse;       /* through which a long step can be stopped */
} erg_position;

/* Says that the values or the density have changed. */
void erg_position_touch(erg_position *position);

/* Moves to `values`, whose log density is known. */
void erg_position_set(erg_position *position, const double *values, double log_density);

/* Brings `log_density` up to date, and says whether it is finite. */
bool erg_position_evaluate(erg_position *position);

/* Counts the step in `report`, which last evaluated the density at `proposal`. */
void erg_position_count(erg_position *position, const double *proposal);

typedef struct erg_move erg_move;
struct erg_move {
  /* Returns false if the position's density is not finite, as after a faulty move of a user's. */
  bool (*step)(erg_move *move, erg_position *position);
  void (*transfer)(erg_move *move, erg_archive *archive); /* nullptr if there is nothing to save */
  bool adapts;
};

/* A kernel on the given blocks. The adapter may be nullptr; it observes `warmup` steps. */
erg_move *erg_kernel_move(erg_arena *arena, erg_target *density, erg_blocks blocks,
                          erg_kernel *kernel, erg_adapter *adapter, size_t warmup);

/* Each part in order, or one part chosen at random. Keeps `parts`. */
erg_move *erg_scan_move(erg_arena *arena, erg_move **parts, size_t count, bool random);

#endif
