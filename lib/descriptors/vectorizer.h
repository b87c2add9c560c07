#ifndef TDF_DESCRIPTORS_VECTORIZER_H
#define TDF_DESCRIPTORS_VECTORIZER_H

#include <tdafeat/vectorize.h>

#include "descriptors/bars.h"

/* tdafeat_vectorizer_apply(), for bars that are already read and a grid that is complete. */
tdafeat_status tdf_vectorize(tdafeat_vectorizer *vectorizer, const tdf_bars *bars, double *values);

#endif
