/* The one reader of series. docs/input.md has its rules. */
#ifndef CLI_SERIES_SERIES_H
#define CLI_SERIES_SERIES_H

#include "app/arguments.h"
#include "series/times.h"

enum {
    SERIES_MAX_LINE = 1 << 20, /* bytes */
    SERIES_MAX_COLUMNS = 16384
};

enum {
    HEADER_AUTO,
    HEADER_YES,
    HEADER_NO
};

enum {
    GAPS_DEFAULT, /* keep, unless `fill_round_the_clock` */
    GAPS_KEEP,
    GAPS_FILL
};

/* All zero is the default: the file decides. */
typedef struct {
    const char *column, *time_column, *by;
    int separator, header, decimal, date_order, gaps;
    /* Set by commands, not by options. */
    gboolean fill_round_the_clock; /* by default, fill a series with 95% of its steps present */
    gboolean want_bars;            /* also read open, high, low and close, if the file has them */
    gboolean want_offsets;         /* keep the zone offset of each time that has one */
    gboolean all_columns;          /* the values are every column of numbers but the times */
} SeriesOptions;

/* --column, --time-column, --by, --gaps, and the options that settle a doubtful file. */
void series_options_add(SeriesOptions *options, Arguments *arguments);

enum {
    BAR_OPEN,
    BAR_HIGH,
    BAR_LOW,
    BAR_CLOSE,
    BAR_FIELDS
};

/* What the reader met, and did about it. */
typedef struct {
    gboolean reversed; /* the file is newest first */
    size_t missing;    /* samples with a missing value, before filling */
    size_t repeated;   /* rows whose time another row has */
    size_t duplicates; /* rows dropped as exact copies */
    size_t steps_back; /* rows with an earlier time than the row before */
    gboolean sorted;   /* those rows were moved */
    gboolean woven;    /* and that wove a few long runs of rows into each other */
    double step;       /* the usual step, in seconds (or the unit of a TIME_NUMBER); 0 if unknown */
    size_t gaps, absent_steps, filled;
    double longest_gap;
} SeriesFacts;

typedef struct {
    char *key; /* its value in the --by column, or NULL */
    size_t length, channels;
    double *values; /* length by channels, oldest first; NaN is a missing value */
    TimeStyle time_style;
    gint64 *times; /* NULL for TIME_NONE. They can repeat or step back: see the facts */
    double *bars;  /* length by BAR_FIELDS, if they were wanted and the file has them; or NULL */
    size_t *lines; /* each sample's line in the file, 0 for a filled one; NULL for audio */
    int *offsets;  /* seconds ahead of UTC, as written, if they were wanted; or NULL */
    SeriesFacts facts;
} Series;

typedef struct {
    char *path;  /* for messages */
    char *asset; /* the file's name, without folder and extension */
    char *by_name;
    char **channel_names;
    gboolean prices; /* every channel is a price of a price file */
    Series *series;  /* one, or one for each value of --by, in order of first appearance */
    size_t count;
    size_t lines_above, lines_between, lines_below; /* that hold no data */
    GString *layout; /* "label: text" lines on how the file was read, for inspect */
} SeriesFile;

/* "-" is standard input. */
SeriesFile *series_file_read(const char *path, const SeriesOptions *options, GError **error);
/* A file with its names and no series yet, for a reader to fill. */
SeriesFile *series_file_new(const char *path);
void series_file_free(SeriesFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SeriesFile, series_file_free)

/* One line on standard error that says what was read and then `preparation` (which may be NULL),
 * and one that counts what was irregular, if anything was. */
void series_file_note(const SeriesFile *file, const char *preparation);

/* What was irregular in the file, and what was done about it; "" if nothing was. */
char *series_file_irregularities(const SeriesFile *file);

/* "FILE: line 12"; "FILE: index 11" for a sample that has no line; "FILE" for SIZE_MAX. */
char *series_locate(const SeriesFile *file, const Series *series, size_t index);

/* The cells that start a table about samples: the --by column if any, index, and time if any. */
void series_write_stamp_names(Output *output, const SeriesFile *file);
void series_write_stamp(Output *output, const Series *series, size_t index);

#endif
