/* The one stretch of a file that a study looks at. */
#ifndef CLI_TOPCAP_RECORD_H
#define CLI_TOPCAP_RECORD_H

#include "topcap/selection.h"

typedef struct {
    Selection selection;
    RealList starts, ends; /* one of each for every operand, or none */
} RecordOptions;

void record_options_add(RecordOptions *options, Arguments *arguments);

/* Checks them, once they are parsed, and protects the TextGrids from being overwritten. */
gboolean record_options_prepare(const RecordOptions *options, const Arguments *arguments,
                                GError **error);

typedef struct {
    char *name; /* the file, and the label and times within it */
    double *samples;
    size_t length;
    size_t rate; /* 0 for a series in text */
} Record;

void record_clear(Record *record);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

/* Reads from operand `index`: the stretch that the options give, or the longest wanted phone of its
 * TextGrid, or else all of it. */
gboolean record_read(Record *record, const RecordOptions *options, const Arguments *arguments,
                     size_t index, size_t rate, GError **error);

#endif
