/* The layout of a diagram, for the modules that fill or read one. */
#ifndef TDF_CORE_DIAGRAM_H
#define TDF_CORE_DIAGRAM_H

#include "core/memory.h"

typedef struct tdf_bar {
    double birth;
    double death;
} tdf_bar;

typedef struct tdf_bar_edges {
    size_t birth[2];
    size_t death[2];
} tdf_bar_edges;

/* One homology dimension. */
typedef struct tdf_barcode {
    TDF_ARRAY(tdf_bar) bars;        /* by birth, then death */
    TDF_ARRAY(tdf_bar_edges) edges; /* one for each bar, or none */
} tdf_barcode;

struct tdafeat_diagram {
    tdafeat_context *context;
    TDF_ARRAY(tdf_barcode) barcodes; /* those past the count are empty, and keep their memory */
};

/* Makes the diagram hold at least `n_dimensions` barcodes. */
tdafeat_status tdf_diagram_extend(tdafeat_diagram *diagram, size_t n_dimensions);

static inline bool tdf_bar_before(const tdf_bar *a, const tdf_bar *b)
{
    return a->birth < b->birth || (a->birth == b->birth && a->death < b->death);
}

bool tdf_bars_are_sorted(const tdf_bar *bars, size_t count);
void tdf_sort_bars(tdf_bar *bars, size_t count);

#endif
