#include "output/csv.h"

#include "text/numbers.h"

#include <math.h>

/* Every cell is written with a comma after it, and the end of the row takes the last one's place.
 * That comma is still in the buffer, which is drained only to make room for more. */

static gboolean looks_like_formula(const char *text)
{
    double number = 0;
    text += strspn(text, " ");
    return *text && strchr("=+-@\t\r", *text) &&
           !(number_parse(span_of(text), &number) && isfinite(number));
}

void csv_text(Output *output, const char *text)
{
    g_autofree char *repaired = NULL;
    if (!g_utf8_validate(text, -1, NULL)) /* a file's name can be any bytes */
        text = repaired = g_utf8_make_valid(text, -1);
    /* Semicolons and tabs too: a spreadsheet may split there, and run what follows. */
    gboolean quoted = strpbrk(text, ",;\t\"\r\n") != NULL;
    char *out = output_reserve(output, 2 * strlen(text) + sizeof "\"'\",");
    if (quoted)
        *out++ = '"';
    if (looks_like_formula(text))
        *out++ = '\'';
    for (; *text; text++) {
        if (*text == '"')
            *out++ = '"';
        *out++ = *text;
    }
    if (quoted)
        *out++ = '"';
    *out++ = ',';
    output_advance(output, out);
}

void csv_numbers(Output *output, const double *values, size_t count)
{
    char *out = output_reserve(output, count * NUMBER_TEXT_SIZE);
    for (size_t i = 0; i < count; i++) {
        if (!isnan(values[i]))
            out = number_format(out, values[i]);
        *out++ = ',';
    }
    output_advance(output, out);
}

void csv_number(Output *output, double value)
{
    csv_numbers(output, &value, 1);
}

void csv_size(Output *output, size_t value)
{
    char *out = number_format_size(output_reserve(output, NUMBER_TEXT_SIZE), value);
    *out++ = ',';
    output_advance(output, out);
}

void csv_end_row(Output *output)
{
    output_reserve(output, 0)[-1] = '\n';
}

void csv_header(Output *output, const char *names)
{
    output_text(output, names);
    output_text(output, "\n");
}
