/* The inner loops, built once for each instruction set from one plain C source. */
#ifndef TDF_DESCRIPTORS_KERNELS_H
#define TDF_DESCRIPTORS_KERNELS_H

#include "core/dispatch.h"
#include "descriptors/costs.h"

/* Sums are kept in this many lanes on every processor, so that all round alike. Arrays of lifetimes
 * are padded with zeros to a multiple of it. */
enum {
    TDF_LANES = 8
};

static inline size_t tdf_padded(size_t count)
{
    return (count + (TDF_LANES - 1)) / TDF_LANES * TDF_LANES;
}

static inline double tdf_least_of_lanes(const double *lanes)
{
    return tdf_lesser(tdf_lesser(tdf_lesser(lanes[0], lanes[4]), tdf_lesser(lanes[2], lanes[6])),
                      tdf_lesser(tdf_lesser(lanes[1], lanes[5]), tdf_lesser(lanes[3], lanes[7])));
}

typedef double tdf_row[TDF_LANES];

/* Sorts each lane down the rows, whose count is padded and not 0. */
typedef void tdf_sort_lanes_fn(tdf_row *rows, size_t count);
tdf_sort_lanes_fn TDF_EACH_ISA(tdf_sort_lanes);
/* The same, far faster, for lanes that fall and then rise. */
tdf_sort_lanes_fn TDF_EACH_ISA(tdf_merge_lanes);

/* Of the bars that have a lifetime: those that die, and not at once. */
typedef struct tdf_totals {
    size_t n_mortal;
    size_t n_immortal;
    double total;
    double longest;
} tdf_totals;

/* What the next front of an alignment is made from; see alignment.c. */
typedef struct tdf_front {
    const double *older, *last; /* also read at index -1 */
    const double *deaths[2], *drops[2];
} tdf_front;

typedef struct tdf_descriptor_kernels {
    /* Writes the padded lifetimes, with 0 for a bar that never dies. */
    tdf_totals (*measure)(const tdf_bar *bars, size_t count, double *lifetimes);
    /* -sum p ln p, for p = lifetime / total. */
    double (*entropy)(const double *lifetimes, size_t count, double total);
    /* Writes the padded (lifetime / unit)^power, and gives their sum. */
    double (*powers)(const double *lifetimes, size_t count, double unit, double power, double *out);
    tdf_sort_lanes_fn *sort_lanes, *merge_lanes;
    void (*advance_front)(tdf_front front, tdf_tariff tariff, size_t count, double *next);
    /* The last three add to padded arrays. A tent stops at the first points past its death. */
    void (*add_tent)(tdf_bar bar, double weight, const double *points, size_t count, double *sums);
    void (*add_bell)(double centre, double sigma, double weight, const double *points, size_t count,
                     double *sums);
    /* sums[i][j] += column[i] * row[j] */
    void (*add_product)(const double *column, size_t height, const double *row, size_t width,
                        double *sums);
} tdf_descriptor_kernels;

extern const tdf_descriptor_kernels TDF_EACH_ISA(tdf_descriptor_kernels);

#endif
