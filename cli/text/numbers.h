/* Doubles to and from plain text, exactly and whatever the locale. */
#ifndef CLI_TEXT_NUMBERS_H
#define CLI_TEXT_NUMBERS_H

#include "text/span.h"

G_BEGIN_DECLS

enum {
    NUMBER_TEXT_SIZE = 32
};

/* Reads the number at `start`, with a sign, an exponent, "inf" or "nan", and returns its end, or
 * NULL if there is none. */
const char *number_scan(const char *start, const char *end, char decimal_mark, double *value);

/* Whether all of `text` is such a number, with a decimal point. */
gboolean number_parse(Span text, double *value);

/* Writes the shortest text that reads back to `value`, with no NUL, and returns its end. */
char *number_format(char text[NUMBER_TEXT_SIZE], double value);
char *number_format_size(char text[NUMBER_TEXT_SIZE], size_t value);

G_END_DECLS

#endif
