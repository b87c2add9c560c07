/* PBSF: the returns of each price of a bar, and the bar's ranges. */
#include "baselines/family.h"
#include "baselines/values.h"

enum {
    OPEN,
    HIGH,
    LOW,
    CLOSE,
    PRICES
};

enum {
    LOG_RETURNS = 0,
    SIMPLE_RETURNS = PRICES,
    HIGH_LESS_LOW = 2 * PRICES,
    CLOSE_LESS_OPEN,
    COLUMNS
};

static const size_t price_order[PRICES] = {CLOSE, HIGH, LOW, OPEN};

static tdf_family_shape shape(const tdf_family_options *options)
{
    (void)options;
    return (tdf_family_shape){.n_columns = COLUMNS, .lead = 1};
}

static const char *column_name(const tdf_family_options *options, size_t column, char *buffer)
{
    (void)options;
    (void)buffer;
    static const char *const names[COLUMNS] = {
        "logret_close", "logret_high", "logret_low", "logret_open", "pct_close",
        "pct_high",     "pct_low",     "pct_open",   "hlr",         "cor"};
    return names[column];
}

static tdafeat_status compute(tdafeat_context *context, tdf_family_job *job)
{
    for (size_t i = 0; i < job->length * PRICES; i++)
        if (job->input[i] < 1.0 / TDF_LARGEST_VALUE)
            return tdf_fail(context, TDAFEAT_ERR_DATA, "bar %zu has a price that is not positive",
                            i / PRICES);
    for (size_t row = 0; row < job->n_rows; row++) {
        const double *previous = job->input + row * PRICES;
        const double *bar = previous + PRICES;
        double *cells = job->features + row * COLUMNS;
        for (size_t i = 0; i < PRICES; i++) {
            double ratio = bar[price_order[i]] / previous[price_order[i]];
            cells[LOG_RETURNS + i] = log(ratio);
            cells[SIMPLE_RETURNS + i] = ratio - 1.0;
        }
        cells[HIGH_LESS_LOW] = bar[HIGH] - bar[LOW];
        cells[CLOSE_LESS_OPEN] = bar[CLOSE] - bar[OPEN];
    }
    return TDAFEAT_OK;
}

const tdf_family tdf_pbsf = {"pbsf", TDAFEAT_INPUT_BARS, shape, column_name, compute};
