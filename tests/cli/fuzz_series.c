/* A libFuzzer target for the series reader, whole and as a feed. `scripts/long-checks fuzz_series`
 * runs it. The last two bytes of an input choose the options; two newlines are the defaults. */
#include "series/feed.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(gboolean condition)
{
    if (!condition)
        abort();
}

static SeriesOptions choose_options(unsigned bits)
{
    static const char *const columns[] = {NULL, NULL, "2", "3,1"};
    static const char *const times[] = {NULL, NULL, "1,2", "2"};
    return (SeriesOptions){.want_bars = bits & 1,
                           .fill_round_the_clock = bits >> 1 & 1,
                           .column = columns[bits >> 4 & 3],
                           .time_column = times[bits >> 6 & 3],
                           .by = bits >> 8 & 1 ? "2" : NULL,
                           .decimal = (int)(bits >> 12 & 3) % 3,
                           .date_order = (int)(bits >> 14 & 3),
                           .header = (bits >> 2 & 3) == 3 ? HEADER_YES + (int)(bits & 1) : 0};
}

static void check_series(const Series *series)
{
    require(series->length > 0);
    for (size_t i = 0; i < series->length * series->channels; i++)
        require(!isinf(series->values[i]));
    gboolean ascending = series->facts.sorted || series->facts.steps_back == 0;
    for (size_t i = 0; series->times && i < series->length; i++) {
        char text[TIME_TEXT_SIZE];
        time_format(text, series->time_style, series->times[i]);
        require(i == 0 || !ascending || series->times[i - 1] <= series->times[i]);
    }
}

static void read_whole(const char *path, const SeriesOptions *options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(SeriesFile) file = series_file_read(path, options, &error);
    require(!file != !error);
    for (size_t i = 0; file && i < file->count; i++)
        check_series(&file->series[i]);
    if (file)
        g_free(series_file_irregularities(file));
}

static void read_as_feed(const char *path, const SeriesOptions *options)
{
    g_autoptr(SeriesFeed) feed = series_feed_open(path, options, NULL);
    for (FeedResult result = FEED_SAMPLE; feed && result != FEED_END && result != FEED_FAILED;) {
        g_autoptr(GError) error = NULL;
        FeedSample sample;
        result = series_feed_next(feed, &sample, &error);
        require(!error == (result == FEED_SAMPLE || result == FEED_END));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    FILE *stream = tmpfile();
    require(stream && fwrite(data, 1, size - 2, stream) == size - 2 && fflush(stream) == 0);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(stream));
    SeriesOptions options =
        choose_options((data[size - 1] ^ '\n') | (unsigned)(data[size - 2] ^ '\n') << 8);
    read_whole(path, &options);
    read_as_feed(path, &options);
    fclose(stream);
    return 0;
}
