/* Tail probabilities that have no closed form, in their standard forms, with their slopes. A slope
 * in a shape has none either, and is taken by differences, good to about eight digits. */
#ifndef ERG_GRAPH_RUN_TAILS_H
#define ERG_GRAPH_RUN_TAILS_H

double erg_gamma_lower(double shape, double x);
double erg_gamma_upper(double shape, double x);
double erg_gamma_lower_dshape(double shape, double x);
double erg_gamma_lower_dx(double shape, double x);

double erg_student_lower(double df, double z);
double erg_student_lower_ddf(double df, double z);
double erg_student_lower_dz(double df, double z);

double erg_beta_lower(double a, double b, double x);
double erg_beta_lower_da(double a, double b, double x);
double erg_beta_lower_db(double a, double b, double x);
double erg_beta_lower_dx(double a, double b, double x);

#endif
