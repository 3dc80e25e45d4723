#include "stats/bets.h"

#include <math.h>

#include "base/cpu.h"

erg_bets erg_bets_new(size_t lanes, double least_stake, erg_arena *arena) {
  erg_bets bets = {.lanes = lanes,
                   .weight = ERG_NEW(arena, double, lanes),
                   .wealth = ERG_NEW(arena, double, (lanes * ERG_STAKES)),
                   .outcome = ERG_NEW(arena, double, lanes),
                   .z = ERG_NEW(arena, double, lanes)};
  constexpr double greatest_stake = 0.99;
  const int sizes = ERG_STAKES / 2;
  for (int i = 0; i < sizes; i++) {
    bets.stakes[i] = greatest_stake * pow(least_stake / greatest_stake, i / (sizes - 1.0));
    bets.stakes[sizes + i] = -bets.stakes[i];
  }
  return bets;
}

void erg_bets_endow(erg_bets *bets, size_t lane, double weight) {
  bets->weight[lane] = weight;
  for (size_t i = 0; i < ERG_STAKES; i++)
    bets->wealth[lane * ERG_STAKES + i] = weight / ERG_STAKES;
}

ERG_CLONED static void settle(double *restrict wealth, const double *restrict stakes,
                              const double *restrict outcome, size_t lanes) {
  for (size_t lane = 0; lane < lanes; lane++)
    for (size_t i = 0; i < ERG_STAKES; i++)
      wealth[lane * ERG_STAKES + i] *= 1 + stakes[i] * outcome[lane];
}

void erg_bets_settle(erg_bets *bets) {
  settle(bets->wealth, bets->stakes, bets->outcome, bets->lanes);
}

double erg_bets_wealth(erg_bets *bets) {
  double total = 0;
  for (size_t i = 0; i < bets->lanes * ERG_STAKES; i++) {
    if (bets->wealth[i] < 1e-100)
      bets->wealth[i] = 0;
    total += bets->wealth[i];
  }
  return total;
}

double erg_bets_doubt(const erg_bets *bets, double effect) {
  double doubt = 0;
  for (size_t lane = 0; lane < bets->lanes; lane++) {
    double log_ratio = effect * (fabs(bets->z[lane]) - effect / 2);
    doubt += bets->weight[lane] * exp(fmin(log_ratio, 100)) / 2;
  }
  return doubt;
}
