/* Recording a Lua density: it is called once with stand-ins for numbers, whose arithmetic builds a
 * graph. Whatever the graph cannot express makes the recorder give up, with a reason. */
#ifndef ERG_BIND_RECORD_RECORDER_H
#define ERG_BIND_RECORD_RECORDER_H

#include "bind/streams.h"
#include "graph/densities.h"
#include "graph/multivariate.h"
#include "graph/terms.h"

enum { ERG_MOST_KNOWN_FUNCTIONS = 48, ERG_POSITION_SIZE = LUA_IDSIZE + 16 };

/* The user values of a recorder. */
enum { ERG_RECORDER_BLOCKS = 1, ERG_RECORDER_REASON, ERG_RECORDER_HOLDERS, ERG_RECORDER_COROUTINE };

/* A trial bends the run, to learn where the other side of a comparison leads. */
typedef struct {
  size_t flipped_guard;     /* this comparison, counted from 1, gets the opposite answer */
  size_t most_instructions; /* a bent run may never end */
} erg_trial;

struct erg_recorder {
  erg_arena arena;
  lua_State *running;   /* the thread that is using the arena */
  lua_State *coroutine; /* the one that the density was started on */
  erg_context *context;
  uint64_t serial; /* tells this recording's stand-ins from older ones */
  erg_builder builder;
  erg_trial trial;

  /* The graph holds only where the comparisons come out as they did; there this sum is 0. */
  erg_term_list guards;
  size_t comparisons, roundings;          /* among the guards */
  erg_term_list branches;                 /* the conditions of mc.if_less */
  char guard_position[ERG_POSITION_SIZE]; /* "file:line: " of a guard in the middle of the run */
  struct {
    erg_ref density, guards, branches;
  } roots;

  size_t instructions, stand_ins;
  const void *last_holder;
  bool paused;  /* the coroutine yielded so that the host's hook can run */
  bool gave_up; /* set even if the density catches the error */

  /* The state of the call hook. */
  lua_CFunction known[ERG_MOST_KNOWN_FUNCTIONS];
  bool unclaimed;   /* a C function has been handed a stand-in and has not recorded it */
  int pending;      /* which result of the running math function to replace, or 0 */
  erg_value result; /* that replacement; in the end, the density */
  erg_streams streams;

  erg_running_sum sum; /* for the calls to reuse */
  const erg_family *family;
  const erg_formulas *formulas;
  erg_normal_factor normal; /* of the last mvnormal object */
};

/* The active recorder, readied for use from this thread, or nullptr. */
erg_recorder *erg_recorder_for(lua_State *L, erg_context *context);

/* The reason, in lua_pushfstring's format, completes "the density ...". */
[[noreturn]] void erg_give_up(lua_State *L, erg_recorder *recorder, const char *format, ...);

/* Gives up if the graph has outgrown its limit. */
void erg_check_size(lua_State *L, erg_recorder *recorder);

/* The outcome of a comparison, which becomes a guard. */
bool erg_compare(erg_recorder *recorder, erg_op op, erg_value a, erg_value b);

/* floor(a), under a guard. */
double erg_guarded_floor(erg_recorder *recorder, erg_value a);

/* Whether two values are equal, which becomes a guard. */
bool erg_guard_equal(erg_recorder *recorder, erg_value a, erg_value b);

/* Pushes a user value of the active recorder. */
void erg_push_recorder_field(lua_State *L, int field);

/* Calls the function at `function` with an array of stand-ins for the numbers at `point`; those
 * whose keys are in the set at `discrete` stay plain, under a guard. Pushes the recorder, and then
 * if it returns nullptr the reason, and whether that is an error of the density's own. */
erg_recorder *erg_record(lua_State *L, int function, int point, int discrete, erg_trial trial);

/* standin.c */
void erg_define_stand_ins(lua_State *L);
bool erg_is_stand_in(lua_State *L, int index);
/* Reads a number or a stand-in. A stand-in left over from another recording is just its number. */
bool erg_to_value(lua_State *L, int index, const erg_recorder *recorder, erg_value *value);
void erg_push_recorded(lua_State *L, erg_recorder *recorder, erg_value value);
int erg_stand_in_operator(lua_State *L);

/* a - b * floor(a / b), under a guard. */
erg_value erg_guarded_modulo(erg_recorder *recorder, erg_value a, erg_value b);

/* hook.c */
void erg_watch_calls(lua_State *L, erg_recorder *recorder);
const char *erg_function_name(lua_State *L, int level);
#define ERG_UNCLAIMED "passes a parameter to %s, which cannot be recorded"

/* instructions.c: for the count hook. Plain instructions need neither watching nor counting. */
bool erg_is_plain_instruction(const lua_Debug *frame);
void erg_watch_instruction(lua_State *L, lua_Debug *frame, erg_recorder *recorder);

/* leftovers.c: pops a table or function that may be left holding stand-ins. */
void erg_remember_holder(lua_State *L, erg_recorder *recorder);
void erg_clean_holders(lua_State *L, int holders);

#endif
