/* A series as --prepare leaves it, whole, for the commands that do not stream. */
#ifndef CLI_PAPER_WORKING_H
#define CLI_PAPER_WORKING_H

#include "extract/preparation.h"

#include <tdafeat/preprocess.h>

enum {
    PAPER_FACTS = TDAFEAT_PREPROCESS_RETEST_P + 1
};

/* A *position* counts the samples of the signal; an *index* counts those of the series. */
typedef struct {
    const SeriesFile *file;
    const Series *series;
    int mode;
    size_t length;
    size_t ready; /* the first position that may stamp a row: earlier ones were calibrated on it */
    double *values;            /* length by the series' channels */
    size_t *indices;           /* of each position */
    double facts[PAPER_FACTS]; /* of the last channel, if the mode is paper */
} Signal;

/* Reads a file for these options, and settles their mode. */
SeriesFile *signal_read_file(const char *path, SeriesOptions reading, PrepareOptions *preparation,
                             GError **error);

Signal *signal_prepare(tdafeat_context *context, const PrepareOptions *options,
                       const SeriesFile *file, const Series *series, GError **error);
void signal_free(Signal *signal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signal, signal_free)

/* Whether its mode promises that no value depends on a later sample, though some step could. */
gboolean signal_is_causal(const Signal *signal);

/* A copy of `width` columns that run along the whole series, such as its bars, with gaps filled as
 * the mode fills them: by spline for paper, and otherwise by the last value. What cannot be filled,
 * at the ends, is NaN. */
double *signal_fill_columns(tdafeat_context *context, const Signal *signal, const double *columns,
                            size_t width, GError **error);

#endif
