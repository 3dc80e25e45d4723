/* The families of dist/, written as graph arithmetic, which is where their gradients come from. */
#ifndef ERG_GRAPH_DENSITIES_H
#define ERG_GRAPH_DENSITIES_H

#include "dist/family.h"
#include "graph/value.h"

/* `p` holds the parameters, in the family's order. */
typedef struct {
  const char *name;
  erg_value (*logpdf)(erg_builder *builder, erg_value x, const erg_value *p);
  erg_value (*tail)(erg_builder *builder, erg_value x, const erg_value *p, bool upper);
} erg_formulas;

/* nullptr for a family that has none; its tail may be nullptr too. */
const erg_formulas *erg_find_formulas(const char *name);

/* Whether the arguments that must be whole numbers are constants, as the formulas need. */
bool erg_counts_are_constant(const erg_family *family, erg_value x, const erg_value *p);

/* These check the parameters and the support, as dist/ does. */
erg_value erg_logpdf_value(erg_builder *builder, const erg_family *family,
                           const erg_formulas *formulas, erg_value x, const erg_value *p);
erg_value erg_tail_value(erg_builder *builder, const erg_family *family,
                         const erg_formulas *formulas, erg_value x, const erg_value *p, bool upper);

/* log x, which undoes an exp. */
erg_value erg_log_value(erg_builder *builder, erg_value x);

/* weight * log x, where no weight on log 0 counts as 0. */
erg_value erg_weighted_log_value(erg_builder *builder, erg_value weight, erg_value x);

#endif
