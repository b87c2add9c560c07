/* The first principal component of standardised columns, or of any selection of them. */
#ifndef TDF_STUDY_COMPONENT_H
#define TDF_STUDY_COMPONENT_H

#include "core/context.h"

/* All zeros holds nothing. */
typedef struct tdf_standardised {
    size_t n_rows, n_columns;
    double *cells;       /* the allocation; a constant column is all 0 */
    double *correlation; /* its lower triangle */
} tdf_standardised;

/* The cells are checked, and both sizes fit in an int. */
tdafeat_status tdf_standardise(tdafeat_context *context, const double *features, size_t n_rows,
                               size_t n_columns, tdf_standardised *out);

/* Projects each row on the leading axis of the columns in `keep` (NULL: all), at least one. A
 * failure leaves `component` untouched. */
tdafeat_status tdf_first_component(tdafeat_context *context, const tdf_standardised *matrix,
                                   const unsigned char *keep, double *component);

#endif
