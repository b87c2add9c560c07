/* Praat TextGrids, in the long or the short text form. */
#ifndef CLI_TOPCAP_TEXTGRID_H
#define CLI_TOPCAP_TEXTGRID_H

#include "text/span.h"

typedef struct {
    double start, end; /* in seconds */
    const char *label; /* without the space around it */
} Interval;

typedef struct {
    const char *name;
    GArray *intervals; /* of Interval, by start; NULL for a tier of points */
} Tier;

typedef struct {
    double start, end;
    GArray *tiers; /* of Tier */
    GStringChunk *strings;
} TextGrid;

/* `text` is UTF-8, and `name` is for messages. */
TextGrid *textgrid_parse(Span text, const char *name, GError **error);
TextGrid *textgrid_read(const char *path, GError **error);
void textgrid_free(TextGrid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextGrid, textgrid_free)

/* The path of the TextGrid that has the recording's name, or NULL. */
char *textgrid_beside(const char *recording);

#endif
