/* The same reader, a line at a time, for live input. It cannot see a whole column, so a date or a
 * number that is in doubt when it arrives needs its option. Samples come in the order of their
 * lines, and gaps are not filled. */
#ifndef CLI_SERIES_FEED_H
#define CLI_SERIES_FEED_H

#include "series/series.h"
#include "text/file.h"

typedef struct SeriesFeed SeriesFeed;

/* Valid until the next call. */
typedef struct {
    const char *key; /* its value in the --by column, or NULL */
    const double *values;
    TimeStyle time_style;
    gint64 time;
    size_t line;
} FeedSample;

typedef enum {
    FEED_SAMPLE,
    FEED_BAD_LINE, /* the error names it, and the feed can go on */
    FEED_END,
    FEED_FAILED /* the error says why: a signal, a doubt, a second series without --by */
} FeedResult;

SeriesFeed *series_feed_open(const char *path, const SeriesOptions *options, GError **error);
void series_feed_free(SeriesFeed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeriesFeed, series_feed_free)

/* Waits for the next line of data. */
FeedResult series_feed_next(SeriesFeed *feed, FeedSample *sample, GError **error);

/* After the first sample: the names, and one empty series with the channels and the time style. */
const SeriesFile *series_feed_file(const SeriesFeed *feed);

/* After the first sample: as text_file_on_wait(). */
void series_feed_on_wait(SeriesFeed *feed, TextWaitHook hook, void *user);

#endif
