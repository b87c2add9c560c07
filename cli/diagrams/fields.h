/* Which columns of a table hold the parts of a bar. */
#ifndef CLI_DIAGRAMS_FIELDS_H
#define CLI_DIAGRAMS_FIELDS_H

#include "diagrams/diagrams.h"
#include "series/table.h"

typedef enum {
    FIELD_DIMENSION,
    FIELD_BIRTH,
    FIELD_DEATH,
    FIELD_KEY,
    N_FIELDS,
    FIELD_IGNORED = N_FIELDS,
    FIELD_UNKNOWN
} Field;

#define NO_COLUMN SIZE_MAX

/* Birth and death always get a column. */
gboolean fields_find(const Table *table, const DiagramOptions *options, size_t columns[N_FIELDS],
                     GError **error);

/* Whether the lines of a table without rows end with the header of a diagram. */
gboolean fields_are_named(const Head *head);

#endif
