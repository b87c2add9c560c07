/** @file
 *  The ablations and the control of the multiscale paper's comparison. This header also brings in
 *  the rest of it: preparation, baselines and scores. Part of libtdafeat-baselines. */
#ifndef TDAFEAT_STUDY_H
#define TDAFEAT_STUDY_H

#include <stddef.h>
#include <stdint.h>
#include <tdafeat/baselines.h>
#include <tdafeat/features.h>
#include <tdafeat/preprocess.h>
#include <tdafeat/scores.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What an ablation leaves out, one at a time. @since 0.1 */
typedef enum tdafeat_ablation_kind {
    TDAFEAT_ABLATE_BLOCK = 0,      /**< One delay and window, such as "tau72_w336". */
    TDAFEAT_ABLATE_DESCRIPTOR = 1, /**< One descriptor, such as "entropy", with any parameters. */
    TDAFEAT_ABLATE_HOMOLOGY = 2    /**< One homology dimension, such as "h1". */
} tdafeat_ablation_kind;

/** The variants of an extractor's columns: variant 0 has them all, and each other lacks one part.
 *  Score each with tdafeat_scorer_select(), and compare them with tdafeat_composites(). To ablate
 *  the metric, compare the scores of extractors with different metrics in the same way.
 *  @since 0.1 */
typedef struct tdafeat_ablation tdafeat_ablation;

/** Lists the variants. The extractor is not kept. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_ablation_new(tdafeat_context *context,
                                                const tdafeat_extractor *extractor,
                                                tdafeat_ablation_kind kind, tdafeat_ablation **out);

/** Frees the ablation. @since 0.1 */
TDAFEAT_API void tdafeat_ablation_free(tdafeat_ablation *ablation);

/** The number of variants; 1 if there is only one part, which cannot be left out. @since 0.1 */
TDAFEAT_API size_t tdafeat_ablation_variants(const tdafeat_ablation *ablation);

/** The part that a variant lacks, "none" for variant 0; NULL past the last. @since 0.1 */
TDAFEAT_API const char *tdafeat_ablation_name(const tdafeat_ablation *ablation, size_t variant);

/** For each column, whether the variant keeps it. Valid until the next call of this function; NULL
 *  past the last variant. @since 0.1 */
TDAFEAT_API const unsigned char *tdafeat_ablation_columns(tdafeat_ablation *ablation,
                                                          size_t variant);

/** Puts values in a random order, for the control: features of a shuffled signal show what a score
 *  owes to anything but time order. A seed gives the same order on every machine. @since 0.1 */
TDAFEAT_API void tdafeat_shuffle(double *values, size_t count, uint64_t seed);

#ifdef __cplusplus
}
#endif
#endif
