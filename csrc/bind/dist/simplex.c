/* mc.dirichlet and mc.multinomial. */
#include "dist/simplex.h"

#include "bind/dist/points.h"

typedef struct {
  size_t count;
  double size;
  double *weights;
  erg_scratch scratch;
} parameters;

typedef struct {
  int arguments;
  erg_point_law (*read)(lua_State *L, int first, parameters *given);
} simplex_family;

static void make_room(lua_State *L, int index, const char *name, parameters *given) {
  given->count = erg_array_length(L, index, name);
  if (given->count == 0)
    erg_misuse(L, "%s must not be empty", name);
  given->weights = erg_room(L, &given->scratch, given->count);
}

static void dirichlet_draw(erg_stream *stream, const void *law, double *x) {
  const parameters *given = law;
  erg_dirichlet_draw(stream, given->count, given->weights, x);
}

static double dirichlet_logpdf(const void *law, double *x) {
  const parameters *given = law;
  return erg_dirichlet_logpdf(given->count, given->weights, x);
}

static erg_point_law read_dirichlet(lua_State *L, int first, parameters *given) {
  make_room(L, first, "alpha", given);
  erg_read_range(L, first, "alpha", 0, given->count, given->weights);
  bool valid = erg_all_inside(L, "alpha", given->count, given->weights, &erg_positive);
  return (erg_point_law){.dim = given->count,
                         .valid = valid,
                         .law = given,
                         .draw = dirichlet_draw,
                         .logpdf = dirichlet_logpdf};
}

static void multinomial_draw(erg_stream *stream, const void *law, double *x) {
  const parameters *given = law;
  erg_multinomial_draw(stream, given->count, given->size, given->weights, x);
}

static double multinomial_logpdf(const void *law, double *x) {
  const parameters *given = law;
  return erg_multinomial_logpdf(given->count, given->size, given->weights, x);
}

static erg_point_law read_multinomial(lua_State *L, int first, parameters *given) {
  given->size = erg_number_argument(L, first, "size");
  make_room(L, first + 1, "p", given);
  bool valid = erg_read_weights(L, first + 1, "p", given->count, given->weights);
  if (!erg_domain_has(&erg_count, given->size)) {
    erg_outside(L, "size", 0, &erg_count, given->size);
    valid = false;
  }
  return (erg_point_law){.dim = given->count,
                         .whole = true,
                         .valid = valid,
                         .law = given,
                         .draw = multinomial_draw,
                         .logpdf = multinomial_logpdf};
}

static int draw(lua_State *L) {
  const simplex_family *family = erg_call_of(L)->subject;
  lua_Integer count = erg_draw_count(L, family->arguments + 1);
  parameters given;
  erg_point_law law = family->read(L, 1, &given);
  return erg_push_point_draws(L, &law, count);
}

static int evaluate(lua_State *L) {
  const erg_call *call = erg_call_of(L);
  if (erg_was_recorded(L, call))
    return 1;
  const simplex_family *family = call->subject;
  erg_refuse_extra_arguments(L, family->arguments + 1);
  parameters given;
  erg_point_law law = family->read(L, 2, &given);
  return erg_push_point_density(L, &law, 1);
}

void erg_open_simplex_families(lua_State *L) {
  static const simplex_family dirichlet = {1, read_dirichlet};
  static const simplex_family multinomial = {2, read_multinomial};
  erg_set_family(L, "dirichlet", &dirichlet, draw, evaluate, ERG_PDF);
  erg_set_family(L, "multinomial", &multinomial, draw, evaluate, ERG_PDF);
}
