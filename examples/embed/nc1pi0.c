/* The posterior of examples/nc1pi0 in C, with its gradient, as a module that `require` loads. It is
 * built against ergodic.h and linked with nothing of ergodic's. */
#include <ergodic.h>
#include <math.h>
#include <stdint.h>

enum { DIM = 135, BINS = 120, TEMPLATES = 1500, FACTORS = 4 };

typedef struct {
  double nominal;
  int bin;
  int factor[FACTORS]; /* parameters from 1; 0 for none */
} template_row;

/* What every chain shares, and none changes. */
typedef struct {
  double mean[DIM], sd[DIM];
  double root[DIM][DIM]; /* the Cholesky factor of the prior's correlation */
  uint8_t first[DIM];    /* the first column of each row that is not zero */
  double log_normaliser;
  template_row templates[TEMPLATES];
} experiment;

/* The memory of one density. */
typedef struct {
  const experiment *experiment;
  double counts[BINS];
  double log_factorials;
} posterior;

static double log_prior(const experiment *self, const double *x, double *gradient) {
  double z[DIM];
  double total = self->log_normaliser;
  for (int i = 0; i < DIM; i++) {
    double rest = (x[i] - self->mean[i]) / self->sd[i];
    for (int j = self->first[i]; j < i; j++)
      rest -= self->root[i][j] * z[j];
    z[i] = rest / self->root[i][i];
    total -= z[i] * z[i] / 2;
  }
  for (int i = DIM - 1; gradient && i >= 0; i--) {
    double solved = z[i] / self->root[i][i];
    for (int j = self->first[i]; j < i; j++)
      z[j] -= self->root[i][j] * solved;
    gradient[i] -= solved / self->sd[i];
  }
  return total;
}

/* `slopes` are the log likelihood's derivatives by the bins' expected counts. */
static void add_template_gradient(const experiment *self, const double *scale, const double *slopes,
                                  double *gradient) {
  double by_scale[1 + DIM] = {};
  for (const template_row *row = self->templates; row < self->templates + TEMPLATES; row++) {
    const int *f = row->factor;
    double weight = row->nominal * slopes[row->bin];
    double first_pair = weight * scale[f[0]] * scale[f[1]];
    double second_pair = weight * scale[f[2]] * scale[f[3]];
    by_scale[f[0]] += scale[f[1]] * second_pair;
    by_scale[f[1]] += scale[f[0]] * second_pair;
    by_scale[f[2]] += scale[f[3]] * first_pair;
    by_scale[f[3]] += scale[f[2]] * first_pair;
  }
  for (int i = 0; i < DIM; i++)
    gradient[i] += by_scale[1 + i] / self->mean[i];
}

static double log_likelihood(const posterior *self, const double *x, double *gradient) {
  const experiment *shared = self->experiment;
  double scale[1 + DIM] = {1};
  for (int i = 0; i < DIM; i++)
    scale[1 + i] = x[i] / shared->mean[i];

  double expected[BINS] = {};
  for (const template_row *row = shared->templates; row < shared->templates + TEMPLATES; row++) {
    const int *f = row->factor;
    expected[row->bin] += row->nominal * scale[f[0]] * scale[f[1]] * scale[f[2]] * scale[f[3]];
  }

  double slopes[BINS];
  double total = -self->log_factorials;
  for (int bin = 0; bin < BINS; bin++) {
    if (!(expected[bin] > 0))
      return -INFINITY;
    total += self->counts[bin] * log(expected[bin]) - expected[bin];
    slopes[bin] = self->counts[bin] / expected[bin] - 1;
  }
  if (gradient)
    add_template_gradient(shared, scale, slopes, gradient);
  return total;
}

static double log_density(void *memory, const double *x, double *gradient) {
  const posterior *self = memory;
  return log_prior(self->experiment, x, gradient) + log_likelihood(self, x, gradient);
}

/* Item i, from 0, of the array at `index`. */
static double number_at(lua_State *L, int index, int i) {
  if (lua_geti(L, index, i + 1) != LUA_TNUMBER)
    luaL_error(L, "nc1pi0: item %d of an array is not a number", i + 1);
  double number = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static double cell(lua_State *L, int table, const char *column, int row) {
  lua_getfield(L, table, column);
  double number = number_at(L, -1, row);
  lua_pop(L, 1);
  return number;
}

static int index_cell(lua_State *L, int table, const char *column, int row, int least, int most) {
  double number = cell(L, table, column, row);
  if (!(number >= least && number <= most))
    luaL_error(L, "nc1pi0: %s is out of range in row %d", column, row + 1);
  return (int)number;
}

/* target(counts), whose upvalue is the experiment. */
static int target(lua_State *L) {
  static const ergodic_density density = {
      .dim = DIM, .log_density = log_density, .has_gradient = true, .thread_safe = true};
  luaL_checktype(L, 1, LUA_TTABLE);
  posterior *self = ergodic_new_density(L, &density, sizeof *self);
  self->experiment = lua_touserdata(L, lua_upvalueindex(1));
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_setiuservalue(L, -2, 1); /* The experiment now lives as long as the density. */
  for (int bin = 0; bin < BINS; bin++) {
    int sign = 0;
    self->counts[bin] = number_at(L, 1, bin);
    self->log_factorials += lgamma_r(self->counts[bin] + 1, &sign);
  }
  return 1;
}

enum { PARAMETERS = 1, CORRELATION, TEMPLATE_TABLE };

/* Finds row i of the factor, from the row of the correlation that is on top of the stack. */
static void factor_row(lua_State *L, experiment *self, int i) {
  for (int j = 0; j <= i; j++) {
    double rest = number_at(L, -1, j);
    for (int k = 0; k < j; k++)
      rest -= self->root[i][k] * self->root[j][k];
    self->root[i][j] = j < i ? rest / self->root[j][j] : sqrt(rest);
  }
  self->first[i] = 0;
  while (self->first[i] < i && self->root[i][self->first[i]] == 0)
    self->first[i]++;
}

static void read_prior(lua_State *L, experiment *self) {
  self->log_normaliser = -DIM * log(2 * M_PI) / 2;
  for (int i = 0; i < DIM; i++) {
    self->mean[i] = cell(L, PARAMETERS, "prior_mean", i);
    self->sd[i] = cell(L, PARAMETERS, "prior_sd", i);
    lua_geti(L, CORRELATION, i + 1);
    factor_row(L, self, i);
    lua_pop(L, 1);
    self->log_normaliser -= log(self->sd[i] * self->root[i][i]);
  }
}

static void read_templates(lua_State *L, experiment *self) {
  static const char *const columns[FACTORS] = {"flux", "xsec", "detector", "on_water"};
  for (int i = 0; i < TEMPLATES; i++) {
    template_row *row = &self->templates[i];
    row->nominal = cell(L, TEMPLATE_TABLE, "nominal", i);
    row->bin = index_cell(L, TEMPLATE_TABLE, "bin", i, 1, BINS) - 1;
    for (int k = 0; k < FACTORS; k++)
      row->factor[k] = index_cell(L, TEMPLATE_TABLE, columns[k], i, 0, DIM);
  }
}

/* (parameters, rows of the correlation, templates) returns a model's `target`. */
static int new_target(lua_State *L) {
  for (int i = PARAMETERS; i <= TEMPLATE_TABLE; i++)
    luaL_checktype(L, i, LUA_TTABLE);
  experiment *self = lua_newuserdatauv(L, sizeof *self, 0);
  read_prior(L, self);
  read_templates(L, self);
  lua_pushcclosure(L, target, 1);
  return 1;
}

int luaopen_embed_nc1pi0(lua_State *L);

int luaopen_embed_nc1pi0(lua_State *L) {
  lua_pushcfunction(L, new_target);
  return 1;
}
