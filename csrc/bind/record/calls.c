#include "bind/record/calls.h"

bool erg_record_call(lua_State *L, const char *family, const char *function) {
  (void)L, (void)family, (void)function;
  return false;
}

bool erg_record_mvnormal(lua_State *L, size_t dim, const double *mean, const double *cholesky) {
  (void)L, (void)dim, (void)mean, (void)cholesky;
  return false;
}
