/* What the bindings of distributions share: their names, their errors and their arrays. */
#ifndef ERG_BIND_DIST_CALL_H
#define ERG_BIND_DIST_CALL_H

#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/record/calls.h"
#include "dist/family.h"

/* The longest array that one call takes or makes. */
constexpr int ERG_MAX_LENGTH = 100'000'000;

/* The most rows of a covariance or scale matrix. */
constexpr int ERG_MAX_DIMENSION = 5000;

/* The second upvalue of each function; one C function serves many public ones. */
typedef struct {
  erg_context *context;
  const char *owner; /* "normal" in mc.normal.draw; nullptr in mc.sum */
  const char *name;
  const void *subject; /* whatever the function needs, such as its family */
  erg_operation operation;
} erg_call;

static inline const erg_call *erg_call_of(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(2));
}

/* True if the recorder has pushed the call's result. */
static inline bool erg_was_recorded(lua_State *L, const erg_call *call) {
  return call->context->recorder && erg_record_call(L, call->owner, call->name);
}

/* Sets the field `call.name` of the table on top of the stack. */
void erg_set_call(lua_State *L, erg_call call, lua_CFunction function);

/* Sets a table of `draw`, and of `evaluate` as each operation up to `last`, as the field `owner`.
 */
void erg_set_family(lua_State *L, const char *owner, const void *subject, lua_CFunction draw,
                    lua_CFunction evaluate, erg_operation last);

/* Raises a message, in lua_pushfstring's format, after the name of the running function. */
[[noreturn]] void erg_misuse(lua_State *L, const char *format, ...);

/* The same for an invalid parameter, except that during a proposal it takes note and returns. */
void erg_invalid(lua_State *L, const char *format, ...);

/* Reports that `name`, or name[position] unless position is 0, is outside its domain. */
void erg_outside(lua_State *L, const char *name, size_t position, const erg_domain *domain,
                 double value);

/* Whether every value is in the domain. If not, it reports the first as invalid. */
bool erg_all_inside(lua_State *L, const char *name, size_t count, const double *values,
                    const erg_domain *domain);

void erg_refuse_extra_arguments(lua_State *L, int most);
double erg_number_argument(lua_State *L, int index, const char *name);

/* The `n` of a draw, which is the last argument; -1 if it is absent. */
lua_Integer erg_draw_count(lua_State *L, int index);

/* The length of the array at `index`. Refuses a table whose length would hide some of it. */
size_t erg_array_length(lua_State *L, int index, const char *name);

/* Reads the items after the first `skip`. `index` is absolute. */
void erg_read_range(lua_State *L, int index, const char *name, size_t skip, size_t count,
                    double *values);

/* Reads the block from item `start` of an array of `length`, polls at times, and returns its size.
 */
size_t erg_read_block(lua_State *L, int index, const char *name, size_t start, size_t length,
                      double *block);

void erg_check_length(lua_State *L, int index, const char *name, size_t count);

/* Reads an array that must have exactly `count` items. */
void erg_read_exactly(lua_State *L, int index, const char *name, size_t count, double *values);

/* Reads row `row`, from 1, of an array of rows. */
void erg_read_row(lua_State *L, int index, const char *name, size_t row, size_t count,
                  double *values);

/* Reads `count` weights and normalises them. Returns false if they were reported as invalid. */
bool erg_read_weights(lua_State *L, int index, const char *name, size_t count, double *weights);

/* Room for numbers, on the C stack when they are few. */
typedef struct {
  double local[ERG_BLOCK];
} erg_scratch;

/* Pushes a userdata if the numbers do not fit in `scratch`. They are not initialised. */
double *erg_room(lua_State *L, erg_scratch *scratch, size_t count);

/* Polls once per few thousand numbers, for item `index` of a loop over items of `size` numbers. */
static inline void erg_poll_sometimes(lua_State *L, size_t index, size_t size) {
  if (size >= 4096 || (index + 1) * size % 4096 < size)
    erg_poll(L);
}

/* Pushes an array of the law's quantiles at `count` uniform draws. */
static inline void erg_push_inverted(lua_State *L, size_t count,
                                     double (*quantile)(const void *law, double probability),
                                     const void *law, bool whole) {
  erg_stream *stream = &erg_context_of(L)->stream;
  lua_createtable(L, (int)count, 0);
  for (size_t start = 0; start < count; start += ERG_BLOCK) {
    double draws[ERG_BLOCK];
    size_t size = erg_block_size(start, count);
    for (size_t i = 0; i < size; i++)
      draws[i] = quantile(law, erg_stream_uniform(stream));
    erg_set_numbers(L, start, size, draws, whole);
    erg_poll_sometimes(L, start / ERG_BLOCK, size);
  }
}

/* Each adds its public functions to the table on top of the stack. */
void erg_open_scalar_families(lua_State *L);
void erg_open_categorical(lua_State *L);
void erg_open_simplex_families(lua_State *L);
void erg_open_gaussian_families(lua_State *L);
void erg_open_helpers(lua_State *L);

/* Adds what ergodic.montecarlo needs to ergodic.core. */
void erg_open_monte_carlo(lua_State *L);

#endif
