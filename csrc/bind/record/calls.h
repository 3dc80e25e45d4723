/* Where the bindings of densities and helpers hand over to the recorder.
 *
 * Call these only while `context->recorder` is set. If an argument is or holds a stand-in, they
 * push the recorded result and return true; otherwise they leave the stack alone. */
#ifndef ERG_BIND_RECORD_CALLS_H
#define ERG_BIND_RECORD_CALLS_H

#include <stddef.h>

#include "bind/context.h"

/* mc.FAMILY.FUNCTION(...), or with a nullptr family mc.FUNCTION(...). */
bool erg_record_call(lua_State *L, const char *family, const char *function);

/* The method :logpdf(x) of a multivariate normal, with x at stack index 2. `cholesky` is the
 * covariance's lower factor, dim x dim, row after row. */
bool erg_record_mvnormal(lua_State *L, size_t dim, const double *mean, const double *cholesky);

#endif
