/* The families with columns for each horizon: LF, DCF and TDE-PCA. */
#include <stdio.h>

#include "baselines/family.h"
#include "baselines/linalg.h"
#include "baselines/values.h"
#include "core/memory.h"

enum {
    DIMENSION = 3 /* of TDE-PCA's delay vectors */
};

static const char *name_with_horizon(const char *stem, size_t horizon, char *buffer)
{
    (void)snprintf(buffer, TDF_NAME_SIZE, "%s_%zu", stem, horizon);
    return buffer;
}

static tdf_family_shape lf_shape(const tdf_family_options *options)
{
    return (tdf_family_shape){.n_columns = options->n_horizons,
                              .lead = options->longest_horizon - (options->ordinary_lags ? 0 : 1),
                              .stamp_moves = true};
}

static const char *lf_name(const tdf_family_options *options, size_t column, char *buffer)
{
    return name_with_horizon(options->ordinary_lags ? "lag" : "lf", options->horizons[column],
                             buffer);
}

static tdafeat_status lf_compute(tdafeat_context *context, tdf_family_job *job)
{
    (void)context;
    const tdf_family_options *options = job->options;
    double *cell = job->features;
    for (size_t end = job->lead; end < job->length; end++)
        for (size_t i = 0; i < options->n_horizons; i++) {
            size_t horizon = options->horizons[i];
            size_t lag = options->ordinary_lags ? horizon : options->longest_horizon - horizon;
            *cell++ = job->input[end - lag];
        }
    return TDAFEAT_OK;
}

const tdf_family tdf_lf = {"lf", TDAFEAT_INPUT_SIGNAL, lf_shape, lf_name, lf_compute};

static tdf_family_shape dcf_shape(const tdf_family_options *options)
{
    return (tdf_family_shape){.n_columns = 2 * options->n_horizons,
                              .lead = options->longest_horizon,
                              .stamp_moves = true};
}

static const char *dcf_name(const tdf_family_options *options, size_t column, char *buffer)
{
    return name_with_horizon(column % 2 ? "diff" : "roc", options->horizons[column / 2], buffer);
}

static tdafeat_status dcf_compute(tdafeat_context *context, tdf_family_job *job)
{
    (void)context;
    double *cell = job->features;
    for (size_t end = job->lead; end < job->length; end++)
        for (size_t i = 0; i < job->options->n_horizons; i++) {
            double now = job->input[end];
            double before = job->input[end - job->options->horizons[i]];
            double rate = before == 0.0 ? NAN : now / before - 1.0;
            job->undefined_rates += !isfinite(rate);
            *cell++ = isfinite(rate) ? rate : 0.0;
            *cell++ = now - before;
        }
    return TDAFEAT_OK;
}

const tdf_family tdf_dcf = {"dcf", TDAFEAT_INPUT_SIGNAL, dcf_shape, dcf_name, dcf_compute};

static tdf_family_shape tde_pca_shape(const tdf_family_options *options)
{
    size_t reach = (DIMENSION - 1) * options->longest_horizon;
    bool waits_for_fit = !options->start_stamps && options->fit_length > reach;
    return (tdf_family_shape){.n_columns = options->n_horizons,
                              .lead = waits_for_fit ? options->fit_length - 1 : reach,
                              .min_length = tdf_max_size(reach + 2, options->fit_length),
                              .stamp_moves = true};
}

static const char *tde_pca_name(const tdf_family_options *options, size_t column, char *buffer)
{
    return name_with_horizon("pca", options->horizons[column], buffer);
}

static tdafeat_status fit_axis(tdafeat_context *context, const double *series, size_t length,
                               size_t delay, double *axis)
{
    size_t n_vectors = length - (DIMENSION - 1) * delay;
    double means[DIMENSION];
    double scatter[DIMENSION * DIMENSION];
    for (size_t i = 0; i < DIMENSION; i++) {
        means[i] = tdf_mean(series + i * delay, n_vectors);
        for (size_t j = 0; j <= i; j++)
            scatter[i * DIMENSION + j] = scatter[j * DIMENSION + i] = tdf_centred_dot(
                series + i * delay, means[i], series + j * delay, means[j], n_vectors);
    }
    return tdf_leading_axis(context, scatter, DIMENSION, axis);
}

static tdafeat_status tde_pca_compute(tdafeat_context *context, tdf_family_job *job)
{
    const tdf_family_options *options = job->options;
    size_t fit_length = options->fit_length ? options->fit_length : job->length;
    size_t least = (DIMENSION - 1) * options->longest_horizon + 2;
    if (fit_length < least)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "with these horizons tde-pca is fitted on at least %zu samples, not %zu",
                        least, fit_length);
    for (size_t column = 0; column < job->n_columns; column++) {
        size_t delay = options->horizons[column];
        double axis[DIMENSION];
        TDF_TRY(fit_axis(context, job->input, fit_length, delay, axis));
        const double *x =
            job->input + (options->start_stamps ? 0 : job->lead - (DIMENSION - 1) * delay);
        for (size_t row = 0; row < job->n_rows; row++)
            job->features[row * job->n_columns + column] =
                axis[0] * x[row] + axis[1] * x[row + delay] + axis[2] * x[row + 2 * delay];
    }
    return TDAFEAT_OK;
}

const tdf_family tdf_tde_pca = {"tde-pca", TDAFEAT_INPUT_SIGNAL, tde_pca_shape, tde_pca_name,
                                tde_pca_compute};
