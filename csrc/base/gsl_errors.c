/* GSL reports trouble through these two functions, and its own versions abort the process. Ours
 * replace them in our private, static copy of GSL, so each routine returns its status or NaN and
 * a host's GSL keeps its own handler. */
#include <gsl/gsl_cblas.h>
#include <gsl/gsl_errno.h>

void gsl_error(const char *, const char *, int, int) {
}

void cblas_xerbla(int, const char *, const char *, ...) {
}
