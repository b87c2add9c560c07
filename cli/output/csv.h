/* CSV that opens in pandas and in a spreadsheet. Write cells, then end the row. */
#ifndef CLI_OUTPUT_CSV_H
#define CLI_OUTPUT_CSV_H

#include "output/output.h"

/* Quoted if need be. Text that a spreadsheet would run as a formula gets an apostrophe first. */
void csv_text(Output *output, const char *text);

/* The shortest text that reads back to the same double; "inf"; nothing for NaN. */
void csv_number(Output *output, double value);
void csv_numbers(Output *output, const double *values, size_t count);
void csv_size(Output *output, size_t value);

/* Ends a row of at least one cell. */
void csv_end_row(Output *output);

/* A whole row, from names with commas between them. */
void csv_header(Output *output, const char *names);

#endif
