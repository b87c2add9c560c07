#ifndef PRICE_LINE_H
#define PRICE_LINE_H

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* Whether the line is one number and no more: strtod alone would read "1,234.5" as 1. */
static inline bool parse_price(const char *line, double *price)
{
    char *end;
    *price = strtod(line, &end);
    return end != line && end[strspn(end, " \t\r\n")] == '\0';
}

#endif
