/* A file or standard input as UTF-8 lines, whatever its encoding and line ends: read as they
 * arrive, or all at once. */
#ifndef CLI_TEXT_FILE_H
#define CLI_TEXT_FILE_H

#include "text/span.h"

typedef struct TextFile TextFile;

/* "-" is standard input. A line of more than `line_limit` bytes is refused as soon as it is met;
 * SIZE_MAX sets no limit. */
TextFile *text_file_open(const char *path, size_t line_limit, GError **error);
void text_file_free(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_file_free)

/* The path, or "standard input". */
const char *text_file_name(const TextFile *file);

/* Waits for the next line, which is valid until the next call. FALSE at the end, and on failure,
 * which sets the error. Memory does not grow with the file. */
gboolean text_file_next_line(TextFile *file, Span *line, GError **error);

/* Called before each read, which may wait for input; returning FALSE fails that read. */
typedef gboolean (*TextWaitHook)(int descriptor, void *user, GError **error);
void text_file_on_wait(TextFile *file, TextWaitHook hook, void *user);

/* The number of the last line given, from 1. */
size_t text_file_line_number(const TextFile *file);

/* Takes the next line if it has arrived and is just a finite number. This is twice as fast as
 * finding the line first. */
gboolean text_file_next_number(TextFile *file, char decimal_mark, double *value);

/* Adds the next line to the last one, with the newline between them. FALSE as for the next line. */
gboolean text_file_extend_line(TextFile *file, Span *line, GError **error);

/* Looking ahead: after a hold, a rewind makes the last line before the hold the next one again. */
void text_file_hold(TextFile *file);
void text_file_rewind(TextFile *file);

/* From now on, bytes that are not text spoil only their line, where they stand as "~". */
void text_file_forgive_noise(TextFile *file);

/* Whether reading may have to wait, as on a pipe. */
gboolean text_file_is_live(const TextFile *file);

/* Reads all that is left. The text belongs to the file, its lines end in "\n", and a NUL follows
 * it. */
gboolean text_file_read_all(TextFile *file, Span *text, GError **error);

/* A place in text that is in memory; start with {text}. Copy it to come back. */
typedef struct {
    Span rest;
    size_t number; /* of the last line given, from 1 */
} Lines;

static inline gboolean lines_next(Lines *lines, Span *line)
{
    if (span_is_empty(lines->rest))
        return FALSE;
    const char *newline = memchr(lines->rest.start, '\n', span_length(lines->rest));
    *line = (Span){lines->rest.start, newline ? newline : lines->rest.end};
    lines->rest.start = newline ? newline + 1 : lines->rest.end;
    lines->number++;
    return TRUE;
}

#endif
