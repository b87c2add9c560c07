#include "series/feed.h"

#include "app/error.h"
#include "app/signals.h"
#include "audio/audio.h"
#include "series/reader.h"
#include "series/sound.h"

struct SeriesFeed {
    char *path;
    SeriesOptions options;
    Reader *reader; /* opened when the first sample is wanted, as that waits for a line */
    SeriesFile *file;
    GString *key;
    gboolean sound; /* the file holds every sample, and they are given in turn */
    size_t given;
};

SeriesFeed *series_feed_open(const char *path, const SeriesOptions *options, GError **error)
{
    if (options->gaps == GAPS_FILL) {
        fail_usage(error, "--gaps fill needs the whole series, to know its step");
        return NULL;
    }
    gboolean sound = audio_recognise(path);
    SeriesFile *file = sound ? sound_read(path, options, error) : series_file_new(path);
    if (!file)
        return NULL;
    SeriesFeed *feed = g_new(SeriesFeed, 1);
    *feed = (SeriesFeed){g_strdup(path), *options, NULL, file, g_string_new(NULL), sound, 0};
    return feed;
}

void series_feed_free(SeriesFeed *feed)
{
    g_clear_pointer(&feed->reader, reader_free);
    series_file_free(feed->file);
    g_string_free(feed->key, TRUE);
    g_free(feed->path);
    g_free(feed);
}

const SeriesFile *series_feed_file(const SeriesFeed *feed)
{
    return feed->file;
}

void series_feed_on_wait(SeriesFeed *feed, TextWaitHook hook, void *user)
{
    if (!feed->sound)
        text_file_on_wait(feed->reader->table.file, hook, user);
}

static FeedResult next_of_sound(SeriesFeed *feed, FeedSample *sample, GError **error)
{
    const Series *series = feed->file->series;
    if (!signals_check(error))
        return FEED_FAILED;
    if (feed->given == series->length)
        return FEED_END;
    *sample = (FeedSample){.values = series->values + feed->given * series->channels};
    sample->line = ++feed->given;
    return FEED_SAMPLE;
}

FeedResult series_feed_next(SeriesFeed *feed, FeedSample *sample, GError **error)
{
    if (feed->sound)
        return next_of_sound(feed, sample, error);
    if (!feed->reader && !(feed->reader = reader_open(feed->path, &feed->options, TRUE, error)))
        return FEED_FAILED;
    Reader *reader = feed->reader;
    FeedResult result = reader_next(reader, error);
    if (result != FEED_SAMPLE)
        return result;
    if (!labels_check(&reader->labels, &reader->table, FALSE, error))
        return FEED_FAILED;

    SeriesFile *file = feed->file;
    if (file->count == 0) {
        reader_describe(reader, file);
        file->series = g_new(Series, 1);
        file->series[file->count++] =
            (Series){.channels = reader->columns.channels, .time_style = reader->time_style};
    }
    Span key = reader_key(reader);
    g_string_append_len(g_string_truncate(feed->key, 0), key.start, (gssize)span_length(key));
    *sample = (FeedSample){file->by_name ? feed->key->str : NULL, reader->values,
                           reader->time_style, reader->time, reader->table.line};
    return FEED_SAMPLE;
}
