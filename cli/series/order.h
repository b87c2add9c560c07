/* The rules for the order of a series, its repeated times and its gaps. */
#ifndef CLI_SERIES_ORDER_H
#define CLI_SERIES_ORDER_H

#include "series/series.h"

/* Puts the samples in ascending time, drops exact copies, and fills in the facts. */
void series_put_in_order(Series *series);

/* Adds a missing sample for each absent step, if the options ask for that. */
gboolean series_fill_gaps(Series *series, const SeriesOptions *options, GError **error);

#endif
