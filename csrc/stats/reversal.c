#include "stats/reversal.h"

enum { USUAL_MOST_PAIRS = 256 };

/* Products are left out, since pairs already cover dependence. Each feature is paired with itself,
 * and then with neighbours on both sides for as long as there is room. */
static void choose_pairs(erg_reversal *self, erg_arena *arena) {
  size_t count = self->features->plain + self->features->residual_count;
  size_t partners = USUAL_MOST_PAIRS / count < 3 ? 3 : USUAL_MOST_PAIRS / count;
  if (partners > count)
    partners = count;
  self->pairs = ERG_NEW(arena, erg_pair, (count * partners));
  for (size_t partner = 0; partner < partners; partner++) {
    size_t apart = partner % 2 ? (partner + 1) / 2 : count - partner / 2;
    for (size_t i = 0; i < count; i++)
      self->pairs[self->pair_count++] = (erg_pair){i, (i + apart) % count};
  }
}

erg_reversal erg_reversal_new(const erg_features *features, double least_stake, erg_arena *arena) {
  erg_reversal self = {.features = features};
  choose_pairs(&self, arena);
  size_t lanes = self.pair_count * ERG_FLOWS;
  self.bets = erg_bets_new(lanes, least_stake, arena);
  self.lanes = ERG_NEW(arena, erg_flow_lane, lanes);
  for (size_t lane = 0; lane < lanes; lane++) {
    self.lanes[lane].scale = 1;
    erg_bets_endow(&self.bets, lane, 1 / (double)lanes);
  }
  return self;
}

/* Each term changes sign when its two states swap, and the sums are exact. */
static void sum_flows(const erg_reversal *self, erg_pair pair, const erg_replicate *path,
                      double *flows) {
  size_t stride = self->features->count;
  const float *mover = self->features->bins[pair.first].deviate;
  const float *partner = self->features->bins[pair.second].deviate;
  double level = 0, spread = 0, size = 0;
  for (size_t move = 0; move < path->visited; move++) {
    const double *values = path->values + move * stride + pair.first;
    const uint8_t *from = path->bins + move * stride, *to = from + stride;
    double direction = erg_direction(&self->features->bins[pair.first], values[0], values[stride]);
    double before = partner[from[pair.second]], after = partner[to[pair.second]];
    level += direction * (pair.first == pair.second ? 1 : before + after);
    spread += direction * (before * before + after * after - 2);
    size += fabsf(mover[to[pair.first]] - mover[from[pair.first]]) * (after - before);
  }
  flows[ERG_FLOW_LEVEL] = level;
  flows[ERG_FLOW_SPREAD] = spread;
  flows[ERG_FLOW_SIZE] = size;
}

void erg_reversal_add(erg_reversal *self, const erg_replicate *replicate) {
  double *outcome = self->bets.outcome;
  for (size_t i = 0; i < self->pair_count; i++)
    sum_flows(self, self->pairs[i], replicate, outcome + i * ERG_FLOWS);
  for (size_t i = 0; i < self->bets.lanes; i++) {
    erg_flow_lane *lane = &self->lanes[i];
    double flow = outcome[i], scaled = flow * lane->scale;
    outcome[i] = fabs(scaled) < 1 ? scaled : copysign(1, scaled);
    lane->flow_squares += flow * flow;
    lane->used += flow != 0;
    lane->sum += outcome[i];
    lane->squares += outcome[i] * outcome[i];
  }
  erg_bets_settle(&self->bets);
}

void erg_reversal_review(erg_reversal *self) {
  constexpr double clip = 2; /* root mean squares */
  for (size_t i = 0; i < self->bets.lanes; i++) {
    erg_flow_lane *lane = &self->lanes[i];
    if (lane->used > 0) {
      lane->scale = sqrt(lane->used / lane->flow_squares) / clip;
      self->bets.z[i] = lane->sum / sqrt(lane->squares);
    }
  }
}
