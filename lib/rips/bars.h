/* From the reducer's measures to the bars that a caller sees. */
#ifndef TDF_RIPS_BARS_H
#define TDF_RIPS_BARS_H

#include "core/diagram.h"
#include "rips/options.h"

/* The size of a cloud, or of a matrix's entries. */
typedef struct tdf_extent {
    double widest;  /* range of one coordinate */
    double largest; /* absolute coordinate */
} tdf_extent;

/* Takes in one coordinate's least and greatest values. */
void tdf_extent_include(tdf_extent *extent, double low, double high);

/* 0 if no measure of such points overflows, and only those far below the noise floor underflow.
 * Otherwise the power of two to divide them by, which changes no rounding. */
int tdf_extent_exponent(tdf_extent extent);

typedef struct tdf_bar_units {
    bool squared;
    int exponent;
    tdf_extent extent;     /* after the division */
    const size_t *origins; /* the caller's number for each vertex; NULL if they are the same */
} tdf_bar_units;

/* Converts the measures to lengths, drops the bars within the noise floor, and sorts the rest. */
tdafeat_status tdf_finish_bars(tdafeat_context *context, const tdf_rips_options *options,
                               tdf_bar_units units, tdafeat_diagram *diagram);

#endif
