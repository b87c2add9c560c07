#include <gsl/gsl_math.h>
#include <limits.h>
#include <tdafeat/scores.h>

#include "baselines/values.h"
#include "core/memory.h"
#include "study/component.h"
#include "study/spectrum.h"

static const double OFFSET = 1e-10; /* added to every denominator of MSE and SM */
static const double UNCORRELATED = 1e-12;

struct tdafeat_scorer {
    tdafeat_context *context;
    bool loading_sign, truncated_spectra;
    tdf_standardised features;
    double *representative; /* followed by its periodogram */
    bool has_periodogram;
    /* The second plan is for a whole target, which truncated spectra need. */
    tdf_spectrum_plan row_plan, target_plan;
};

tdafeat_status tdafeat_scorer_new(tdafeat_context *context, tdafeat_scorer **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_scorer){.context = context};
    return TDAFEAT_OK;
}

void tdafeat_scorer_free(tdafeat_scorer *scorer)
{
    if (!scorer)
        return;
    tdafeat_context *context = scorer->context;
    tdf_release(context, scorer->features.cells);
    tdf_release(context, scorer->representative);
    tdf_spectrum_plan_release(context, &scorer->row_plan);
    tdf_spectrum_plan_release(context, &scorer->target_plan);
    tdf_release(context, scorer);
}

void tdafeat_scorer_set_loading_sign(tdafeat_scorer *scorer, int loading_sign)
{
    scorer->loading_sign = loading_sign;
}

void tdafeat_scorer_set_truncated_spectra(tdafeat_scorer *scorer, int truncated)
{
    scorer->truncated_spectra = truncated;
}

tdafeat_status tdafeat_scorer_set_features(tdafeat_scorer *scorer, const double *features,
                                           size_t n_rows, size_t n_columns)
{
    tdafeat_context *context = scorer->context;
    if (n_columns < 1 || n_columns > TDAFEAT_MAX_SCORED_COLUMNS || n_rows > INT_MAX)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "scores take 1 to %d columns and at most %d rows, not %zu and %zu",
                        TDAFEAT_MAX_SCORED_COLUMNS, INT_MAX, n_columns, n_rows);
    if (n_rows < 2)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "scores need at least 2 rows");
    TDF_TRY(tdf_check_values(context, features, n_rows, n_columns, "a feature of row"));

    tdf_standardised matrix;
    TDF_TRY(tdf_standardise(context, features, n_rows, n_columns, &matrix));
    double *representative =
        tdf_allocate(context, n_rows + tdf_spectrum_bins(n_rows), sizeof *representative);
    tdafeat_status status = representative
                                ? tdf_first_component(context, &matrix, NULL, representative)
                                : TDAFEAT_ERR_MEMORY;
    if (status != TDAFEAT_OK) {
        tdf_release(context, matrix.cells);
        tdf_release(context, representative);
        return status;
    }
    tdf_release(context, scorer->features.cells);
    tdf_release(context, scorer->representative);
    scorer->features = matrix;
    scorer->representative = representative;
    scorer->has_periodogram = false;
    return TDAFEAT_OK;
}

static tdafeat_status require_features(const tdafeat_scorer *scorer)
{
    if (!scorer->representative)
        return tdf_fail(scorer->context, TDAFEAT_ERR_STATE, "the scorer has no features yet");
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_scorer_select(tdafeat_scorer *scorer, const unsigned char *keep)
{
    TDF_TRY(require_features(scorer));
    bool any = !keep;
    for (size_t i = 0; !any && i < scorer->features.n_columns; i++)
        any = keep[i];
    if (!any)
        return tdf_fail(scorer->context, TDAFEAT_ERR_ARGUMENT, "no column is selected");
    scorer->has_periodogram = false;
    return tdf_first_component(scorer->context, &scorer->features, keep, scorer->representative);
}

const double *tdafeat_scorer_representative(const tdafeat_scorer *scorer)
{
    return scorer->representative;
}

/* Half of one bin's part in the divergence from the midpoint of two spectra. */
static double divergence_term(double share, double other_share)
{
    return share > 0.0 ? 0.5 * share * log(2.0 * share / (share + other_share)) : 0.0;
}

/* The Jensen-Shannon divergence in nats; its greatest value if either spectrum has no power. */
static double divergence(const double *a, const double *b, size_t bins)
{
    double a_total = 0.0, b_total = 0.0;
    for (size_t k = 0; k < bins; k++) {
        a_total += a[k];
        b_total += b[k];
    }
    if (a_total == 0.0 || b_total == 0.0)
        return M_LN2;
    double sum = 0.0;
    for (size_t k = 0; k < bins; k++) {
        double a_share = a[k] / a_total, b_share = b[k] / b_total;
        sum += divergence_term(a_share, b_share) + divergence_term(b_share, a_share);
    }
    return fmin(fmax(sum, 0.0), M_LN2);
}

/* The target is no shorter than the representative. */
static tdafeat_status spectral_similarity(tdafeat_scorer *scorer, const double *target,
                                          size_t length, double *similarity)
{
    tdafeat_context *context = scorer->context;
    size_t n_rows = scorer->features.n_rows;
    double *power = scorer->representative + n_rows;
    if (!scorer->has_periodogram)
        TDF_TRY(tdf_periodogram(context, &scorer->row_plan, scorer->representative, n_rows, power));
    scorer->has_periodogram = true;

    double *target_power = tdf_allocate(context, tdf_spectrum_bins(length), sizeof *target_power);
    if (!target_power)
        return TDAFEAT_ERR_MEMORY;
    tdf_spectrum_plan *plan = length == n_rows ? &scorer->row_plan : &scorer->target_plan;
    tdafeat_status status = tdf_periodogram(context, plan, target, length, target_power);
    if (status == TDAFEAT_OK)
        *similarity = 1.0 / (1.0 + divergence(power, target_power, tdf_spectrum_bins(n_rows)));
    tdf_release(context, target_power);
    return status;
}

/* Without bias corrections. A constant has skewness and excess kurtosis 0. */
typedef struct moments {
    double mean, sd, skewness, kurtosis;
} moments;

static moments moments_of(const double *values, size_t count)
{
    double n = (double)count;
    moments result = {.mean = tdf_mean(values, count)};
    result.sd = sqrt(tdf_centred_dot(values, result.mean, values, result.mean, count) / n);
    if (result.sd == 0.0)
        return result;
    double cubes = 0.0, fourth_powers = 0.0;
    for (size_t i = 0; i < count; i++) {
        double z = (values[i] - result.mean) / result.sd;
        cubes += z * z * z;
        fourth_powers += z * z * z * z;
    }
    result.skewness = cubes / n;
    result.kurtosis = fourth_powers / n - 3.0;
    return result;
}

static double relative_error(double value, double wanted)
{
    return fabs(value - wanted) / (fabs(wanted) + OFFSET);
}

/* MSE and SM, for the representative rescaled to the target's mean and sd. */
static void compare_values(const tdafeat_scorer *scorer, const double *target, double *scores)
{
    size_t n_rows = scorer->features.n_rows;
    const double *s = scorer->representative;
    moments own = moments_of(s, n_rows), wanted = moments_of(target, n_rows);
    bool varies = own.sd > 0.0 && wanted.sd > 0.0;
    double covariance = tdf_centred_dot(s, own.mean, target, wanted.mean, n_rows) / (double)n_rows;
    double correlation = varies ? fmax(-1.0, fmin(covariance / own.sd / wanted.sd, 1.0)) : 0.0;
    double sign = !scorer->loading_sign && correlation <= -UNCORRELATED ? -1.0 : 1.0;

    double variance = wanted.sd * wanted.sd;
    double squared_error = varies ? 2.0 * (1.0 - sign * correlation) * variance : variance;
    scores[TDAFEAT_SCORE_MSE] = squared_error / (variance + OFFSET);

    /* Rescaling leaves no error in the mean, nor in the sd unless the representative is constant.
     */
    double errors = relative_error(varies ? wanted.sd : 0.0, wanted.sd) +
                    relative_error(sign * own.skewness, wanted.skewness) +
                    relative_error(own.kurtosis, wanted.kurtosis);
    scores[TDAFEAT_SCORE_SM] = 1.0 / (1.0 + errors / 4.0);
}

tdafeat_status tdafeat_scorer_score(tdafeat_scorer *scorer, const double *target, size_t length,
                                    size_t first_index, double *scores)
{
    TDF_TRY(require_features(scorer));
    tdafeat_context *context = scorer->context;
    size_t n_rows = scorer->features.n_rows;
    if (first_index > length || length - first_index < n_rows)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "%zu rows from sample %zu reach past the %zu samples of the target", n_rows,
                        first_index, length);
    TDF_TRY(tdf_check_values(context, target, length, 1, "the target's sample"));
    const double *aligned = target + first_index;
    if (tdf_is_constant(aligned, n_rows))
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the target is constant over the scored rows");
    bool whole = scorer->truncated_spectra;
    TDF_TRY(spectral_similarity(scorer, whole ? target : aligned, whole ? length : n_rows,
                                &scores[TDAFEAT_SCORE_SS]));
    compare_values(scorer, aligned, scores);
    return TDAFEAT_OK;
}
