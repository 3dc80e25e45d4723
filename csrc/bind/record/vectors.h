/* The recorded forms of the families whose values or parameters are vectors. */
#ifndef ERG_BIND_RECORD_VECTORS_H
#define ERG_BIND_RECORD_VECTORS_H

#include "bind/record/recorder.h"

/* Returns false if the function has no recorded form. */
bool erg_record_vector_family(lua_State *L, erg_recorder *recorder, const char *family,
                              const char *function);

/* mc.mvnormal and mc.mvnormal_precision. Each pushes an object that has :logpdf(x). */
void erg_record_covariance_normal(lua_State *L, erg_recorder *recorder);
void erg_record_precision_normal(lua_State *L, erg_recorder *recorder);

#endif
