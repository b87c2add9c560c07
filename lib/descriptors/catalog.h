/* The table of descriptors. To add one, write its function in catalog.c and give it an entry. */
#ifndef TDF_DESCRIPTORS_CATALOG_H
#define TDF_DESCRIPTORS_CATALOG_H

#include <tdafeat/distance.h>
#include <tdafeat/vectorize.h>

#include "descriptors/bars.h"

enum {
    TDF_MAX_PARAMETERS = 10
};

typedef struct tdf_descriptor tdf_descriptor;

typedef struct tdf_descriptor_entry {
    /* Both the help and the grammar: the name, then each parameter after a colon. Those in
     * brackets are optional, and are NaN when absent unless a default follows `=`. */
    const char *usage;
    const char *summary;
    /* Checks the arguments, and sets the rest of the descriptor. One plain column needs none. */
    tdafeat_status (*prepare)(tdafeat_context *context, tdf_descriptor *descriptor);
    /* Either one number that cannot fail... */
    double (*value)(const tdf_bars *bars, const double *arguments);
    /* ...or any number of columns. `earlier` is read only for a descriptor with a lag. */
    tdafeat_status (*columns)(const tdf_descriptor *descriptor, const tdf_bars *bars,
                              const tdf_bars *earlier, double *values);
} tdf_descriptor_entry;

/* An entry with its arguments: one item of a list. */
struct tdf_descriptor {
    const tdf_descriptor_entry *entry;
    double arguments[TDF_MAX_PARAMETERS]; /* in the order of the usage */
    size_t n_named;                       /* how many of them the column names show */
    /* The columns are rows by points. An axis with a label adds "_<label><number>" to each name. */
    size_t n_rows, n_points;
    const char *row_label, *point_label;
    size_t lag;
    tdafeat_vectorizer *vectorizer;
    tdafeat_distance *distance;
};

extern const tdf_descriptor_entry tdf_catalog[];
extern const size_t tdf_catalog_size;

#endif
