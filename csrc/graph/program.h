/* A compiled graph: flat instructions over numbered slots. Each slot has a value, an adjoint (the
 * result's derivative in it) and a kept by-product. A program is read-only, so threads share it.
 *
 * Vectors are padded to ERG_PADDING lanes. A padding lane computes rubbish, but its adjoint is
 * zero, and a zero adjoint contributes zero whatever the slope. */
#ifndef ERG_GRAPH_PROGRAM_H
#define ERG_GRAPH_PROGRAM_H

#include "base/poller.h"
#include "graph/graph.h"

enum { ERG_PADDING = 8, ERG_NORM_BLOCK = 4 };

static inline size_t erg_padded_slots(size_t count) {
  return (count + ERG_PADDING - 1) / ERG_PADDING * ERG_PADDING;
}

typedef struct {
  enum {
    ERG_UNIFORM, /* `number` in every lane */
    ERG_DATA,    /* `data`, an entry a lane */
    ERG_SHARED,  /* one slot in every lane */
    ERG_SLICE,   /* slots from `slot` on */
    ERG_LOCAL    /* likewise, but in scratch slots that each tile of a loop uses afresh */
  } kind;
  uint32_t slot;
  union {
    double number;
    const double *data;
  };
} erg_operand;

typedef struct {
  uint32_t a, b; /* slots */
  double weight;
} erg_product;

/* out = op(operands). With `has_sum` the first operand is computed first, as the constant plus
 * `singles` terms weight * a and then `pairs` terms weight * a * b. A linear step stops there. */
typedef struct {
  uint8_t op;
  uint8_t varying; /* bit i: operand i is no constant */
  bool has_sum;
  uint32_t out, operand[3];
  uint32_t first, singles, pairs; /* among the program's products */
  double constant;
} erg_step;

/* A norm's matrix, padded, with the columns that each block of rows really uses. */
typedef struct {
  const double *entries;
  size_t blocks, stride;
  const uint32_t *begin, *end;
} erg_dense;

typedef struct {
  enum {
    ERG_DO_STEPS,
    ERG_DO_MAP,      /* out = op(operands) */
    ERG_DO_LINEAR,   /* out = operands[0] + operands[1] * operands[2] + operands[3] * ... */
    ERG_DO_GATHER,   /* out = the values of `slots` */
    ERG_DO_SCAN,     /* a multiply-add whose second operand is its own previous lane */
    ERG_DO_NORM,     /* out = |matrix * operands[0]|^2 */
    ERG_DO_GAUSSIAN, /* of operands[0] */
    ERG_DO_TOTAL     /* result += operands[0] . operands[1] */
  } code;
  erg_op op;
  size_t count; /* lanes or steps */
  erg_operand out;
  const erg_operand *operands;
  size_t operand_count;
  union {
    size_t first_step;
    struct {
      const uint32_t *slots;
      bool in_runs; /* neighbours mostly name the same slot */
    };
    uint32_t initial; /* the slot that a scan starts from */
    const erg_dense *matrix;
    struct {
      uint32_t dim, work; /* a Gaussian's; its work is in slots */
    };
  };
} erg_instruction;

/* Instructions whose outputs feed only each other and the result. Their adjoints are known at
 * once, so they run forwards and backwards a tile at a time, within the first-level cache. */
typedef struct {
  size_t first, end; /* instructions */
  size_t lanes, tile;
  size_t local_slots;
} erg_loop;

typedef struct {
  size_t dim; /* the inputs are the first slots */
  size_t slot_count, local_slots;
  erg_instruction *instructions;
  size_t main_count; /* the loops' instructions come after these */
  erg_loop *loops;
  size_t loop_count;
  erg_step *steps;
  size_t step_count;
  erg_product *products;
  size_t product_count;
  erg_term *constants; /* slots to fill once, with these weights */
  size_t constant_count;
  uint32_t result; /* the slot with the part of the result that no loop adds */
} erg_program;

/* Compiles what `root` computes. The program lives in `arena`; `scratch` can go afterwards.
 * Returns false if the graph is too large. */
bool erg_compile(erg_program *program, const erg_graph *graph, erg_ref root, erg_arena *arena,
                 erg_arena *scratch, erg_poller poller);

typedef struct erg_machine erg_machine;

/* The memory in which one thread runs a program. */
struct erg_machine {
  /* Returns the result at x, and fills `gradient` unless that is nullptr. */
  double (*run)(const erg_machine *machine, const double *x, double *gradient);
  const erg_program *program;
  double *values, *adjoints, *kept;
};

/* Uses the widest vectors that the processor has, up to `most_lanes`. */
erg_machine erg_machine_for(const erg_program *program, int most_lanes, erg_arena *arena);

#endif
