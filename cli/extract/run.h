/* Computes and writes the rows of a file's series, on all cores and in bounded memory. */
#ifndef CLI_EXTRACT_RUN_H
#define CLI_EXTRACT_RUN_H

#include "extract/plot.h"
#include "extract/preparation.h"

typedef struct {
    const SeriesFile *file;
    const GridOptions *grid;
    const PrepareOptions *preparation; /* settled */
    const MonitorOptions *monitoring;
    GStrv column_names;
    FeaturePlot *plot; /* or NULL */
} Extraction;

/* The extractor that these options make for the file. */
tdafeat_extractor *extraction_open(const Extraction *extraction, tdafeat_context *context,
                                   GError **error);

/* Writes the header and the rows. Every series is checked first, so bad data gives no output. */
gboolean extraction_run(const Extraction *extraction, tdafeat_context *context, Output *output,
                        GError **error);

#endif
