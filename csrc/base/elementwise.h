/* Special functions of many numbers at once, in place. Each is within a few ulps of the function of
 * one number, and erg_lgamma_each within 2e-14 of it, relatively. */
#ifndef ERG_BASE_ELEMENTWISE_H
#define ERG_BASE_ELEMENTWISE_H

#include <stddef.h>

void erg_exp_each(size_t count, double *values);
void erg_log_each(size_t count, double *values);
void erg_expm1_each(size_t count, double *values);
void erg_log1p_each(size_t count, double *values);
void erg_logit_each(size_t count, double *values);
void erg_inv_logit_each(size_t count, double *values);
void erg_lgamma_each(size_t count, double *values);

#endif
