/* The steps in a row: for one phone, and for the phones of a recording on several threads. */
#include <math.h>

#include "core/threads.h"
#include "topcap/topcap.h"

const char *tdafeat_topcap_verdict_text(tdafeat_topcap_verdict verdict)
{
    switch (verdict) {
    case TDAFEAT_TOPCAP_ACCEPTED:
        return "ok";
    case TDAFEAT_TOPCAP_SHORT:
        return "short";
    case TDAFEAT_TOPCAP_FEW_POINTS:
        return "few_points";
    case TDAFEAT_TOPCAP_NO_LOOP:
        return "no_loop";
    case TDAFEAT_TOPCAP_LONG:
        return "long";
    }
    return "unknown";
}

static size_t least_samples(const tdf_topcap_settings *settings)
{
    if (settings->min_samples)
        return settings->min_samples;
    /* The two versions of the authors' code differ by one. */
    return settings->trimming == TDAFEAT_TOPCAP_TRIM_NONE ? 500 : 501;
}

static tdafeat_status describe_cloud(tdafeat_topcap *topcap, const double *samples, size_t length,
                                     size_t delay, double *features)
{
    size_t dimension = topcap->settings.dimension;
    size_t n_points = tdf_topcap_count_points(&topcap->settings, length, delay);
    size_t n_values = tdf_size_product(n_points, dimension);
    TDF_TRY(TDF_RESERVE(topcap->context, topcap->points, n_values));
    double *points = topcap->points.items;
    TDF_TRY(tdafeat_topcap_embed(topcap, samples, length, delay, points, n_values, &n_points));
    return tdafeat_topcap_longest_bar(topcap, points, n_points, dimension, features);
}

static tdafeat_status describe_phone(tdafeat_topcap *topcap, const double *samples, size_t length,
                                     tdf_topcap_details *details, tdafeat_topcap_verdict *verdict,
                                     double *features)
{
    const tdf_topcap_settings *settings = &topcap->settings;
    *details = (tdf_topcap_details){0};
    size_t *found = details->quantities;
    features[0] = features[1] = NAN;

    tdf_topcap_trim(settings, samples, length, &found[TDAFEAT_TOPCAP_FIRST],
                    &found[TDAFEAT_TOPCAP_KEPT]);
    size_t kept = found[TDAFEAT_TOPCAP_KEPT];
    if (kept < least_samples(settings) || kept > settings->max_samples) {
        *verdict = kept > settings->max_samples ? TDAFEAT_TOPCAP_LONG : TDAFEAT_TOPCAP_SHORT;
        return TDAFEAT_OK;
    }
    samples += found[TDAFEAT_TOPCAP_FIRST];

    TDF_TRY(tdf_topcap_period(topcap, samples, kept, &found[TDAFEAT_TOPCAP_PERIOD]));
    size_t delay = tdafeat_topcap_delay(topcap, found[TDAFEAT_TOPCAP_PERIOD], kept);
    found[TDAFEAT_TOPCAP_DELAY] = delay;
    size_t points = found[TDAFEAT_TOPCAP_POINTS] = tdf_topcap_count_points(settings, kept, delay);
    if (points < settings->min_points || points > settings->max_points) {
        *verdict = points < settings->min_points ? TDAFEAT_TOPCAP_FEW_POINTS : TDAFEAT_TOPCAP_LONG;
        return TDAFEAT_OK;
    }

    TDF_TRY(describe_cloud(topcap, samples, kept, delay, features));
    *verdict = isnan(features[0]) ? TDAFEAT_TOPCAP_NO_LOOP : TDAFEAT_TOPCAP_ACCEPTED;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_features(tdafeat_topcap *topcap, const double *samples, size_t length,
                                       tdafeat_topcap_verdict *verdict, double *features)
{
    topcap->details.count = 0;
    TDF_TRY(tdf_topcap_check_samples(topcap->context, samples, 0, length));
    TDF_TRY(TDF_RESERVE(topcap->context, topcap->details, 1));
    TDF_TRY(describe_phone(topcap, samples, length, topcap->details.items, verdict, features));
    topcap->details.count = 1;
    return TDAFEAT_OK;
}

typedef struct batch {
    const tdf_topcap_settings *settings;
    const double *samples;
    const size_t *starts;
    const size_t *ends;
    size_t n_phones;
    atomic_size_t next_phone;
    tdf_topcap_details *details;
    tdafeat_topcap_verdict *verdicts;
    double *features;
} batch;

static tdafeat_status describe_remaining_phones(tdafeat_topcap *own, batch *job)
{
    own->settings = *job->settings;
    for (size_t i; (i = atomic_fetch_add(&job->next_phone, 1)) < job->n_phones;) {
        TDF_TRY(tdf_poll(own->context));
        size_t length = job->ends[i] - job->starts[i];
        const double *phone = length ? job->samples + job->starts[i] : NULL;
        TDF_TRY(describe_phone(own, phone, length, &job->details[i], &job->verdicts[i],
                               &job->features[2 * i]));
        tdf_add_progress(own->context, 1);
    }
    return TDAFEAT_OK;
}

/* A handle cannot outlive its task, so each task takes many phones to reuse the working memory. */
static tdafeat_status run_worker(tdafeat_context *context, void *job, size_t task, size_t worker)
{
    (void)task;
    (void)worker;
    tdafeat_topcap *own = NULL;
    TDF_TRY(tdafeat_topcap_new(context, &own));
    tdafeat_status status = describe_remaining_phones(own, job);
    tdafeat_topcap_free(own);
    return status;
}

tdafeat_status tdafeat_topcap_batch(tdafeat_topcap *topcap, const double *samples, size_t length,
                                    const size_t *starts, const size_t *ends, size_t n_phones,
                                    tdafeat_topcap_verdict *verdicts, double *features)
{
    tdafeat_context *context = topcap->context;
    topcap->details.count = 0;
    for (size_t i = 0; i < n_phones; i++) {
        if (starts[i] > ends[i] || ends[i] > length)
            return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                            "phone %zu runs from sample %zu to %zu, in a recording of %zu", i,
                            starts[i], ends[i], length);
        TDF_TRY(tdf_topcap_check_samples(context, samples, starts[i], ends[i]));
    }
    TDF_TRY(TDF_RESERVE(context, topcap->details, n_phones));
    batch job = {.settings = &topcap->settings,
                 .samples = samples,
                 .starts = starts,
                 .ends = ends,
                 .n_phones = n_phones,
                 .details = topcap->details.items};
    job.verdicts = verdicts;
    job.features = features;
    TDF_TRY(tdf_run_tasks_with_progress(context, tdf_worker_count(context, n_phones), run_worker,
                                        &job, n_phones));
    topcap->details.count = n_phones;
    return TDAFEAT_OK;
}

size_t tdafeat_topcap_detail(const tdafeat_topcap *topcap, size_t phone,
                             tdafeat_topcap_quantity quantity)
{
    if (phone >= topcap->details.count || (unsigned)quantity > TDAFEAT_TOPCAP_POINTS)
        return 0;
    return topcap->details.items[phone].quantities[quantity];
}
