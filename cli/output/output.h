/* Buffered output: a stream, or a file that appears whole or not at all. Writing cannot fail; the
 * first failure is kept, and output_check(), output_flush() and output_commit() report it. */
#ifndef CLI_OUTPUT_OUTPUT_H
#define CLI_OUTPUT_OUTPUT_H

#include <glib.h>

typedef struct Output Output;

/* NULL or "-" is standard output. Open outputs before long work, so that a bad path fails at once.
 * A pipe or a device is written directly, and a symbolic link is followed. */
Output *output_open(const char *path, GError **error);

/* Call it before writing, for rows that others read as they come: a file is then written in place,
 * and each flush lasts. `keep` appends to what the file holds. */
gboolean output_make_live(Output *output, gboolean keep, gboolean *is_empty, GError **error);

/* An output that only collects, for a thread to fill and output_append() to pass on. */
Output *output_new_buffer(void);

/* Without a commit, this discards what was written and leaves an earlier file as it was. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

void output_write(Output *output, const void *bytes, size_t length);
void output_text(Output *output, const char *text);
/* Moves what `buffer` has collected to `output`. */
void output_append(Output *output, Output *buffer);

/* For formatting in place: room for `length` bytes, and then the end of those that were used. */
char *output_reserve(Output *output, size_t length);
void output_advance(Output *output, const char *end);

/* FALSE if a write has failed or a signal has come. Cheap enough for each row. */
gboolean output_check(Output *output, GError **error);
/* Whether the reader of a pipe has gone, after which writing does nothing. */
gboolean output_is_closed(const Output *output);
gboolean output_flush(Output *output, GError **error);
/* Flushes, and gives a file its name. */
gboolean output_commit(Output *output, GError **error);

/* Opens, writes and commits. It works after a signal too, so that state can be saved. */
gboolean output_save(const char *path, const void *bytes, size_t length, GError **error);

/* Makes output_open() refuse this file, under any name. The operands of a command are protected
 * already; call it for other inputs. */
void output_protect(const char *path);

#endif
