#include "bind/dist/broadcast.h"

#include <string.h>

#include "base/linalg.h"
#include "dist/sweep.h"

enum { MAX_ARGUMENTS = ERG_MAX_PARAMETERS + 1 };
static_assert((int)ERG_BLOCK <= (int)ERG_SWEEP_BLOCK, "a block must fit a sweep");

/* Numbers and arrays of one length, read a block at a time. The parameters come last. */
typedef struct {
  int count;
  int first_parameter;
  const char *names[MAX_ARGUMENTS];
  bool is_array[MAX_ARGUMENTS];
  bool law_varies;
  lua_Integer length; /* -1 if all are numbers */
  double values[MAX_ARGUMENTS][ERG_BLOCK];
} arguments;

static void inspect(lua_State *L, const erg_call *call, arguments *given) {
  const erg_family *family = call->subject;
  given->first_parameter = call->operation != ERG_DRAW;
  given->count = given->first_parameter + family->count;
  given->names[0] = erg_is_inverse(call->operation) ? "the probability" : "x";
  given->law_varies = false;
  given->length = -1;
  memset(given->is_array, 0, sizeof given->is_array);
  given->values[0][0] = 0;
  for (int i = 0; i < given->count; i++) {
    if (i >= given->first_parameter)
      given->names[i] = family->parameters[i - given->first_parameter].name;
    given->is_array[i] = lua_istable(L, i + 1);
    if (!given->is_array[i]) {
      if (lua_type(L, i + 1) != LUA_TNUMBER)
        erg_misuse(L, "%s must be a number or an array of numbers, got %s", given->names[i],
                   luaL_typename(L, i + 1));
      given->values[i][0] = lua_tonumber(L, i + 1);
      continue;
    }
    lua_Integer length = (lua_Integer)erg_array_length(L, i + 1, given->names[i]);
    if (given->length >= 0 && length != given->length)
      erg_misuse(L,
                 "arrays must have the same length, but %s has %I items and the one before has %I",
                 given->names[i], length, given->length);
    given->length = length;
    given->law_varies = given->law_varies || i >= given->first_parameter;
  }
}

/* Sets the law's parameters for item `item` of the arrays, and reports any fault in them. */
static inline bool set_law(lua_State *L, const arguments *given, size_t item, erg_law *law) {
  const erg_family *family = law->family;
  for (int i = given->first_parameter; i < given->count; i++)
    law->p[i - given->first_parameter] =
        given->values[i][given->is_array[i] ? item % ERG_BLOCK : 0];
  int fault = erg_law_fault(law);
  if (fault == ERG_ENDS_CROSSED) {
    erg_invalid(L, "lo must be %s hi, got %f and %f", family->discrete ? "at most" : "below",
                law->p[family->count - 2], law->p[family->count - 1]);
  } else if (fault != ERG_NO_FAULT) {
    size_t position = given->is_array[given->first_parameter + fault] ? item + 1 : 0;
    erg_outside(L, family->parameters[fault].name, position, family->parameters[fault].domain,
                law->p[fault]);
  }
  return fault == ERG_NO_FAULT;
}

/* The slow way, which reports what is invalid. */
static double apply_to_item(lua_State *L, const erg_call *call, const arguments *given,
                            size_t item) {
  erg_law law = {.family = call->subject};
  if (!set_law(L, given, item, &law))
    return NAN;
  erg_law_prepare(&law);
  return erg_apply_operation(L, call, &law,
                             given->values[0][given->is_array[0] ? item % ERG_BLOCK : 0]);
}

/* Makes a block of each argument that is a number. */
static void repeat_numbers(arguments *given, size_t count) {
  for (int i = 0; i < given->count; i++)
    for (size_t item = 1; !given->is_array[i] && item < count; item++)
      given->values[i][item] = given->values[i][0];
}

/* Returns false if the one law of all items was reported as invalid. */
static bool start_sweep(lua_State *L, const erg_call *call, arguments *given, size_t length,
                        erg_sweep *sweep) {
  sweep->operation = call->operation;
  sweep->stream = &call->context->stream;
  sweep->law_varies = given->law_varies;
  erg_law_start(&sweep->law, call->subject);
  for (int k = 0; k < ERG_MAX_PARAMETERS; k++) {
    int argument = k < sweep->law.family->count ? given->first_parameter + k : 0;
    sweep->columns[k] = given->values[argument];
    sweep->varies[k] = given->is_array[argument];
  }
  if (given->law_varies || call->operation == ERG_DRAW)
    repeat_numbers(given, erg_block_size(0, length));
  if (!given->law_varies && !set_law(L, given, 0, &sweep->law))
    return false;
  bool interpolates = erg_sweep_wants_curve(sweep, length);
  sweep->curve = interpolates ? lua_newuserdatauv(L, sizeof *sweep->curve, 0) : nullptr;
  erg_sweep_start(sweep, length);
  return true;
}

/* Works through `length` items. The result is their sum for logpdf, else an array. */
static int broadcast(lua_State *L, const erg_call *call, arguments *given, size_t length) {
  erg_sweep sweep;
  bool valid = start_sweep(L, call, given, length, &sweep);
  bool summed = call->operation == ERG_LOGPDF;
  double total = valid ? 0 : NAN;
  if (!summed)
    lua_createtable(L, (int)length, 0);
  for (size_t start = 0; start < length; start += ERG_BLOCK) {
    size_t count = erg_block_size(start, length);
    for (int i = 0; i < given->count; i++)
      if (given->is_array[i])
        erg_read_range(L, i + 1, given->names[i], start, count, given->values[i]);
    double results[ERG_BLOCK];
    if (!valid || !erg_sweep_block(&sweep, count, given->values[0], results))
      for (size_t i = 0; i < count; i++)
        results[i] = apply_to_item(L, call, given, start + i);
    if (summed)
      total += erg_sum(count, results);
    else
      erg_set_numbers(L, start, count, results, erg_gives_integers(call));
    erg_poll_sometimes(L, start / ERG_BLOCK, call->operation >= ERG_CDF ? count * 8 : count);
  }
  if (summed)
    lua_pushnumber(L, total);
  return 1;
}

int erg_general_call(lua_State *L, const erg_call *call) {
  const erg_family *family = call->subject;
  lua_Integer count = -1;
  if (call->operation == ERG_DRAW)
    count = erg_draw_count(L, family->count + 1);
  else
    erg_refuse_extra_arguments(L, family->count + 1);
  arguments given;
  inspect(L, call, &given);
  if (count >= 0 && given.length >= 0 && count != given.length)
    erg_misuse(L, "n is %I, but the parameters have %I items", count, given.length);
  if (count >= 0 || given.length >= 0)
    return broadcast(L, call, &given, (size_t)(count >= 0 ? count : given.length));
  erg_push_value(L, apply_to_item(L, call, &given, 0), erg_gives_integers(call));
  return 1;
}
