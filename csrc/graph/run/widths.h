/* The interpreter, compiled once for each width of vector. */
#ifndef ERG_GRAPH_RUN_WIDTHS_H
#define ERG_GRAPH_RUN_WIDTHS_H

#include "base/cpu.h"
#include "graph/program.h"

double erg_run_two_lanes(const erg_machine *machine, const double *x, double *gradient);
double erg_run_avx2(const erg_machine *machine, const double *x, double *gradient);
double erg_run_avx512(const erg_machine *machine, const double *x, double *gradient);

#endif
