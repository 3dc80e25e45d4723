/* The functions behind the tests of independent draws, of trials and of whole fits. Each part adds
 * its own to the table on top of the stack. */
#ifndef ERG_BIND_IID_PARTS_H
#define ERG_BIND_IID_PARTS_H

#include "bind/fields.h"

void erg_open_goodness(lua_State *L);
void erg_open_mean_test(lua_State *L);
void erg_open_bernoulli(lua_State *L);
void erg_open_calibration(lua_State *L);

#endif
