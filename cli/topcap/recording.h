/* The selected phones of one file, with their samples. The file is audio, or a series in text. */
#ifndef CLI_TOPCAP_RECORDING_H
#define CLI_TOPCAP_RECORDING_H

#include "audio/excerpts.h"
#include "topcap/selection.h"

typedef struct {
    Phones *phones;   /* with no status yet, but for the truncated ones */
    GArray *excerpts; /* an Excerpt for each phone */
    Samples samples;
    size_t rate;      /* of the samples; 0 for a series in text, whose times count samples */
    gboolean aligned; /* a TextGrid gave the phones */
} Recording;

/* A `rate` of 0 keeps the file's own. */
Recording *recording_read(const char *path, const Selection *selection, size_t rate,
                          GError **error);
void recording_free(Recording *recording);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recording, recording_free)

static inline Excerpt *recording_excerpt(const Recording *recording, size_t phone)
{
    return &g_array_index(recording->excerpts, Excerpt, phone);
}

#endif
