/* A book of bets as userdata: against invariance, and for paths also against reversibility. */
#include "bind/context.h"
#include "bind/expect/features.h"
#include "bind/expect/parts.h"
#include "bind/fields.h"
#include "bind/memory.h"
#include "stats/reversal.h"

#define BOOK "ergodic.book"

typedef struct {
  erg_paired paired;
  erg_reversal reversal; /* with no lanes if it is not wanted */
} book;

/* book(features, least_stake, with_reversal) */
static int new_book(lua_State *L) {
  const erg_features *features = luaL_checkudata(L, 1, ERG_FEATURES);
  double least_stake = luaL_checknumber(L, 2);
  luaL_argcheck(L, least_stake > 0 && least_stake < 1, 2, "out of range");
  bool with_reversal = lua_toboolean(L, 3);
  book *self = lua_newuserdatauv(L, sizeof *self, 2);
  erg_lua_arena memory = erg_push_arena(L);
  *self = (book){.paired = erg_paired_new(features, least_stake, &memory.arena)};
  if (with_reversal)
    self->reversal = erg_reversal_new(features, least_stake, &memory.arena);
  lua_setiuservalue(L, -2, 1);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, 2);
  luaL_setmetatable(L, BOOK);
  return 1;
}

/* book:add(block, plan, trust). The bets on a block are fixed before it is seen. */
static int add(lua_State *L) {
  book *self = luaL_checkudata(L, 1, BOOK);
  double trust = luaL_optnumber(L, 4, 1);
  luaL_argcheck(L, trust > 0 && trust <= 1, 4, "out of range");
  erg_lua_arena memory = erg_push_arena(L);
  erg_feature_block block = erg_check_feature_block(L, 2, self->paired.features, &memory.arena);
  for (size_t i = 0; i < block.replicates; i++) {
    erg_replicate replicate = {block.values + i * block.stride, block.bins + i * block.stride,
                               block.visited, block.references};
    erg_paired_add(&self->paired, &replicate, trust);
    erg_reversal_add(&self->reversal, &replicate);
  }
  erg_paired_review(&self->paired);
  erg_reversal_review(&self->reversal);
  return 0;
}

/* book:wealth() returns that of the bets against invariance, and against reversibility. */
static int wealth(lua_State *L) {
  book *self = luaL_checkudata(L, 1, BOOK);
  lua_pushnumber(L, erg_bets_wealth(&self->paired.bets));
  lua_pushnumber(L, erg_bets_wealth(&self->reversal.bets));
  return 2;
}

/* book:doubt(effect), likewise. */
static int doubt(lua_State *L) {
  const book *self = luaL_checkudata(L, 1, BOOK);
  double effect = luaL_checknumber(L, 2);
  lua_pushnumber(L, erg_bets_doubt(&self->paired.bets, effect));
  lua_pushnumber(L, erg_bets_doubt(&self->reversal.bets, effect));
  return 2;
}

static size_t check_feature(lua_State *L, const book *self) {
  lua_Integer feature = luaL_checkinteger(L, 2);
  luaL_argcheck(L, feature >= 1 && (size_t)feature <= self->paired.features->count, 2,
                "no such feature");
  return (size_t)feature - 1;
}

/* book:standing(feature) returns { z = { by score }, travel, noise, changes, constant }. */
static int standing(lua_State *L) {
  static const char *const scores[ERG_SCORES] = {"shift", "spread", "upper_tail", "lower_tail",
                                                 "skew",  "core",   "unseen",     "learnt"};
  const book *self = luaL_checkudata(L, 1, BOOK);
  size_t feature = check_feature(L, self);
  const erg_watch *watch = &self->paired.watches[feature];
  lua_newtable(L);
  lua_createtable(L, 0, ERG_SCORES);
  for (size_t score = 0; score < ERG_SCORES; score++)
    erg_set_number_field(L, scores[score], self->paired.bets.z[feature * ERG_SCORES + score]);
  lua_setfield(L, -2, "z");
  erg_set_number_field(L, "travel", sqrt(watch->travel / (double)self->paired.replicates));
  erg_set_number_field(L, "noise", erg_paired_noise(&self->paired, feature));
  erg_set_number_field(L, "changes", (double)watch->changes);
  int bins_used = 0;
  for (size_t bin = 0; bin < ERG_BINS; bin++)
    bins_used += watch->start[bin] + watch->reference[bin] > 0;
  lua_pushboolean(L, bins_used <= 1);
  lua_setfield(L, -2, "constant");
  return 1;
}

/* book:histogram(feature) returns { cuts, expected, observed }. Bin 2i - 1 lies below cut i, bin 2i
 * is that cut, and the last bin counts absent values. */
static int histogram(lua_State *L) {
  const book *self = luaL_checkudata(L, 1, BOOK);
  size_t feature = check_feature(L, self);
  const erg_watch *watch = &self->paired.watches[feature];
  double expected[ERG_BINS];
  for (size_t bin = 0; bin < ERG_BINS; bin++)
    expected[bin] = erg_paired_expected(watch, bin);
  lua_newtable(L);
  erg_set_numbers_field(L, "cuts", self->paired.features->bins[feature].cuts, ERG_CUTS + 1);
  erg_set_numbers_field(L, "expected", expected, ERG_BINS);
  erg_set_numbers_field(L, "observed", watch->after, ERG_BINS);
  return 1;
}

/* book:strongest_flow() returns { mover, partner, kind, z }, or nothing without reversal. */
static int strongest_flow(lua_State *L) {
  static const char *const kinds[ERG_FLOWS] = {"level", "spread", "size"};
  const erg_reversal *reversal = &((const book *)luaL_checkudata(L, 1, BOOK))->reversal;
  if (reversal->bets.lanes == 0)
    return 0;
  size_t best = 0;
  for (size_t lane = 1; lane < reversal->bets.lanes; lane++)
    if (fabs(reversal->bets.z[lane]) > fabs(reversal->bets.z[best]))
      best = lane;
  erg_pair pair = reversal->pairs[best / ERG_FLOWS];
  lua_newtable(L);
  erg_set_number_field(L, "mover", (double)pair.first + 1);
  erg_set_number_field(L, "partner", (double)pair.second + 1);
  erg_set_number_field(L, "z", reversal->bets.z[best]);
  lua_pushstring(L, kinds[best % ERG_FLOWS]);
  lua_setfield(L, -2, "kind");
  return 1;
}

void erg_open_book(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"add", add},           {"wealth", wealth},       {"doubt", doubt},
      {"standing", standing}, {"histogram", histogram}, {"strongest_flow", strongest_flow},
      {nullptr, nullptr}};
  static const luaL_Reg functions[] = {{"book", new_book}, {nullptr, nullptr}};
  erg_define_class(L, BOOK, methods, nullptr);
  erg_set_functions(L, functions);
}
