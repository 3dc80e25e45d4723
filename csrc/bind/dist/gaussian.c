/* mc.mvnormal and its kin, mc.wishart and mc.inverse_wishart. */
#include "dist/gaussian.h"

#include "base/linalg.h"
#include "bind/dist/points.h"
#include "bind/poller.h"

#define MVNORMAL "ergodic.mvnormal"

static size_t dimension_of(lua_State *L, int index, const char *name) {
  size_t dim = erg_array_length(L, index, name);
  if (dim < 1 || dim > ERG_MAX_DIMENSION)
    erg_misuse(L, "%s must have from 1 to %d items, got %I", name, ERG_MAX_DIMENSION,
               (lua_Integer)dim);
  return dim;
}

/* Reads a matrix and factors it or its inverse. Returns false if it was reported as invalid. */
static bool read_factor(lua_State *L, int index, const char *name, size_t dim, bool inverse,
                        double *factor) {
  erg_scratch scratch;
  double *matrix = inverse ? erg_room(L, &scratch, dim * dim) : factor;
  erg_read_square(L, index, name, dim, matrix);
  const char *wants = nullptr;
  for (size_t i = 0; i < dim * dim; i++)
    if (!isfinite(matrix[i]))
      wants = "finite";
  if (!wants && !erg_is_symmetric(dim, matrix))
    wants = "symmetric";
  erg_poller poller = erg_poller_of(L);
  if (!wants && !(inverse ? erg_factor_inverse(dim, matrix, factor, poller)
                          : erg_cholesky_polling(dim, factor, poller)))
    wants = "positive definite";
  if (wants)
    erg_invalid(L, "%s must be %s", name, wants);
  return !wants;
}

typedef struct {
  const char *name, *vector, *matrix;
  bool from_precision, from_shift;
} mvnormal_form;

static int new_mvnormal(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  if (erg_was_recorded(L, call))
    return 1;
  const mvnormal_form *form = call->subject;
  erg_refuse_extra_arguments(L, 2);
  size_t dim = dimension_of(L, 1, form->vector);
  size_t numbers = dim + dim * dim;
  erg_mvnormal *normal = lua_newuserdatauv(L, sizeof *normal + numbers * sizeof(double), 0);
  double *mean = (double *)(normal + 1);
  double *factor = mean + dim;
  erg_read_range(L, 1, form->vector, 0, dim, mean);
  if (!read_factor(L, 2, form->matrix, dim, form->from_precision, factor) ||
      !erg_all_inside(L, form->vector, dim, mean, &erg_finite)) {
    for (size_t i = 0; i < numbers; i++)
      mean[i] = NAN;
  } else if (form->from_shift) {
    erg_lower_transpose_multiply(dim, factor, mean, mean);
    erg_lower_multiply(dim, factor, mean, mean);
  }
  *normal = (erg_mvnormal){dim, mean, factor, erg_lower_log_determinant(dim, factor)};
  lua_settop(L, 3);
  luaL_setmetatable(L, MVNORMAL);
  return 1;
}

static void mvnormal_draw(erg_stream *stream, const void *law, double *x) {
  erg_mvnormal_draw(stream, law, x);
}

static double mvnormal_logpdf(const void *law, double *x) {
  return erg_mvnormal_logpdf(law, x);
}

static erg_point_law check_mvnormal(lua_State *L) {
  const erg_mvnormal *normal = luaL_testudata(L, 1, MVNORMAL);
  if (!normal)
    erg_misuse(L, "call it with a colon, as in normal:%s(...)", erg_call_of(L)->name);
  bool valid = !isnan(normal->log_determinant);
  if (!valid)
    erg_invalid(L, "this normal was made from invalid parameters");
  return (erg_point_law){.dim = normal->dim,
                         .valid = valid,
                         .law = normal,
                         .draw = mvnormal_draw,
                         .logpdf = mvnormal_logpdf};
}

static int draw_from_mvnormal(lua_State *L) {
  erg_point_law law = check_mvnormal(L);
  return erg_push_point_draws(L, &law, erg_draw_count(L, 2));
}

static int evaluate_mvnormal(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  erg_point_law law = check_mvnormal(L);
  const erg_mvnormal *normal = law.law;
  erg_refuse_extra_arguments(L, 2);
  if (call->context->recorder && erg_record_mvnormal(L, normal->dim, normal->mean, normal->factor))
    return 1;
  return erg_push_point_density(L, &law, 2);
}

static int mvnormal_mean(lua_State *L) {
  const erg_mvnormal *normal = check_mvnormal(L).law;
  erg_push_values(L, normal->dim, normal->mean, false);
  return 1;
}

static int describe_mvnormal(lua_State *L) {
  const erg_mvnormal *normal = luaL_checkudata(L, 1, MVNORMAL);
  lua_pushfstring(L, "mvnormal of dimension %I", (lua_Integer)normal->dim);
  return 1;
}

static void define_mvnormal_class(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__tostring", describe_mvnormal}, {nullptr, nullptr}};
  erg_define_class(L, MVNORMAL, nullptr, metamethods);
  luaL_getmetatable(L, MVNORMAL);
  lua_newtable(L);
  erg_set_call(L, (erg_call){nullptr, "mvnormal", "draw", nullptr, ERG_DRAW}, draw_from_mvnormal);
  erg_set_call(L, (erg_call){nullptr, "mvnormal", "logpdf", nullptr, ERG_LOGPDF},
               evaluate_mvnormal);
  erg_set_call(L, (erg_call){.owner = "mvnormal", .name = "mean"}, mvnormal_mean);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

static void wishart_draw(erg_stream *stream, const void *law, double *x) {
  erg_wishart_draw(stream, law, x);
}

static double wishart_logpdf(const void *law, double *x) {
  return erg_wishart_logpdf(law, x);
}

static erg_point_law read_wishart(lua_State *L, int first, erg_wishart *wishart,
                                  erg_scratch *scratch) {
  const bool *inverse = erg_call_of(L)->subject;
  double df = erg_number_argument(L, first, "df");
  size_t dim = dimension_of(L, first + 1, "scale");
  double *room = erg_room(L, scratch, 2 * dim * dim);
  *wishart = (erg_wishart){dim, *inverse, df, room, room + dim * dim, erg_poller_of(L)};
  bool valid = read_factor(L, first + 1, "scale", dim, false, wishart->factor);
  if (!(df > (double)dim - 1 && isfinite(df))) {
    erg_invalid(L, "df must be finite and above %I, got %f", (lua_Integer)dim - 1, df);
    valid = false;
  }
  return (erg_point_law){.dim = dim,
                         .square = true,
                         .valid = valid,
                         .law = wishart,
                         .draw = wishart_draw,
                         .logpdf = wishart_logpdf};
}

static int draw_from_wishart(lua_State *L) {
  lua_Integer count = erg_draw_count(L, 3);
  erg_wishart wishart;
  erg_scratch scratch;
  erg_point_law law = read_wishart(L, 1, &wishart, &scratch);
  return erg_push_point_draws(L, &law, count);
}

static int evaluate_wishart(lua_State *L) {
  if (erg_was_recorded(L, erg_call_of(L)))
    return 1;
  erg_refuse_extra_arguments(L, 3);
  erg_wishart wishart;
  erg_scratch scratch;
  erg_point_law law = read_wishart(L, 2, &wishart, &scratch);
  return erg_push_point_density(L, &law, 1);
}

void erg_open_gaussian_families(lua_State *L) {
  static const mvnormal_form forms[] = {{"mvnormal", "mean", "cov", false, false},
                                        {"mvnormal_precision", "mean", "precision", true, false},
                                        {"mvnormal_canonical", "shift", "precision", true, true}};
  static const bool plain = false;
  static const bool inverse = true;
  define_mvnormal_class(L);
  for (size_t i = 0; i < sizeof forms / sizeof *forms; i++)
    erg_set_call(L, (erg_call){.name = forms[i].name, .subject = &forms[i]}, new_mvnormal);
  erg_set_family(L, "wishart", &plain, draw_from_wishart, evaluate_wishart, ERG_PDF);
  erg_set_family(L, "inverse_wishart", &inverse, draw_from_wishart, evaluate_wishart, ERG_PDF);
}
