/* --prepare and its companions, for every command that takes a series. */
#ifndef CLI_EXTRACT_PREPARATION_H
#define CLI_EXTRACT_PREPARATION_H

#include "extract/grid.h"
#include "series/series.h"

enum {
    PREPARE_DEFAULT = -1,
    /* 0 to 3 are the values of tdafeat_prepare. */
    PREPARE_PAPER = 4
};

typedef struct {
    int mode;
    int missing; /* one less than a tdafeat_missing */
    size_t calibration;
    gboolean freeze_caps;
} PrepareOptions;

/* Sets the defaults and adds the options. */
void prepare_options_add(PrepareOptions *options, Arguments *arguments);

/* Settles a default mode: causal for the prices of a price file, or returns if they are to be
 * monitored, and none for anything else. */
void prepare_options_settle(PrepareOptions *options, const SeriesFile *file, gboolean monitored);

/* Gives an extractor the channels and a settled preparation. `paper` is done before the extractor
 * sees the series, so for it that is none. */
gboolean prepare_configure(const PrepareOptions *options, size_t channels, tdafeat_context *context,
                           tdafeat_extractor *extractor, GError **error);

/* Prepares the first `*length` samples of a series into `values`, with their indices unless that is
 * NULL, and sets `*length` to how many that gives. */
gboolean prepare_series(const PrepareOptions *options, const SeriesFile *file, const Series *series,
                        tdafeat_context *context, double *values, size_t *indices, size_t *length,
                        GError **error);

/* For series_file_note(). */
char *prepare_describe(const PrepareOptions *options);

/* Fails with the context's message about a series, and the line of sample `bad_index` unless that
 * is SIZE_MAX. TRUE for TDAFEAT_OK. */
gboolean check_series(tdafeat_context *context, tdafeat_status status, const SeriesFile *file,
                      const Series *series, size_t bad_index, GError **error);

#endif
