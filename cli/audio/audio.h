/* WAV and FLAC files of any depth, read from start to end as doubles with a full scale of 1. */
#ifndef CLI_AUDIO_AUDIO_H
#define CLI_AUDIO_AUDIO_H

#include <glib.h>

typedef struct {
    char *name; /* the path, or "standard input" */
    size_t rate, channels;
    size_t promised; /* the frames that the header gives, or 0 if it does not say */
    size_t position; /* the frames read so far */
    gboolean ended;
    gboolean truncated; /* known once it has ended: the header promised more */
    /* private */
    struct sf_private_tag *file;
} Audio;

gboolean audio_has_extension(const char *path);

/* Whether a regular file has the extension or the first bytes of audio. "-" is standard input. */
gboolean audio_recognise(const char *path);

Audio *audio_open(const char *path, GError **error);
void audio_free(Audio *audio);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Audio, audio_free)

/* Reads up to `wanted` frames, each a sample of every channel, and returns how many there were. */
size_t audio_read(Audio *audio, double *frames, size_t wanted);

/* Tells the user how much of a truncated file there is. */
void audio_note_truncation(const Audio *audio);

/* The channel, from 0, that a number from 1, "left" or "right" names. */
gboolean audio_find_channel(const Audio *audio, const char *name, size_t *channel, GError **error);

#define AUDIO_MIX ((size_t)-1)

/* One channel of a frame, or their mean for AUDIO_MIX. */
static inline double audio_sample(const Audio *audio, const double *frame, size_t channel)
{
    if (channel != AUDIO_MIX)
        return frame[channel];
    double sum = frame[0];
    for (size_t i = 1; i < audio->channels; i++)
        sum += frame[i];
    return sum / (double)audio->channels;
}

/* Samples that grow, and fail rather than abort when memory runs out. Start with {0}. */
typedef struct {
    double *items;
    size_t count, capacity;
} Samples;

void samples_clear(Samples *samples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Samples, samples_clear)

/* Adds `count` samples for the caller to fill, and returns the first. `name` is for the message. */
double *samples_extend(Samples *samples, size_t count, const char *name, GError **error);

#endif
