#include "baselines/values.h"

/* Independent partial sums, which the compiler keeps in vector registers. */
enum {
    LANES = 8
};

tdafeat_status tdf_check_values(tdafeat_context *context, const double *values, size_t count,
                                size_t width, const char *what)
{
    for (size_t i = 0; i < count * width; i++)
        if (!tdf_is_usable(values[i]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "%s %zu is %s", what, i / width,
                            isfinite(values[i]) ? "above 1e100 in size" : "not finite");
    return TDAFEAT_OK;
}

bool tdf_is_constant(const double *values, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (values[i] != values[0])
            return false;
    return true;
}

static double sum_of_lanes(const double *lanes)
{
    double sum = 0.0;
    for (size_t lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum;
}

double tdf_mean(const double *values, size_t count)
{
    double sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += values[i + lane] - values[0];
    double sum = sum_of_lanes(sums);
    for (; i < count; i++)
        sum += values[i] - values[0];
    return values[0] + sum / (double)count;
}

double tdf_centred_dot(const double *a, double a_centre, const double *b, double b_centre,
                       size_t count)
{
    double sums[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES)
        for (size_t lane = 0; lane < LANES; lane++)
            sums[lane] += (a[i + lane] - a_centre) * (b[i + lane] - b_centre);
    double sum = sum_of_lanes(sums);
    for (; i < count; i++)
        sum += (a[i] - a_centre) * (b[i] - b_centre);
    return sum;
}
