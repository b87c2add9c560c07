/* Turns the rows of a table into samples, for a whole file and for a feed alike. */
#ifndef CLI_SERIES_READER_H
#define CLI_SERIES_READER_H

#include "series/feed.h"
#include "series/labels.h"
#include "series/spelling.h"

typedef struct {
    Table table;
    Columns columns;
    Spelling spelling;
    Labels labels;
    gboolean keeps_offsets;
    size_t samples;

    /* The last sample. */
    double *values; /* the channels, and then the bars if there are any */
    gint64 time;
    TimeStyle time_style; /* of all so far */
} Reader;

Reader *reader_open(const char *path, const SeriesOptions *options, gboolean live, GError **error);
void reader_free(Reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, reader_free)

FeedResult reader_next(Reader *reader, GError **error);

/* The last sample's cell in the --by column. */
Span reader_key(const Reader *reader);

/* After a bad line: whether it has words where a time should be, as a total or a notice does. */
gboolean reader_at_footer(const Reader *reader);

/* Gives the file the names of its channels and says how it is read. */
void reader_describe(const Reader *reader, SeriesFile *file);

#endif
