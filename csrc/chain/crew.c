#include "chain/crew.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>

/* Steps run in bursts of about this length, between which the clock is read. */
constexpr double BURST_SECONDS = 2e-4;

/* After a poll has asked to stop, a step has about 20 ms to end before it is abandoned. */
enum { BEATS_OF_GRACE = 100 };

typedef struct {
  const erg_shift *shift;
  double deadline;
  atomic_size_t next;
  atomic_size_t finished_helpers;
  atomic_bool stop;
  atomic_bool refused; /* a poll asked to stop */
} crew;

/* One thread's work on one chain. */
typedef struct {
  erg_pulse pulse;
  crew *crew;
  bool polls;
  size_t beats_since_refusal;
  jmp_buf escape;
} turn;

static void poll_host(crew *self) {
  if (!self->refused && !self->shift->poll(self->shift->context)) {
    self->refused = true;
    self->stop = true;
  }
}

static void beat(erg_pulse *pulse) {
  turn *self = (turn *)pulse;
  if (self->polls)
    poll_host(self->crew);
  if (self->crew->refused && ++self->beats_since_refusal > BEATS_OF_GRACE)
    longjmp(self->escape, 1);
}

static void run_bursts(crew *self, erg_chain *chain) {
  size_t until = self->shift->until;
  size_t burst = 1;
  double then = erg_seconds();
  bool able = true;
  while (able && chain->steps < until && !self->stop) {
    bool warming_up = chain->steps < chain->warmup;
    size_t end = warming_up && chain->warmup < until ? chain->warmup : until;
    able = erg_chain_advance(chain, end - chain->steps < burst ? end : chain->steps + burst);
    double now = erg_seconds();
    *(warming_up ? &chain->warmup_seconds : &chain->sampling_seconds) += now - then;
    if (now - then < BURST_SECONDS / 2)
      burst *= 2;
    else if (now - then > 2 * BURST_SECONDS)
      burst = (burst + 1) / 2;
    if (now > self->deadline)
      self->stop = true;
    then = now;
  }
}

static void run_chain(crew *self, erg_chain *chain, bool polls) {
  turn current = {.pulse = erg_pulse_from_now(beat), .crew = self, .polls = polls};
  chain->position.pulse = &current.pulse;
  if (setjmp(current.escape) == 0)
    run_bursts(self, chain);
  chain->position.pulse = nullptr;
}

static void run_chains(crew *self, bool polls) {
  for (size_t i = self->next++; i < self->shift->count; i = self->next++)
    run_chain(self, self->shift->chains[i], polls);
}

static void *help(void *argument) {
  crew *self = argument;
  run_chains(self, false);
  self->finished_helpers++;
  return nullptr;
}

/* Returns how many started; the work is done however few they are. They block all signals, so
 * that the host's handlers keep running on the host's threads. */
static size_t start_helpers(crew *self, pthread_t *helpers, size_t wanted) {
  sigset_t all;
  sigset_t hosts;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &hosts);
  size_t count = 0;
  while (count < wanted && pthread_create(&helpers[count], nullptr, help, self) == 0)
    count++;
  pthread_sigmask(SIG_SETMASK, &hosts, nullptr);
  return count;
}

void erg_run_shift(const erg_shift *shift) {
  crew self = {.shift = shift, .deadline = erg_seconds() + shift->seconds};
  pthread_t helpers[ERG_MOST_THREADS];
  size_t threads = shift->threads < shift->count ? shift->threads : shift->count;
  size_t count = threads > 1 ? start_helpers(&self, helpers, threads - 1) : 0;
  run_chains(&self, true);
  while (self.finished_helpers < count) {
    poll_host(&self);
    nanosleep(&(struct timespec){.tv_nsec = 50000}, nullptr);
  }
  for (size_t i = 0; i < count; i++)
    pthread_join(helpers[i], nullptr);
}
