#include "rips/options.h"

#include <math.h>
#include <stdbool.h>

#include "core/noise_floor.h"

enum {
    FIELD_LIMIT = 65536
};

tdf_rips_options tdf_rips_default_options(void)
{
    return (tdf_rips_options){.max_homology = 1,
                              .metric = TDAFEAT_METRIC_EUCLIDEAN,
                              .threshold = INFINITY,
                              .field = 2,
                              .noise_floor = TDAFEAT_NOISE_FLOOR_AUTO};
}

tdafeat_status tdf_rips_set_max_homology(tdafeat_context *context, tdf_rips_options *options,
                                         size_t max_homology)
{
    if (max_homology > TDAFEAT_MAX_HOMOLOGY)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "the homology dimension %zu is above the limit of %d", max_homology,
                        TDAFEAT_MAX_HOMOLOGY);
    options->max_homology = max_homology;
    return TDAFEAT_OK;
}

tdafeat_status tdf_rips_set_metric(tdafeat_context *context, tdf_rips_options *options,
                                   tdafeat_metric metric)
{
    if ((unsigned)metric > TDAFEAT_METRIC_CHEBYSHEV)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown metric %d", (int)metric);
    options->metric = metric;
    return TDAFEAT_OK;
}

tdafeat_status tdf_rips_set_threshold(tdafeat_context *context, tdf_rips_options *options,
                                      double threshold)
{
    if (!(threshold >= 0.0))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the threshold must be 0 or more, not %g",
                        threshold);
    options->threshold = threshold;
    return TDAFEAT_OK;
}

static bool is_prime(size_t number)
{
    for (size_t divisor = 2; divisor * divisor <= number; divisor++)
        if (number % divisor == 0)
            return false;
    return number >= 2;
}

tdafeat_status tdf_rips_set_field(tdafeat_context *context, tdf_rips_options *options, size_t prime)
{
    if (prime >= FIELD_LIMIT || !is_prime(prime))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "the field size must be a prime below %d, and %zu is not", FIELD_LIMIT,
                        prime);
    options->field = prime;
    return TDAFEAT_OK;
}

tdafeat_status tdf_rips_set_noise_floor(tdafeat_context *context, tdf_rips_options *options,
                                        double lifetime)
{
    return tdf_set_noise_floor(context, &options->noise_floor, lifetime);
}
