/* The text of descriptors: the items of a list, and the names of their columns. Numbers follow the
 * thread's locale, which the caller sets to "C". */
#ifndef TDF_DESCRIPTORS_SYNTAX_H
#define TDF_DESCRIPTORS_SYNTAX_H

#include "descriptors/catalog.h"

typedef struct tdf_column_name {
    char text[80];
} tdf_column_name;

/* Finds the entry and the arguments of one item, such as "norm:3". */
tdafeat_status tdf_parse_descriptor(tdafeat_context *context, const char *item, size_t length,
                                    tdf_descriptor *descriptor);

/* Names each column of a prepared descriptor. */
void tdf_name_columns(const tdf_descriptor *descriptor, tdf_column_name *names);

#endif
