/* Recording a Lua density: it is called once with stand-ins for numbers, whose arithmetic builds a
 * graph. Whatever the graph cannot express makes the recorder give up, with a reason. */
#ifndef ERG_BIND_RECORD_RECORDER_H
#define ERG_BIND_RECORD_RECORDER_H

#include "bind/streams.h"
#include "graph/densities.h"
#include "graph/multivariate.h"
#include "graph/terms.h"

enum { ERG_MOST_KNOWN_FUNCTIONS = 48, ERG_POSITION_SIZE = LUA_IDSIZE + 16 };

/* A trial bends the run to learn what an ordinary recording cannot see. */
typedef struct {
  /* 1 or 2: min, max and if_less return a constant operand whatever the others are. */
  int clamps;
  bool hide_constants;  /* constants come back as stand-ins, which `==` cannot see through */
  size_t flipped_guard; /* this comparison, counted from 1, gets the opposite answer */
  size_t most_ticks;    /* a bent run may never end */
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
  size_t comparisons;     /* the guards that came from the density's own comparisons */
  erg_term_list branches; /* the conditions of mc.if_less */
  int clamp_trials;       /* how many kinds of clamp trial would be useful */
  /* "file:line: " of a guard in the middle of the run, and of the first clamp. */
  char comparison_position[ERG_POSITION_SIZE], choice_position[ERG_POSITION_SIZE];
  struct {
    erg_ref density, guards, branches;
  } roots;

  size_t ticks, stand_ins;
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

/* The active recorder, readied for use from this thread, or NULL. */
erg_recorder *erg_recorder_for(lua_State *L, erg_context *context);

/* The reason, in lua_pushfstring's format, completes "the density ...". */
_Noreturn void erg_give_up(lua_State *L, erg_recorder *recorder, const char *format, ...);

/* Gives up if the graph has outgrown its limit. */
void erg_check_size(lua_State *L, erg_recorder *recorder);

/* The outcome of a comparison, which becomes a guard. */
bool erg_compare(erg_recorder *recorder, erg_op op, erg_value a, erg_value b);

/* floor(a), under a guard. */
double erg_guarded_floor(erg_recorder *recorder, erg_value a);

/* Takes note of a choice between x and y by min, max or if_less, whose result is `chosen`, and
 * returns that or what a trial wants instead. */
erg_value erg_note_choice(erg_recorder *recorder, erg_value chosen, erg_value x, erg_value y);

/* Calls the function at `function` with an array of stand-ins for the numbers at `point`; those
 * whose keys are in the set at `discrete` stay plain, under a guard. Pushes the recorder, and then
 * the reason if it returns NULL. */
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

#endif
