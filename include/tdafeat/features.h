/** @file
 *  Rows of topological features from a series, over a grid of delays and windows.
 *
 *  An extractor holds the options and runs a whole series. A stream, made from an extractor, takes
 *  samples as they come. Both give the same bits, with any stride, thread count and processor, and
 *  no row depends on a later sample.
 *
 *  A sample is one double for each channel. A row has tdafeat_extractor_columns() doubles. The
 *  definitions are in docs/features.md. */
#ifndef TDAFEAT_FEATURES_H
#define TDAFEAT_FEATURES_H

#include <stddef.h>
#include <stdint.h>
#include <tdafeat/core.h>
#include <tdafeat/descriptors.h>
#include <tdafeat/rips.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What is done to each channel before it is embedded. @since 0.1 */
typedef enum tdafeat_prepare {
    TDAFEAT_PREPARE_NONE = 0,        /**< Nothing. */
    TDAFEAT_PREPARE_RETURNS = 1,     /**< Log-returns of positive prices. */
    TDAFEAT_PREPARE_STANDARDIZE = 2, /**< Less the mean, over the sd, of the calibration samples. */
    TDAFEAT_PREPARE_CAUSAL = 3       /**< Log-returns, winsorised and scaled by rolling caps. */
} tdafeat_prepare;

/** What happens to a sample with a NaN or an infinity. Those before the first real sample are
 *  dropped under every rule. @since 0.1 */
typedef enum tdafeat_missing {
    TDAFEAT_MISSING_DEFAULT = 0, /**< Carry for returns and causal; otherwise error. */
    TDAFEAT_MISSING_ERROR = 1,   /**< The call fails with TDAFEAT_ERR_NOT_FINITE. */
    TDAFEAT_MISSING_CARRY = 2,   /**< The channel's last value is repeated. */
    TDAFEAT_MISSING_DROP = 3     /**< The sample has no row, but keeps its index. */
} tdafeat_missing;

/** Which diagrams a window gives. @since 0.1 */
typedef enum tdafeat_filtration {
    TDAFEAT_FILTRATION_RIPS = 0,     /**< Rips diagrams of the delay embedding. */
    TDAFEAT_FILTRATION_SUBLEVEL = 1, /**< Sublevel H0 of each channel; delays play no part. */
    TDAFEAT_FILTRATION_BOTH = 2      /**< The Rips columns, then the sublevel ones. */
} tdafeat_filtration;

/** The options of a multiscale extraction. @since 0.1 */
typedef struct tdafeat_extractor tdafeat_extractor;

/** Creates an extractor with the paper's grid: one channel, dimension 3, delays 72 and 168, windows
 *  of 336, 504, 720 and 1080 points, Euclidean H0 to H2, and entropy, amplitude and count, which
 *  makes 72 columns. The stride is 1 and there is no preparation. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_new(tdafeat_context *context, tdafeat_extractor **out);

/** Frees the extractor. Streams made from it live on. @since 0.1 */
TDAFEAT_API void tdafeat_extractor_free(tdafeat_extractor *extractor);

/** Sets how many values make one sample. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_channels(tdafeat_extractor *extractor,
                                                          size_t channels);

/** Sets the embedding dimension of each channel. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_dimension(tdafeat_extractor *extractor,
                                                           size_t dimension);

/** Sets the delays, in samples: 1 to 4096 distinct ones, in the order of the columns. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_delays(tdafeat_extractor *extractor,
                                                        const size_t *delays, size_t count);

/** Sets the windows, in points: 1 to 4096 distinct ones, in the order of the columns. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_windows(tdafeat_extractor *extractor,
                                                         const size_t *windows, size_t count);

/** Keeps the first row and every `stride`-th after it. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_stride(tdafeat_extractor *extractor,
                                                        size_t stride);

/** Sets what is measured in each homology dimension of each diagram: a list as for
 *  tdafeat_descriptors_new(), which may hold vectorisations, and distances from the diagram some
 *  samples earlier. The longest such lag delays the first row. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_descriptors(tdafeat_extractor *extractor,
                                                             const char *list);

/** Chooses Rips diagrams (the default), sublevel ones or both. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_filtration(tdafeat_extractor *extractor,
                                                            tdafeat_filtration filtration);

/** As tdafeat_rips_set_max_homology(). @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_max_homology(tdafeat_extractor *extractor,
                                                              size_t max_homology);

/** As tdafeat_rips_set_metric(). @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_metric(tdafeat_extractor *extractor,
                                                        tdafeat_metric metric);

/** As tdafeat_rips_set_threshold(). Descriptors see the bars that are still alive as cut at the
 *  threshold, except for one in H0. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_threshold(tdafeat_extractor *extractor,
                                                           double threshold);

/** As tdafeat_rips_set_field(). @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_field(tdafeat_extractor *extractor, size_t prime);

/** As tdafeat_rips_set_noise_floor(). @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_noise_floor(tdafeat_extractor *extractor,
                                                             double lifetime);

/** Sets the preparation. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_prepare(tdafeat_extractor *extractor,
                                                         tdafeat_prepare prepare);

/** Sets how many returns give the causal caps, or how many samples the mean and sd of
 *  standardize: at least 2, and 1416 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_calibration(tdafeat_extractor *extractor,
                                                             size_t samples);

/** If `frozen` is not 0, the causal caps stay as the first calibration leaves them. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_frozen_caps(tdafeat_extractor *extractor,
                                                             int frozen);

/** Sets the rule for missing samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_set_missing(tdafeat_extractor *extractor,
                                                         tdafeat_missing missing);

/** The values in one sample. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_channels(const tdafeat_extractor *extractor);

/** The delays, valid until they are set again; their number goes to *count. @since 0.1 */
TDAFEAT_API const size_t *tdafeat_extractor_delays(const tdafeat_extractor *extractor,
                                                   size_t *count);

/** The windows, likewise. @since 0.1 */
TDAFEAT_API const size_t *tdafeat_extractor_windows(const tdafeat_extractor *extractor,
                                                    size_t *count);

/** The numbers in one row: block after block, and in a block one homology dimension after another.
 *  @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_columns(const tdafeat_extractor *extractor);

/** The diagrams behind one row: by delay and then window, and after those the sublevel ones, by
 *  channel and then window. A block's columns do not depend on the rest of the grid, so an
 *  extractor with one delay and one window computes that block alone. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_blocks(const tdafeat_extractor *extractor);

/** Bytes that hold any column's name. @since 0.1 */
#define TDAFEAT_COLUMN_NAME_SIZE 192

/** Writes a column's name, such as "tau72_w336_h0_entropy", with its final NUL. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_column_name(const tdafeat_extractor *extractor,
                                                         size_t column, char *name,
                                                         size_t capacity);

/** The samples needed for the first row, not counting dropped ones. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_min_samples(const tdafeat_extractor *extractor);

/** The prepared samples that one row is computed from, its own included. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_span(const tdafeat_extractor *extractor);

/** The raw samples that one row depends on, its own included, if none of them is missing. A piece
 *  of a series gives the rows of the whole from its sample number `history - 1` on. SIZE_MAX if
 *  every row depends on the start of the series (standardize, frozen caps): cut the output of
 *  tdafeat_extractor_prepare() instead. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_history(const tdafeat_extractor *extractor);

/** How many rows in succession share a prepared sample, for tdafeat_monitor_new(). @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_overlap(const tdafeat_extractor *extractor);

/** The rows that `length` samples give if none is dropped, and so the most. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_max_rows(const tdafeat_extractor *extractor, size_t length);

/** About how many bytes a stream comes to hold on ordinary data; SIZE_MAX if that overflows. A
 *  batch needs no more for each thread, besides a copy of the series. @since 0.1 */
TDAFEAT_API size_t tdafeat_extractor_memory(const tdafeat_extractor *extractor);

/** Checks that two extractors have the same options.
 *  @retval TDAFEAT_ERR_ARGUMENT  They differ; the message, in the first one's context, names the
 *                                option. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_compare(const tdafeat_extractor *extractor,
                                                     const tdafeat_extractor *other);

/** Finds, without computing a diagram, whether tdafeat_extractor_run() would accept a series.
 *  @param extractor       The options.
 *  @param series          `length` samples.
 *  @param length          The number of samples.
 *  @param[out] n_rows     The rows that it gives.
 *  @param[out] bad_index  The sample at fault, or SIZE_MAX if no single one is. May be NULL.
 *  @retval TDAFEAT_ERR_TOO_SHORT   There is no row; the message says how many samples are needed.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A sample is missing, and the rule is `error`.
 *  @retval TDAFEAT_ERR_DATA        A price is not positive, or a value is above 1e150 in size.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_check(const tdafeat_extractor *extractor,
                                                   const double *series, size_t length,
                                                   size_t *n_rows, size_t *bad_index);

/** Computes the rows of a whole series, on the context's threads, reporting progress. To bound the
 *  memory for rows, give the series to tdafeat_stream_push_many() in pieces instead.
 *  @param extractor     The options.
 *  @param series        `length` samples.
 *  @param length        The number of samples.
 *  @param[out] rows     Room for `capacity` rows; see tdafeat_extractor_max_rows().
 *  @param[out] indices  For each row, where its last sample is in `series`. May be NULL.
 *  @param capacity      In rows.
 *  @param[out] n_rows   The rows written; or needed, after TDAFEAT_ERR_CAPACITY.
 *  @return As tdafeat_extractor_check(), or TDAFEAT_ERR_CAPACITY, TDAFEAT_ERR_MEMORY or
 *          TDAFEAT_ERR_CANCELLED. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_run(const tdafeat_extractor *extractor,
                                                 const double *series, size_t length, double *rows,
                                                 size_t *indices, size_t capacity, size_t *n_rows);

/** Only prepares a series, and applies the rule for missing samples; the grid plays no part.
 *  Without preparation, any run of the output gives the rows that the series gives at those indices
 *  (and perhaps some before its first).
 *  @param extractor        The options.
 *  @param series           `length` samples.
 *  @param length           The number of samples.
 *  @param[out] prepared    Room for `length` samples.
 *  @param[out] indices     Room for where each of them is in `series`. May be NULL.
 *  @param[out] n_prepared  The samples written.
 *  @param[out] bad_index   As for tdafeat_extractor_check().
 *  @return As tdafeat_extractor_check(). @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_extractor_prepare(const tdafeat_extractor *extractor,
                                                     const double *series, size_t length,
                                                     double *prepared, size_t *indices,
                                                     size_t *n_prepared, size_t *bad_index);

/** Turns samples into rows as they come. One rule covers every failure, whether a bad sample, a
 *  refused allocation or a cancel: a call that fails has taken none of its samples, and the stream
 *  is as it was. @since 0.1 */
typedef struct tdafeat_stream tdafeat_stream;

/** Creates a stream in the extractor's context, with a copy of its options.
 *  @retval TDAFEAT_ERR_MEMORY  tdafeat_extractor_memory() is over the limit. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_new(const tdafeat_extractor *extractor,
                                              tdafeat_stream **out);

/** Frees the stream. @since 0.1 */
TDAFEAT_API void tdafeat_stream_free(tdafeat_stream *stream);

/** The stream's options, valid as long as the stream. @since 0.1 */
TDAFEAT_API const tdafeat_extractor *tdafeat_stream_extractor(const tdafeat_stream *stream);

/** The samples taken so far, dropped ones included: the index of the next. @since 0.1 */
TDAFEAT_API uint64_t tdafeat_stream_count(const tdafeat_stream *stream);

/** Takes one sample, on the calling thread alone. If that completes a row, it is written to `row`
 *  and *has_row is 1; otherwise *has_row is 0. A typical push allocates nothing.
 *  @retval TDAFEAT_ERR_NOT_FINITE  The sample is missing, and the rule is `error`.
 *  @retval TDAFEAT_ERR_DATA        A price is not positive, or a value is above 1e150 in size.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_push(tdafeat_stream *stream, const double *sample,
                                               double *row, int *has_row);

/** Gives what tdafeat_stream_push() would, without taking the sample. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_peek(tdafeat_stream *stream, const double *sample,
                                               double *row, int *has_row);

/** Takes `count` samples, on the context's threads, reporting progress. The outputs are those of
 *  tdafeat_extractor_run(), with `indices` counting from the first of these samples. There are at
 *  most count / stride + 1 rows, and having none is no error. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_push_many(tdafeat_stream *stream, const double *samples,
                                                    size_t count, double *rows, size_t *indices,
                                                    size_t capacity, size_t *n_rows);

/** Takes `count` samples of history without computing their rows. Later rows are as if each had
 *  been pushed. The next row computes its windows from scratch. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_warm(tdafeat_stream *stream, const double *samples,
                                               size_t count);

/** Forgets every sample and keeps the options. @since 0.1 */
TDAFEAT_API void tdafeat_stream_reset(tdafeat_stream *stream);

/** Gives the diagram of one block (see tdafeat_extractor_blocks()) at the last sample taken.
 *  @retval TDAFEAT_ERR_TOO_SHORT  The stream has not reached its first row. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_diagram(tdafeat_stream *stream, size_t block,
                                                  tdafeat_diagram *diagram);

/** Writes the options and the recent samples, and sets *size; a NULL `buffer` asks only for the
 *  size. The bytes are versioned, checksummed and the same on every machine. Allocates nothing.
 *  @retval TDAFEAT_ERR_CAPACITY  `buffer` is too small; *size is set. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_save(const tdafeat_stream *stream, void *buffer,
                                               size_t capacity, size_t *size);

/** Creates a stream that continues a saved one, bit for bit.
 *  @retval TDAFEAT_ERR_FORMAT  The state is damaged, cut short or from a later release.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_stream_restore(tdafeat_context *context, const void *buffer,
                                                  size_t size, tdafeat_stream **out);

#ifdef __cplusplus
}
#endif
#endif
