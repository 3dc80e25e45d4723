/* The fields of the tables that pass between the Lua side and C. */
#ifndef ERG_BIND_FIELDS_H
#define ERG_BIND_FIELDS_H

#include <lauxlib.h>
#include <stddef.h>

/* These read from the table at the stack index `table`. */
double erg_number_field(lua_State *L, int table, const char *key, double otherwise);
bool erg_flag_field(lua_State *L, int table, const char *key);
int erg_option_field(lua_State *L, int table, const char *key, const char *const options[]);

/* An integer with all its bits, or 0 if there is none. */
size_t erg_count_field(lua_State *L, int table, const char *key);

/* The same, raising an error if it is above `most`. */
size_t erg_size_field(lua_State *L, int table, const char *key, size_t most);

/* A userdata of the class, or nullptr if the field is nil. */
void *erg_object_field(lua_State *L, int table, const char *key, const char *class_name);

/* The table's length, unless that is huge only because of holes; then, the place of the first. So
 * it is a safe size to allocate before reading the items. */
size_t erg_dense_length(lua_State *L, int table);

/* These write to the table on top of the stack. */
void erg_set_number_field(lua_State *L, const char *key, double value);
void erg_set_count_field(lua_State *L, const char *key, size_t value);
void erg_set_numbers_field(lua_State *L, const char *key, const double *values, size_t count);

/* Leaves the field nil for NaN. */
void erg_set_defined(lua_State *L, const char *key, double value);

#endif
