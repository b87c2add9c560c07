#include "series/sound.h"

#include "app/error.h"
#include "app/signals.h"
#include "audio/audio.h"

#include <math.h>

enum {
    BLOCK = 4096
};

/* Names the file's channels, and returns the audio's channel for each. */
static size_t *choose_channels(SeriesFile *file, const Audio *audio, const char *column,
                               GError **error)
{
    file->channel_names = g_strsplit(column && *column ? column : "1", ",", -1);
    size_t count = file->series->channels = g_strv_length(file->channel_names);
    g_autofree size_t *chosen = g_new(size_t, count);
    for (size_t i = 0; i < count; i++) {
        char **name = &file->channel_names[i];
        if (!audio_find_channel(audio, g_strstrip(*name), &chosen[i], error))
            return NULL;
        if (!column && audio->channels > 1)
            chosen[i] = AUDIO_MIX;
        g_free(*name);
        *name = chosen[i] == AUDIO_MIX
                    ? g_strdup_printf("the mean of %zu channels", audio->channels)
                    : g_strdup_printf("channel %zu", chosen[i] + 1);
    }
    return g_steal_pointer(&chosen);
}

static gboolean read_samples(Series *series, Audio *audio, const size_t *chosen, GError **error)
{
    g_autofree double *frames = g_new(double, BLOCK * audio->channels);
    g_auto(Samples) samples = {0};
    while (!audio->ended) {
        size_t count = audio_read(audio, frames, BLOCK);
        double *values = samples_extend(&samples, count * series->channels, audio->name, error);
        if (!values || !signals_check(error))
            return FALSE;
        for (size_t frame = 0; frame < count; frame++) {
            gboolean missing = FALSE;
            for (size_t i = 0; i < series->channels; i++) {
                double value = audio_sample(audio, frames + frame * audio->channels, chosen[i]);
                missing |= !isfinite(value);
                *values++ = isfinite(value) ? value : NAN;
            }
            series->facts.missing += (size_t)missing;
        }
    }
    series->values = g_steal_pointer(&samples.items);
    series->length = audio->position;
    return series->length > 0 || fail_data(error, "%s holds no samples", audio->name);
}

SeriesFile *sound_read(const char *path, const SeriesOptions *options, GError **error)
{
    if (options->by && !g_str_equal(options->by, "none")) {
        fail_usage(error, "%s is audio, which has no column for --by", path);
        return NULL;
    }
    g_autoptr(Audio) audio = audio_open(path, error);
    if (!audio)
        return NULL;
    g_autoptr(SeriesFile) file = series_file_new(path);
    file->series = g_new0(Series, 1);
    file->count = 1;
    g_autofree size_t *chosen = choose_channels(file, audio, options->column, error);
    if (!chosen || !read_samples(file->series, audio, chosen, error))
        return NULL;
    if (audio->truncated)
        audio_note_truncation(audio);
    g_autofree char *names = g_strjoinv(", ", file->channel_names);
    g_string_append_printf(file->layout, "audio: %zu channel%s at %zu Hz\nvalues: %s\n",
                           audio->channels, plural(audio->channels), audio->rate, names);
    return g_steal_pointer(&file);
}
