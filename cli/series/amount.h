/* Cells that hold a number as people write it: -1,234.5, 1.234,5 EUR, (12), 3%. */
#ifndef CLI_SERIES_AMOUNT_H
#define CLI_SERIES_AMOUNT_H

#include "text/span.h"

/* The two ways to read a number, as bits of a set. */
enum {
    DECIMAL_POINT = 1,
    DECIMAL_COMMA = 2,
    DECIMAL_EITHER = DECIMAL_POINT | DECIMAL_COMMA
};

/* Reads the cell with one decimal mark. Thousands marks must stand where thousands are. */
gboolean amount_parse(Span cell, unsigned decimal, double *value);

/* The set of marks with which the cell is a number; `value` is by the point if it can be. */
unsigned amount_readings(Span cell, double *value);

/* Whether the cell is empty, or a word for "no value". */
gboolean amount_is_missing(Span cell);

#endif
