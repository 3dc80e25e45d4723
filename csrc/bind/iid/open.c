#include "bind/iid/parts.h"
#include "bind/iid/sample.h"
#include "bind/module.h"

void erg_open_iid(lua_State *L) {
  erg_open_sample(L);
  erg_open_goodness(L);
  erg_open_mean_test(L);
  erg_open_bernoulli(L);
  erg_open_calibration(L);
}
