/* Files of bars, as `tdafeat diagram` and other tools write them. docs/descriptors.md has the
 * rules. */
#ifndef CLI_DIAGRAMS_DIAGRAMS_H
#define CLI_DIAGRAMS_DIAGRAMS_H

#include "app/context.h"

typedef struct {
    const char *columns; /* names in place of the file's own, or NULL */
    const char *by;      /* the column that tells several diagrams apart, "none" or NULL */
    size_t homology;     /* of bars that come without a dimension */
} DiagramOptions;

/* --columns */
Option option_diagram_columns(DiagramOptions *options);

typedef struct {
    char *name; /* the file, and the value of --by after a colon */
    tdafeat_diagram *diagram;
} NamedDiagram;

/* An array of NamedDiagram that frees them, to be released before their context. */
GArray *diagrams_new(void);

static inline const NamedDiagram *diagrams_at(const GArray *diagrams, size_t index)
{
    return &g_array_index(diagrams, NamedDiagram, index);
}

/* Appends at least one. "-" is standard input. */
gboolean diagrams_read(GArray *diagrams, const char *path, const DiagramOptions *options,
                       tdafeat_context *context, GError **error);

/* An array of size_t: the dimensions in which any of them has a bar, or else just 0. */
GArray *diagrams_dimensions(const GArray *diagrams);

#endif
