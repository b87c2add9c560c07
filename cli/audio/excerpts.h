/* Stretches of a recording, as one channel at one rate. Only they are resampled and kept, so a few
 * phones of a long recording cost little time and memory. */
#ifndef CLI_AUDIO_EXCERPTS_H
#define CLI_AUDIO_EXCERPTS_H

#include "audio/audio.h"

/* A position past the end of any recording. */
#define EXCERPT_END ((size_t)1 << (8 * sizeof(size_t) - 4))

typedef struct {
    size_t start, end;     /* what is wanted, in samples at the new rate */
    size_t offset, length; /* where it was put; shorter than wanted if the recording ends first */
} Excerpt;

/* Reads the audio to its end. The excerpts come in order of start, and may overlap. */
gboolean excerpts_read(Audio *audio, size_t channel, size_t rate, Excerpt *excerpts, size_t count,
                       Samples *samples, GError **error);

#endif
