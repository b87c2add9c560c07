/* The causal preparations and the rules for missing samples, one sample at a time.
 *
 * A sample is first proposed, which changes nothing that lasts, and then committed. That is what
 * lets a stream peek, and fail without having taken the sample. */
#ifndef TDF_FEATURES_PREPARER_H
#define TDF_FEATURES_PREPARER_H

#include <tdafeat/features.h>

#include "core/record.h"

/* Larger values are refused, so that no squared distance between them overflows. */
#define TDF_LARGEST_VALUE 1e150

typedef struct tdf_prepare_options {
    size_t channels;
    tdafeat_prepare kind;
    tdafeat_missing missing;
    size_t calibration;
    bool frozen_caps;
} tdf_prepare_options;

/* A value is a sample that was not dropped, or the log-return that ends at it. */
typedef struct tdf_preparer tdf_preparer;

/* How many values are held back at the start, and then prepared together; 1 if none is. */
size_t tdf_prepare_lead(const tdf_prepare_options *options);

/* How many samples come before the first value: 1 for returns, otherwise 0. */
size_t tdf_prepare_offset(const tdf_prepare_options *options);

/* The rule in force: never the default. */
tdafeat_missing tdf_missing_rule(const tdf_prepare_options *options);

/* How many samples one prepared value depends on; SIZE_MAX if on the start of the series. */
size_t tdf_prepare_history(const tdf_prepare_options *options);

size_t tdf_preparer_memory(const tdf_prepare_options *options);

tdafeat_status tdf_preparer_new(tdafeat_context *context, const tdf_prepare_options *options,
                                tdf_preparer **out);
tdafeat_status tdf_preparer_copy(const tdf_preparer *preparer, tdf_preparer **out);
void tdf_preparer_free(tdf_preparer *preparer);
void tdf_preparer_reset(tdf_preparer *preparer);

uint64_t tdf_preparer_samples(const tdf_preparer *preparer);  /* taken, with those dropped */
uint64_t tdf_preparer_values(const tdf_preparer *preparer);   /* with those held back */
uint64_t tdf_preparer_released(const tdf_preparer *preparer); /* prepared and handed out */

/* Writes the prepared samples that `sample` releases: none, one, or the whole lead. */
tdafeat_status tdf_preparer_propose(tdf_preparer *preparer, const double *sample, double *prepared,
                                    size_t *n_prepared);

/* Takes the sample last proposed. */
void tdf_preparer_commit(tdf_preparer *preparer);

void tdf_preparer_save(const tdf_preparer *preparer, tdf_writer *writer);
tdafeat_status tdf_preparer_load(tdf_preparer *preparer, tdf_reader *reader);

#endif
