/* The parameter studies of one phone: sweep.c runs them, and sweep_report.c draws them. */
#ifndef CLI_TOPCAP_SWEEP_H
#define CLI_TOPCAP_SWEEP_H

#include "output/output.h"

typedef enum {
    STUDY_DIMENSION,
    STUDY_SKIP,
    STUDY_DELAY
} StudyKind;

typedef struct {
    StudyKind study;
    size_t dimension, delay, skip;
    size_t points;
    double birth, lifetime, seconds; /* NaN for what was not found or not tried */
} Trial;

enum {
    VIEW_AXES = 3
};

typedef struct {
    const char *name;
    const double *samples; /* trimmed */
    size_t length, period;
    GArray *trials; /* of Trial, study by study */
    /* The cloud of the base settings, along its principal axes. */
    Trial base;
    double *view; /* base.points by view_axes, or NULL */
    size_t view_axes;
    double view_shares[VIEW_AXES];
} Sweep;

/* Distances grow as the root of the dimension, and so would the lifetime of a fixed shape. */
double trial_scaled_lifetime(const Trial *trial);

gboolean sweep_commit_report(const Sweep *sweep, Output *output, GError **error);

#endif
