/* Doubles to and from decimal text, exactly and whatever the locale. */
#ifndef ERG_BASE_DECIMAL_H
#define ERG_BASE_DECIMAL_H

#include <stdint.h>

enum { ERG_DECIMAL_ROOM = 32, ERG_LARGEST_POWER = 342 };

__extension__ typedef unsigned __int128 erg_uint128;

/* 10^k is a little above or equal to mantissa[i] * 2^exponent[i], where i = k + ERG_LARGEST_POWER.
 */
typedef struct {
  erg_uint128 mantissa[2 * ERG_LARGEST_POWER + 1];
  int16_t exponent[2 * ERG_LARGEST_POWER + 1];
} erg_powers_of_ten;

void erg_fill_powers_of_ten(erg_powers_of_ten *powers);

/* Writes 17 digits in the style of "%.17g", with no terminator, and returns their end. `text` has
 * room for ERG_DECIMAL_ROOM characters. */
char *erg_format_decimal(const erg_powers_of_ten *powers, double value, char *text);

/* Reads the nearest double from the start of a terminated string, and returns the end of what it
 * read, or nullptr if that is no number. Also takes "inf", "infinity" and "nan", in any case. */
const char *erg_parse_decimal(const erg_powers_of_ten *powers, const char *text, double *value);

#endif
