/* The table of phones that `topcap features` writes, and `train` and `predict` read. */
#ifndef CLI_TOPCAP_PHONES_H
#define CLI_TOPCAP_PHONES_H

#include "output/output.h"

#include <math.h>
#include <stdint.h>
#include <tdafeat/topcap.h>

typedef enum {
    VOICELESS,
    VOICED,
    UNLABELLED
} Voicing;

/* The status of a phone that the audio does not hold whole. The others are the library's. */
#define STATUS_TRUNCATED "truncated"

enum {
    PHONE_DETAILS = TDAFEAT_TOPCAP_POINTS + 1
};

/* Its strings are interned, so they last and can be compared as pointers. */
typedef struct {
    const char *file, *speaker, *label, *status;
    Voicing voicing;
    double start, end;  /* in seconds, or in samples of a series that has no rate */
    double features[2]; /* birth and lifetime; NaN if it was rejected */
    size_t details[PHONE_DETAILS];
} Phone;

/* A phone with no label, times, status or features. */
Phone phone_new(const char *file);

static inline gboolean phone_is_accepted(const Phone *phone)
{
    return !isnan(phone->features[0]);
}

typedef GArray Phones;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Phones, g_array_unref)

Phones *phones_new(void);

static inline Phone *phones_at(const Phones *phones, size_t index)
{
    return &g_array_index(phones, Phone, index);
}

/* These write the cells of a row, and leave it open for more. */
void phones_write_names(Output *output, gboolean with_details);
void phone_write(Output *output, const Phone *phone, gboolean with_details);

/* How many phones of each voicing have one status. */
typedef struct {
    const char *status;
    size_t counts[UNLABELLED + 1];
    size_t total;
} StatusTally;

/* An array of StatusTally: the accepted first, and then the others as they appear. */
GArray *phones_tally(const Phones *phones);

/* Adds the rows of a table: ours, or the TopCap authors' birth, lifetime, class and points. */
gboolean phones_read(Phones *phones, const char *path, GError **error);

#endif
