/* The features of a sampler test, and the published tests on them. */
#include "bind/expect/features.h"
#include <string.h>

#include "base/sort.h"
#include "bind/arrays.h"
#include "bind/context.h"
#include "bind/expect/parts.h"
#include "bind/fields.h"
#include "bind/memory.h"
#include "stats/ks_two.h"
#include "stats/mixing.h"
#include "stats/rank_test.h"

enum { MOST_COLUMNS = 4096, ROWS_PER_POLL = 1024 };

erg_feature_block erg_check_feature_block(lua_State *L, int index, const erg_features *features,
                                          erg_arena *arena) {
  size_t bytes = 0, row_bytes = features->columns * sizeof(double);
  const char *text = luaL_checklstring(L, index, &bytes);
  lua_getfield(L, index + 1, "gaps");
  erg_feature_block block = {.visited = lua_rawlen(L, -1),
                             .references = erg_size_field(L, index + 1, "references", 100)};
  lua_pop(L, 1);
  size_t rows = bytes / row_bytes, rows_each = 1 + block.visited + block.references;
  block.replicates = rows / rows_each;
  block.stride = rows_each * features->count;
  block.values = ERG_NEW(arena, double, (rows * features->count));
  block.bins = ERG_NEW(arena, uint8_t, (rows * features->count));
  double *row = ERG_NEW(arena, double, features->columns);
  for (size_t i = 0; i < rows; i++) {
    if ((i + 1) % ROWS_PER_POLL == 0)
      erg_poll(L);
    memcpy(row, text + i * row_bytes, row_bytes);
    erg_features_of(features, row, block.values + i * features->count,
                    block.bins + i * features->count);
  }
  return block;
}

/* features(pilot_block, { plain, columns, residuals, products }) */
static int new_features(lua_State *L) {
  size_t bytes = 0;
  const char *text = luaL_checklstring(L, 1, &bytes);
  erg_pilot pilot = {.columns = erg_size_field(L, 2, "columns", MOST_COLUMNS),
                     .with_residuals = erg_flag_field(L, 2, "residuals"),
                     .with_products = erg_flag_field(L, 2, "products")};
  pilot.plain = erg_size_field(L, 2, "plain", pilot.columns);
  luaL_argcheck(L, pilot.plain > 0, 2, "no statistics");
  pilot.count = bytes / sizeof(double) / pilot.columns;
  erg_features *features = lua_newuserdatauv(L, sizeof *features, 1);
  erg_lua_arena memory = erg_push_arena(L);
  double *rows = memcpy(ERG_NEW(&memory.arena, char, bytes), text, bytes);
  pilot.rows = rows;
  *features = erg_features_fit(&pilot, &memory.arena);
  memory.arena.release(&memory.arena, rows);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, ERG_FEATURES);
  return 1;
}

static void append_column(lua_State *L, size_t column) {
  lua_pushinteger(L, (lua_Integer)column + 1);
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

/* features:derived() returns, for each residual and then each product, an array of its columns,
 * and the number of residuals. A residual's own column comes first. */
static int derived(lua_State *L) {
  const erg_features *features = luaL_checkudata(L, 1, ERG_FEATURES);
  lua_newtable(L);
  for (size_t i = 0; i < features->count - features->plain; i++) {
    lua_newtable(L);
    if (i < features->residual_count) {
      append_column(L, features->residuals[i].column);
      for (size_t k = 0; k < features->residuals[i].count; k++)
        append_column(L, features->residuals[i].predictor[k]);
    } else {
      append_column(L, features->products[i - features->residual_count].first);
      append_column(L, features->products[i - features->residual_count].second);
    }
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_pushinteger(L, (lua_Integer)features->residual_count);
  return 2;
}

typedef void block_summary(lua_State *L, const erg_feature_block *block, size_t count,
                           double *results, erg_arena *arena);

/* For methods of the form features:method(block, plan), which return a number per feature. */
static int summarise_block(lua_State *L, block_summary *summary) {
  const erg_features *features = luaL_checkudata(L, 1, ERG_FEATURES);
  erg_lua_arena memory = erg_push_arena(L);
  erg_feature_block block = erg_check_feature_block(L, 2, features, &memory.arena);
  luaL_argcheck(L, block.replicates > 0, 2, "empty block");
  double *results = ERG_NEW(&memory.arena, double, features->count);
  summary(L, &block, features->count, results, &memory.arena);
  erg_push_numbers(L, results, features->count);
  return 1;
}

static void first_row(lua_State *, const erg_feature_block *block, size_t count, double *results,
                      erg_arena *) {
  memcpy(results, block->values, count * sizeof *results);
}

/* Compares each replicate's last visited state with its first reference. */
static void ks_p_values(lua_State *L, const erg_feature_block *block, size_t count, double *results,
                        erg_arena *arena) {
  luaL_argcheck(L, block->references > 0, 3, "no references");
  size_t n = block->replicates;
  double *samples = ERG_NEW(arena, double, 2 * n);
  uint64_t *scratch = ERG_NEW(arena, uint64_t, erg_sort_scratch(n));
  for (size_t feature = 0; feature < count; feature++) {
    for (size_t side = 0; side < 2; side++) {
      const double *values = block->values + (block->visited + side) * count + feature;
      for (size_t i = 0; i < n; i++)
        samples[side * n + i] = values[i * block->stride];
      erg_sort(samples + side * n, n, scratch);
    }
    int64_t distance = erg_ks_two_distance(samples, samples + n, (int64_t)n);
    results[feature] = erg_ks_two_p_value(distance, (int64_t)n, (int64_t)n, arena);
    erg_poll(L);
  }
}

/* Ranks each replicate's start among its visited states. Ties draw from the current stream. A
 * rejected step that returns exp(log(x)) must still tie with x. */
static void rank_p_values(lua_State *L, const erg_feature_block *block, size_t count,
                          double *results, erg_arena *arena) {
  const erg_features *features = lua_touserdata(L, 1);
  erg_stream *stream = &erg_context_of(L)->stream;
  size_t places = block->visited + 1;
  unsigned *counts = ERG_NEW(arena, unsigned, places);
  double *chain = ERG_NEW(arena, double, places);
  for (size_t feature = 0; feature < count; feature++) {
    double coarse_below = 1e8 * features->bins[feature].spread;
    memset(counts, 0, places * sizeof *counts);
    for (size_t i = 0; i < block->replicates; i++) {
      for (size_t row = 0; row < places; row++) {
        double value = block->values[i * block->stride + row * count + feature];
        chain[row] = fabs(value) < coarse_below ? erg_coarsen(value, value) : value;
      }
      counts[erg_rank_of_first(chain, places, stream)]++;
    }
    results[feature] = erg_uniform_ranks_p_value(counts, places, stream);
    erg_poll(L);
  }
}

/* From one visited state to the next; NaN for a feature that changed in no replicate. */
static void autocorrelations(lua_State *L, const erg_feature_block *block, size_t count,
                             double *results, erg_arena *arena) {
  size_t length = block->visited + 1;
  double *chains = ERG_NEW(arena, double, (block->replicates * length));
  for (size_t feature = 0; feature < count; feature++) {
    for (size_t i = 0; i < block->replicates; i++)
      for (size_t row = 0; row < length; row++)
        chains[i * length + row] = block->values[i * block->stride + row * count + feature];
    results[feature] = erg_rank_autocorrelation(chains, block->replicates, length);
    erg_poll(L);
  }
}

static int values_method(lua_State *L) {
  return summarise_block(L, first_row);
}

static int ks_method(lua_State *L) {
  return summarise_block(L, ks_p_values);
}

static int rank_method(lua_State *L) {
  return summarise_block(L, rank_p_values);
}

static int autocorrelations_method(lua_State *L) {
  return summarise_block(L, autocorrelations);
}

/* ks_two_p_value(distance, n, m), where the distance is multiplied by n m. */
static int ks_two_p_value(lua_State *L) {
  lua_Integer distance = luaL_checkinteger(L, 1);
  lua_Integer n = luaL_checkinteger(L, 2), m = luaL_checkinteger(L, 3);
  luaL_argcheck(L, n > 0 && m > 0 && n <= INT32_MAX && m <= INT32_MAX, 2, "size out of range");
  erg_lua_arena memory = erg_push_arena(L);
  lua_pushnumber(L, erg_ks_two_p_value(distance, n, m, &memory.arena));
  return 1;
}

void erg_open_features(lua_State *L) {
  static const luaL_Reg methods[] = {{"derived", derived},
                                     {"values", values_method},
                                     {"ks_p_values", ks_method},
                                     {"rank_p_values", rank_method},
                                     {"autocorrelations", autocorrelations_method},
                                     {nullptr, nullptr}};
  static const luaL_Reg functions[] = {
      {"features", new_features}, {"ks_two_p_value", ks_two_p_value}, {nullptr, nullptr}};
  erg_define_class(L, ERG_FEATURES, methods, nullptr);
  erg_set_functions(L, functions);
}
