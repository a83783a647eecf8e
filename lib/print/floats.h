/* Prints doubles. Each function returns the end of its text, and may use FLOATS_ROOM bytes. */
#ifndef PRINT_FLOATS_H
#define PRINT_FLOATS_H

#include <stdbool.h>
#include <stdint.h>

enum { FLOATS_ROOM = 128, FLOATS_LEAST_POWER = -310, FLOATS_MOST_POWER = 332 };

/* A power of ten: 128 bits, the highest one set, times two to the `exponent`. */
typedef struct {
    uint64_t high, low;
    int exponent;
} floats_power;

typedef struct {
    floats_power powers[FLOATS_MOST_POWER - FLOATS_LEAST_POWER + 1];
} floats_table;

void floats_table_init(floats_table *table);

/* What "%g" prints. */
char *floats_general(char *out, double value, const floats_table *table);

/*
 * As few digits as read back to the same bits, give or take one, always with a point or an
 * exponent. What isn't finite is one of the JSON strings "NaN", "Infinity" and "-Infinity".
 */
char *floats_exact(char *out, double value, const floats_table *table);

#endif
