/* The TopCap handle, and the steps on samples that are known to be finite. */
#ifndef TDF_TOPCAP_TOPCAP_H
#define TDF_TOPCAP_TOPCAP_H

#include <tdafeat/rips.h>
#include <tdafeat/topcap.h>

#include "core/memory.h"

/* Choices and switches are plain ints, so that one table can write and read them as text. */
typedef struct tdf_topcap_settings {
    int trimming;
    double trim_threshold;
    size_t min_samples; /* 0 follows the trimming */
    size_t max_samples;
    int peak;
    size_t dimension;
    double cycles;
    size_t delay; /* 0 follows the period */
    int fallback;
    size_t skip;
    int circular;
    size_t min_points;
    size_t max_points;
} tdf_topcap_settings;

typedef struct tdf_topcap_details {
    size_t quantities[TDAFEAT_TOPCAP_POINTS + 1];
} tdf_topcap_details;

struct tdafeat_topcap {
    tdafeat_context *context;
    tdf_topcap_settings settings;
    tdafeat_cpu cpu;
    tdafeat_rips *rips;
    tdafeat_diagram *diagram;
    TDF_ARRAY(double) copy; /* the phone, rescaled for the period */
    TDF_ARRAY(double) points;
    TDF_ARRAY(tdf_topcap_details) details;
};

tdf_topcap_settings tdf_topcap_default_settings(void);
tdafeat_status tdf_topcap_check_settings(tdafeat_context *context,
                                         const tdf_topcap_settings *settings);

/* Checks samples `start` to `end` - 1. */
tdafeat_status tdf_topcap_check_samples(tdafeat_context *context, const double *samples,
                                        size_t start, size_t end);

void tdf_topcap_trim(const tdf_topcap_settings *settings, const double *samples, size_t length,
                     size_t *first, size_t *kept);
tdafeat_status tdf_topcap_period(tdafeat_topcap *topcap, const double *samples, size_t length,
                                 size_t *period);

/* The size of the cloud; 0 if no point fits. */
size_t tdf_topcap_count_points(const tdf_topcap_settings *settings, size_t length, size_t delay);

#endif
