/* What each family of baselines provides. baselines.c checks the input and sizes the output. */
#ifndef TDF_BASELINES_FAMILY_H
#define TDF_BASELINES_FAMILY_H

#include <tdafeat/baselines.h>

#include "core/context.h"

enum {
    TDF_MAX_HORIZONS = 64,
    TDF_NAME_SIZE = 48
};

typedef struct tdf_family_options {
    size_t horizons[TDF_MAX_HORIZONS];
    size_t n_horizons;
    size_t longest_horizon;
    size_t period;
    size_t window;
    size_t fit_length;
    bool with_hour;
    bool robust;
    bool ordinary_lags;
    bool all_words;
    bool start_stamps;
} tdf_family_options;

typedef struct tdf_family_shape {
    size_t n_columns;
    size_t lead;       /* the samples before the last one of the first row */
    size_t min_length; /* if that row alone does not make the series long enough */
    bool stamp_moves;  /* whether start stamps change it */
} tdf_family_shape;

typedef struct tdf_family_job {
    const tdf_family_options *options;
    const double *input;
    size_t length;
    size_t lead;
    double *features;
    size_t n_rows;
    size_t n_columns;
    size_t undefined_rates;
} tdf_family_job;

typedef struct tdf_family {
    const char *name;
    tdafeat_family_input needs;
    tdf_family_shape (*shape)(const tdf_family_options *options);
    /* A constant, or `buffer`, which has TDF_NAME_SIZE bytes. */
    const char *(*column_name)(const tdf_family_options *options, size_t column, char *buffer);
    tdafeat_status (*compute)(tdafeat_context *context, tdf_family_job *job);
} tdf_family;

extern const tdf_family tdf_lf, tdf_dtf, tdf_dcf, tdf_stlf, tdf_tde_pca, tdf_pbsf, tdf_fruits,
    tdf_netf;

/* The shape of a family with one row for each window. */
static inline tdf_family_shape tdf_window_shape(const tdf_family_options *options, size_t n_columns)
{
    return (tdf_family_shape){
        .n_columns = n_columns, .lead = options->window - 1, .stamp_moves = true};
}

/* Computes the rows from `first` up to `end`. */
typedef tdafeat_status (*tdf_rows_fn)(tdafeat_context *context, const tdf_family_job *job,
                                      size_t first, size_t end);

/* Computes every row, `rows_per_task` at a time, on the context's threads and with progress. */
tdafeat_status tdf_compute_in_pieces(tdafeat_context *context, const tdf_family_job *job,
                                     tdf_rows_fn compute, size_t rows_per_task);

#endif
