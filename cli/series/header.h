/* The names of a table's columns, from the lines above its first row. */
#ifndef CLI_SERIES_HEADER_H
#define CLI_SERIES_HEADER_H

#include "series/head.h"

/* The line before `first_row` that best names the columns, or NULL. */
const HeadLine *header_choose(const Head *head, size_t first_row);

/* Names the columns from head->header, which also sets how many there are. */
void header_name_columns(Head *head, size_t first_row);

#endif
