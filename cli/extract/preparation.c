#include "extract/preparation.h"

#include "app/error.h"

void prepare_options_add(PrepareOptions *options, Arguments *arguments)
{
    *options = (PrepareOptions){.mode = PREPARE_DEFAULT, .missing = -1, .calibration = 1416};
    ARGUMENTS_ADD(arguments,
                  option_choice("prepare", &options->mode, "none|returns|standardize|causal|paper",
                                "Preparation (causal for prices, otherwise none)"),
                  option_size("calibration", &options->calibration, "N",
                              "Samples that calibrate causal and standardize (1416)"),
                  option_flag("freeze-caps", &options->freeze_caps,
                              "Keep the causal caps of the first calibration"),
                  option_choice("missing", &options->missing, "error|carry|drop",
                                "Missing samples (carry for returns and causal, otherwise error)"));
}

void prepare_options_settle(PrepareOptions *options, const SeriesFile *file, gboolean monitored)
{
    if (options->mode != PREPARE_DEFAULT)
        return;
    /* The caps of causal would clip a crash to an ordinary hour. */
    options->mode = !file->prices ? TDAFEAT_PREPARE_NONE
                    : monitored   ? TDAFEAT_PREPARE_RETURNS
                                  : TDAFEAT_PREPARE_CAUSAL;
}

gboolean prepare_configure(const PrepareOptions *options, size_t channels, tdafeat_context *context,
                           tdafeat_extractor *extractor, GError **error)
{
    tdafeat_prepare mode =
        options->mode == PREPARE_PAPER ? TDAFEAT_PREPARE_NONE : (tdafeat_prepare)options->mode;
    tdafeat_missing missing = (tdafeat_missing)(options->missing + 1);
    if (options->calibration < 2)
        return fail_usage(error, "--calibration must be at least 2");
    return check(context, tdafeat_extractor_set_channels(extractor, channels), error) &&
           check(context, tdafeat_extractor_set_prepare(extractor, mode), error) &&
           check(context, tdafeat_extractor_set_calibration(extractor, options->calibration),
                 error) &&
           check(context, tdafeat_extractor_set_frozen_caps(extractor, options->freeze_caps),
                 error) &&
           check(context, tdafeat_extractor_set_missing(extractor, missing), error);
}

gboolean prepare_series(const PrepareOptions *options, const SeriesFile *file, const Series *series,
                        tdafeat_context *context, double *values, size_t *indices, size_t *length,
                        GError **error)
{
    g_autoptr(tdafeat_extractor) extractor = NULL;
    if (!check(context, tdafeat_extractor_new(context, &extractor), error) ||
        !prepare_configure(options, series->channels, context, extractor, error))
        return FALSE;
    size_t bad_index = SIZE_MAX;
    tdafeat_status status = tdafeat_extractor_prepare(extractor, series->values, *length, values,
                                                      indices, length, &bad_index);
    return check_series(context, status, file, series, bad_index, error);
}

char *prepare_describe(const PrepareOptions *options)
{
    switch (options->mode) {
    case TDAFEAT_PREPARE_RETURNS:
        return g_strdup("prepared as log-returns");
    case TDAFEAT_PREPARE_STANDARDIZE:
        return g_strdup_printf("standardized by the first %zu samples", options->calibration);
    case TDAFEAT_PREPARE_CAUSAL:
        return g_strdup_printf("prepared as causal: log-returns, capped and scaled by the %s %zu",
                               options->freeze_caps ? "first" : "last", options->calibration);
    case PREPARE_PAPER:
        return g_strdup("prepared as in the paper, which sees the whole series: not for backtests");
    default:
        return g_strdup("no preparation");
    }
}

gboolean check_series(tdafeat_context *context, tdafeat_status status, const SeriesFile *file,
                      const Series *series, size_t bad_index, GError **error)
{
    if (status == TDAFEAT_OK)
        return TRUE;
    if (status == TDAFEAT_ERR_NOT_FINITE && bad_index != SIZE_MAX)
        fail_data(error,
                  "the value at index %zu is missing, NaN or infinite; --missing carry or "
                  "--missing drop lets such samples pass",
                  bad_index);
    else if (status == TDAFEAT_ERR_DATA && file->prices && bad_index != SIZE_MAX)
        fail_data(error, "%s; --prepare none takes prices as they are",
                  tdafeat_context_message(context));
    else
        check(context, status, error);
    g_autofree char *place = series_locate(file, series, bad_index);
    g_prefix_error(error, "%s: ", place);
    return FALSE;
}
