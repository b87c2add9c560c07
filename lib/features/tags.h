/* The fields of a saved stream. Users keep these states, so a tag never changes its meaning. */
#ifndef TDF_FEATURES_TAGS_H
#define TDF_FEATURES_TAGS_H

enum {
    TDF_TAG_CHANNELS = 1,
    TDF_TAG_DIMENSION = 2,
    TDF_TAG_DELAYS = 3,
    TDF_TAG_WINDOWS = 4,
    TDF_TAG_STRIDE = 5,
    TDF_TAG_FILTRATION = 6,
    TDF_TAG_MAX_HOMOLOGY = 7,
    TDF_TAG_METRIC = 8,
    TDF_TAG_THRESHOLD = 9,
    TDF_TAG_FIELD = 10,
    TDF_TAG_NOISE_FLOOR = 11,
    TDF_TAG_PREPARE = 12,
    TDF_TAG_CALIBRATION = 13,
    TDF_TAG_FROZEN_CAPS = 14,
    TDF_TAG_MISSING = 15,
    TDF_TAG_DESCRIPTORS = 16,

    TDF_TAG_COUNTS = 100,        /* samples and values so far */
    TDF_TAG_LAST_SAMPLE = 101,   /* NaN for a channel that has had none */
    TDF_TAG_RECENT_VALUES = 102, /* unscaled, oldest first */
    TDF_TAG_SIGNAL = 103         /* prepared, oldest first */
};

#endif
