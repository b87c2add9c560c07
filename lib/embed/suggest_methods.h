/* The methods behind tdafeat_suggester. Each draws its curve and makes its choice. */
#ifndef TDF_EMBED_SUGGEST_METHODS_H
#define TDF_EMBED_SUGGEST_METHODS_H

#include "core/memory.h"

/* With mean 0 and standard deviation 1. */
typedef struct tdf_signal {
    const double *values;
    size_t length;
} tdf_signal;

typedef struct tdf_curve_point {
    double x, y;
} tdf_curve_point;

typedef struct tdf_finding {
    TDF_ARRAY(tdf_curve_point) curve;
    size_t choice; /* 0 if none is clear */
} tdf_finding;

static inline tdafeat_status tdf_plot(tdafeat_context *context, tdf_finding *finding, double x,
                                      double y)
{
    return TDF_APPEND(context, finding->curve, ((tdf_curve_point){x, y}));
}

/* The curves over lags have at most about this many points. */
enum {
    TDF_MOST_LAGS = 250
};

/* What the two methods that share a Fourier transform find, besides their delays. */
typedef struct tdf_rhythm {
    double period;     /* 0 if none stands out */
    bool uncorrelated; /* like white noise */
    bool drifts;       /* it hardly comes back to where it has been, so no delay is safe */
    size_t reach;      /* the lags worth looking at */
} tdf_rhythm;

tdafeat_status tdf_find_rhythm(tdafeat_context *context, tdf_signal signal, size_t max_delay,
                               tdf_finding *by_correlation, tdf_finding *by_period,
                               tdf_rhythm *rhythm);

tdafeat_status tdf_find_least_information(tdafeat_context *context, tdf_signal signal,
                                          tdf_rhythm rhythm, tdf_finding *finding);

tdafeat_status tdf_find_dimension(tdafeat_context *context, tdf_signal signal, size_t delay,
                                  size_t max_dimension, tdf_finding *finding);

/* Withdraws the choice unless the same samples, shuffled, have clearly more false neighbours. */
tdafeat_status tdf_confirm_dimension(tdafeat_context *context, tdf_signal signal,
                                     tdf_finding *finding);

#endif
