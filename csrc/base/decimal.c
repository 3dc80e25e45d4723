/* The C library's conversions follow the locale and take ten times as long. These multiply by a
 * power of ten that is good to 110 bits. That settles any 17 digits that read back exactly, and the
 * rounding of nearly any input; strtod decides the rest. */
#include "base/decimal.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 17, MOST_FAST_DIGITS = 19, MOST_DIGITS = 1100, MOST_EXPONENT = 100000 };

constexpr erg_uint128 ONE = 1;
constexpr uint64_t BEYOND_DIGITS = 100'000'000'000'000'000;

/* mantissa * 2^exponent, with the mantissa's top bit set. */
typedef struct {
  erg_uint128 mantissa;
  int exponent;
} wide;

/* The upper half of `mantissa` is not zero. */
static wide normalised(erg_uint128 mantissa, int exponent) {
  int zeros = __builtin_clzll((uint64_t)(mantissa >> 64));
  return (wide){mantissa << zeros, exponent - zeros};
}

static void store_power(erg_powers_of_ten *powers, int power, wide value) {
  powers->mantissa[ERG_LARGEST_POWER + power] = value.mantissa;
  powers->exponent[ERG_LARGEST_POWER + power] = (int16_t)value.exponent;
}

void erg_fill_powers_of_ten(erg_powers_of_ten *powers) {
  wide up = {ONE << 127, -127}, down = up;
  for (int power = 0; power <= ERG_LARGEST_POWER; power++) {
    store_power(powers, power, up);
    store_power(powers, -power, down);
    up = normalised((up.mantissa >> 3) * 5, up.exponent + 4);
    down = normalised(down.mantissa / 5, down.exponent - 1);
  }
}

/* `factor` is not zero. */
static wide times_power(const erg_powers_of_ten *powers, uint64_t factor, int power) {
  int zeros = __builtin_clzll(factor);
  /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): callers bound the power */
  erg_uint128 shifted = factor << zeros, ten = powers->mantissa[ERG_LARGEST_POWER + power];
  erg_uint128 product = shifted * (uint64_t)(ten >> 64) + (shifted * (uint64_t)ten >> 64);
  return normalised(product, powers->exponent[ERG_LARGEST_POWER + power] + 64 - zeros);
}

/* The 17 digits of a positive value as an integer, and the power of ten of the first. */
static uint64_t significant_digits(const erg_powers_of_ten *powers, double value, int *power) {
  int exponent;
  uint64_t bits = (uint64_t)(int64_t)(frexp(value, &exponent) * 0x1p53);
  for (*power = ((exponent - 1) * 78913) >> 18;; ++*power) { /* 78913 / 2^18 is log10(2) */
    wide scaled = times_power(powers, bits, DIGITS - 1 - *power);
    uint64_t twice = (uint64_t)(scaled.mantissa >> (52 - exponent - scaled.exponent));
    if ((twice + 1) / 2 < BEYOND_DIGITS)
      return (twice + 1) / 2;
  }
}

static void write_digits(uint32_t number, int count, char *text) {
  for (; count > 0; number /= 10)
    text[--count] = (char)('0' + number % 10);
}

static char *append(char *text, const char *part, size_t length) {
  memcpy(text, part, length);
  return text + length;
}

static char *format_positive(const erg_powers_of_ten *powers, double value, char *text) {
  int power, count = DIGITS;
  uint64_t number = significant_digits(powers, value, &power);
  char digits[DIGITS];
  write_digits((uint32_t)(number / 100000000), 9, digits);
  write_digits((uint32_t)(number % 100000000), 8, digits + 9);
  while (count > 1 && digits[count - 1] == '0')
    count--;

  bool scientific = power < -4 || power >= DIGITS;
  if (!scientific && power < 0)
    return append(append(text, "0.000", 1 - power), digits, count);
  int whole = scientific ? 1 : power + 1;
  text = append(text, digits, whole);
  if (count > whole)
    text = append(append(text, ".", 1), digits + whole, count - whole);
  if (!scientific)
    return text;
  text = append(text, power < 0 ? "e-" : "e+", 2);
  int width = abs(power) < 100 ? 2 : 3;
  write_digits(abs(power), width, text);
  return text + width;
}

char *erg_format_decimal(const erg_powers_of_ten *powers, double value, char *text) {
  *text = '-';
  text += signbit(value) != 0;
  if (!isfinite(value))
    return append(text, isnan(value) ? "nan" : "inf", 3);
  return value == 0 ? append(text, "0", 1) : format_positive(powers, fabs(value), text);
}

static bool is_digit(char c) {
  return c >= '0' && c <= '9';
}

/* The end of `word`, which is in lower case, if the text starts with it in any case. */
static const char *skip_word(const char *text, const char *word) {
  for (; *word; word++, text++)
    if ((*text | ' ') != *word)
      return nullptr;
  return text;
}

static const char *parse_word(const char *text, double *value) {
  const char *end = skip_word(text, "nan");
  *value = end ? NAN : INFINITY;
  end = end ? end : skip_word(text, "infinity");
  return end ? end : skip_word(text, "inf");
}

/* Returns nullptr if there are no digits. */
static const char *parse_exponent(const char *text, int *exponent) {
  int sign = *text == '-' ? -1 : 1, size = 0;
  text += *text == '-' || *text == '+';
  if (!is_digit(*text))
    return nullptr;
  for (; is_digit(*text); text++)
    size = size < MOST_EXPONENT ? 10 * size + (*text - '0') : size;
  *exponent = sign * size;
  return text;
}

/* Fails for a result outside the normal range, or too near a tie to call. */
static bool round_quickly(const erg_powers_of_ten *powers, uint64_t number, int power,
                          double *value) {
  if (number == 0 || abs(power) > ERG_LARGEST_POWER)
    return false;
  wide product = times_power(powers, number, power);
  erg_uint128 half = ONE << 74, doubt = ONE << 20, rest = product.mantissa % (2 * half);
  int biased = product.exponent + 127 + 1023;
  if ((rest > half - doubt && rest <= half) || biased < 1 || biased > 2046)
    return false;
  /* The mantissa's leading bit adds one to the exponent, and so does a carry from rounding. */
  uint64_t bits =
      ((uint64_t)(biased - 1) << 52) + (uint64_t)(product.mantissa >> 75) + (rest > half);
  memcpy(value, &bits, sizeof bits);
  return true;
}

/* Without its point, a number reads alike in every locale. */
static double round_slowly(const char *start, const char *end, int power) {
  char plain[MOST_DIGITS + ERG_DECIMAL_ROOM];
  size_t length = 0;
  for (; start < end; start++)
    if (*start != '.')
      plain[length++] = *start;
  snprintf(plain + length, ERG_DECIMAL_ROOM, "e%d", power);
  return strtod(plain, nullptr);
}

/* `number` wraps round if there are too many digits. */
static const char *add_digits(const char *text, uint64_t *number) {
  uint64_t sum = *number;
  for (; is_digit(*text); text++)
    sum = 10 * sum + (uint64_t)(*text - '0');
  *number = sum;
  return text;
}

static const char *parse_unsigned(const erg_powers_of_ten *powers, const char *start,
                                  double *value) {
  uint64_t number = 0;
  const char *point = add_digits(start, &number);
  const char *fraction = point + (*point == '.');
  const char *last = add_digits(fraction, &number);
  if (point == start && last == fraction)
    return parse_word(start, value);
  int power = 0;
  const char *end = *last == 'e' || *last == 'E' ? parse_exponent(last + 1, &power) : last;
  if (!end || last - start > MOST_DIGITS)
    return nullptr;
  power -= (int)(last - fraction);

  const char *first = start;
  while (first < last && (*first == '0' || *first == '.'))
    first++;
  bool fits = last - first - (first < point && fraction > point) <= MOST_FAST_DIGITS;
  if (first == last)
    *value = 0;
  else if (!fits || !round_quickly(powers, number, power, value))
    *value = round_slowly(first, last, power);
  return end;
}

const char *erg_parse_decimal(const erg_powers_of_ten *powers, const char *text, double *value) {
  bool negative = *text == '-';
  const char *end = parse_unsigned(powers, text + (negative || *text == '+'), value);
  if (end)
    *value = copysign(*value, negative ? -1 : 1);
  return end;
}
