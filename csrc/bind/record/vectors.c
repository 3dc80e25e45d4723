#include "bind/record/vectors.h"

#include <math.h>
#include <string.h>

#include "bind/record/arguments.h"
#include "bind/record/calls.h"

/* The parameters of a family of vectors. */
typedef struct law law;
struct law {
  erg_value (*logpdf)(erg_recorder *recorder, law *self, const erg_value *x);
  size_t dim;
  const erg_value *vector;
  double size;
  erg_normal_factor factor;
  erg_value *matrix; /* a normal's, until it has been factored */
  bool is_precision, is_used;
  uint64_t recording;
};

/* Pushes the log density of the vector at `index`, or the sum over its rows. */
static void push_density(lua_State *L, erg_recorder *recorder, law *self, int index) {
  erg_value *x = erg_push_room(L, self->dim);
  size_t length = erg_length_at(L, recorder, index);
  bool has_rows = lua_rawgeti(L, index, 1) == LUA_TTABLE || length == 0;
  for (size_t row = 1; row <= (has_rows ? length : 1); row++) {
    lua_pop(L, 1);
    lua_rawgeti(L, index, (lua_Integer)row);
    erg_read_values(L, recorder, has_rows ? lua_gettop(L) : index, self->dim, x);
    erg_sum_add(&recorder->builder, &recorder->sum, self->logpdf(recorder, self, x));
  }
  erg_push_recorded(L, recorder, erg_sum_take(&recorder->builder, &recorder->sum));
}

static erg_value *read_vector(lua_State *L, erg_recorder *recorder, int index, size_t *dim) {
  *dim = erg_length_at(L, recorder, index);
  if (*dim == 0)
    erg_give_up(L, recorder, "has an empty array of parameters");
  erg_value *values = erg_push_room(L, *dim);
  erg_read_values(L, recorder, index, *dim, values);
  return values;
}

static double constant_count(lua_State *L, erg_recorder *recorder, erg_value count) {
  if (!erg_is_constant(count))
    erg_give_up(L, recorder, "uses a parameter as a count");
  return count.number;
}

static void record_categorical(lua_State *L, erg_recorder *recorder) {
  size_t dim = 0;
  erg_value *log_shares = read_vector(L, recorder, 2, &dim);
  erg_log_shares(&recorder->builder, dim, log_shares);
  for (size_t i = 0, length = lua_istable(L, 1) ? lua_rawlen(L, 1) : 1; i < length; i++) {
    double x = constant_count(L, recorder, erg_item_at(L, recorder, 1, i));
    bool possible = x >= 1 && x <= (double)dim && x == floor(x);
    erg_sum_add(&recorder->builder, &recorder->sum,
                possible ? log_shares[(size_t)x - 1] : erg_constant(-INFINITY));
  }
  erg_push_recorded(L, recorder, erg_sum_take(&recorder->builder, &recorder->sum));
}

static erg_value dirichlet(erg_recorder *recorder, law *self, const erg_value *x) {
  return erg_dirichlet_value(&recorder->builder, self->dim, x, self->vector);
}

static void record_dirichlet(lua_State *L, erg_recorder *recorder) {
  law self = {.logpdf = dirichlet};
  self.vector = read_vector(L, recorder, 2, &self.dim);
  push_density(L, recorder, &self, 1);
}

static erg_value multinomial(erg_recorder *recorder, law *self, const erg_value *x) {
  for (size_t i = 0; i < self->dim; i++)
    constant_count(recorder->running, recorder, x[i]);
  return erg_multinomial_value(&recorder->builder, self->dim, x, self->size, self->vector);
}

static void record_multinomial(lua_State *L, erg_recorder *recorder) {
  law self = {.logpdf = multinomial,
              .size = constant_count(L, recorder, erg_value_at(L, recorder, 2))};
  erg_value *log_shares = read_vector(L, recorder, 3, &self.dim);
  erg_log_shares(&recorder->builder, self.dim, log_shares);
  self.vector = log_shares;
  push_density(L, recorder, &self, 1);
}

static void require_room(lua_State *L, erg_recorder *recorder, size_t dim) {
  recorder->stand_ins += dim * dim;
  erg_check_size(L, recorder);
}

/* The matrix at `index`, in the recorder's arena. */
static erg_value *read_matrix(lua_State *L, erg_recorder *recorder, int index, size_t dim) {
  if (erg_length_at(L, recorder, index) != dim)
    erg_give_up(L, recorder, "has arrays of different lengths");
  require_room(L, recorder, dim);
  erg_value *matrix = ERG_NEW(&recorder->arena, erg_value, dim * dim);
  for (size_t row = 0; row < dim; row++) {
    lua_rawgeti(L, index, (lua_Integer)row + 1);
    erg_read_values(L, recorder, lua_gettop(L), dim, matrix + row * dim);
    lua_pop(L, 1);
  }
  return matrix;
}

static void record_wishart(lua_State *L, erg_recorder *recorder, bool inverse) {
  size_t dim = erg_length_at(L, recorder, 3);
  erg_value *x = read_matrix(L, recorder, 1, dim);
  erg_value *scale = read_matrix(L, recorder, 3, dim);
  erg_cholesky_values(&recorder->builder, dim, x);
  erg_cholesky_values(&recorder->builder, dim, scale);
  erg_check_size(L, recorder);
  erg_value df = erg_value_at(L, recorder, 2);
  erg_push_recorded(L, recorder, erg_wishart_value(&recorder->builder, dim, x, df, scale, inverse));
}

bool erg_record_vector_family(lua_State *L, erg_recorder *recorder, const char *family,
                              const char *function) {
  if (strcmp(function, "logpdf") != 0)
    return false;
  if (strcmp(family, "categorical") == 0)
    record_categorical(L, recorder);
  else if (strcmp(family, "dirichlet") == 0)
    record_dirichlet(L, recorder);
  else if (strcmp(family, "multinomial") == 0)
    record_multinomial(L, recorder);
  else if (strstr(family, "wishart"))
    record_wishart(L, recorder, strcmp(family, "wishart") != 0);
  else
    return false;
  return true;
}

static erg_value mvnormal(erg_recorder *recorder, law *self, const erg_value *x) {
  erg_builder *builder = &recorder->builder;
  bool is_first = !self->is_used;
  self->is_used = true;
  if (self->matrix && is_first && !self->is_precision &&
      erg_suits_gaussian(self->dim, self->matrix))
    return erg_gaussian_value(builder, self->dim, self->matrix, x, self->vector);
  if (self->matrix) {
    erg_cholesky_values(builder, self->dim, self->matrix);
    erg_check_size(recorder->running, recorder);
    self->factor = erg_normal_factor_of(builder, self->dim, self->matrix, self->is_precision);
    self->matrix = nullptr;
  }
  return erg_mvnormal_value(builder, &self->factor, x, self->vector);
}

static bool is_same_factor(const erg_normal_factor *factor, size_t dim, const double *cholesky) {
  if (factor->dim != dim)
    return false;
  for (size_t i = 0; i < dim * dim; i++)
    if (factor->lower[i].number != cholesky[i])
      return false;
  return true;
}

static erg_value *constants_of(erg_value *values, size_t count, const double *numbers) {
  for (size_t i = 0; i < count; i++)
    values[i] = erg_constant(numbers[i]);
  return values;
}

bool erg_record_mvnormal(lua_State *L, size_t dim, const double *mean, const double *cholesky) {
  if (!erg_arguments_have_stand_in(L))
    return false;
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  /* A loop over observations uses one object again and again. */
  if (!is_same_factor(&recorder->normal, dim, cholesky)) {
    require_room(L, recorder, dim);
    erg_value *lower =
        constants_of(ERG_NEW(&recorder->arena, erg_value, dim * dim), dim * dim, cholesky);
    recorder->normal = erg_normal_factor_of(&recorder->builder, dim, lower, false);
  }
  law self = {.logpdf = mvnormal, .dim = dim, .factor = recorder->normal};
  self.vector = constants_of(erg_push_room(L, dim), dim, mean);
  push_density(L, recorder, &self, 2);
  return true;
}

/* Its upvalues are the context and the law, which points into the recorder's arena. */
static int recorded_normal_logpdf(lua_State *L) {
  erg_recorder *recorder = erg_recorder_for(L, erg_context_of(L));
  law *self = lua_touserdata(L, lua_upvalueindex(2));
  if (!recorder || recorder->serial != self->recording)
    return luaL_error(L, "this normal was kept from an earlier call of the density; "
                         "make it afresh, or use compile = false");
  push_density(L, recorder, self, 2);
  return 1;
}

static void record_normal(lua_State *L, erg_recorder *recorder, bool is_precision) {
  size_t dim = erg_length_at(L, recorder, 1);
  erg_value *matrix = read_matrix(L, recorder, 2, dim);
  erg_value *mean = ERG_NEW(&recorder->arena, erg_value, dim);
  erg_read_values(L, recorder, 1, dim, mean);

  lua_createtable(L, 0, 1);
  erg_push_context(L);
  law *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (law){.logpdf = mvnormal,
                .dim = dim,
                .vector = mean,
                .matrix = matrix,
                .is_precision = is_precision,
                .recording = recorder->serial};
  lua_pushcclosure(L, recorded_normal_logpdf, 2);
  lua_setfield(L, -2, "logpdf");
}

void erg_record_covariance_normal(lua_State *L, erg_recorder *recorder) {
  record_normal(L, recorder, false);
}

void erg_record_precision_normal(lua_State *L, erg_recorder *recorder) {
  record_normal(L, recorder, true);
}
