/* Densities for the specs, as a module that is loaded by require or linked into a host. */
#ifndef SPEC_HOSTS_DENSITIES_H
#define SPEC_HOSTS_DENSITIES_H

#include <lua.h>

int luaopen_hosts_densities(lua_State *L);

#endif
