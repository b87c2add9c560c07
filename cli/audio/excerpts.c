#include "audio/excerpts.h"

#include "app/error.h"
#include "app/signals.h"

#include <math.h>
#include <samplerate.h>

enum {
    BLOCK = 4096,
    /* How far the filter reaches on either side, in samples at the lower rate, with some spare. */
    FILTER_REACH = 56
};

typedef struct {
    Audio *audio;
    size_t channel;
    /* `frames_in` of the file make exactly `samples_out` at the new rate. */
    size_t frames_in, samples_out;
    SRC_STATE *resampler; /* NULL if the rates are equal */
    double *frames;
    Samples *samples;
} Reader;

/* The frames of the file from `first` up to `end`. */
typedef struct {
    size_t first, end;
} Run;

static void reader_clear(Reader *reader)
{
    if (reader->resampler)
        src_delete(reader->resampler);
    g_free(reader->frames);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static size_t greatest_common_divisor(size_t a, size_t b)
{
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* The frames that an excerpt depends on. They start where the two sample grids meet, so that the
 * result is that of resampling the whole file. */
static Run run_for(const Reader *reader, const Excerpt *excerpt)
{
    if (!reader->resampler)
        return (Run){excerpt->start, excerpt->end};
    double step = (double)reader->frames_in / (double)reader->samples_out;
    double reach = FILTER_REACH * MAX(step, 1.0);
    size_t first = (size_t)CLAMP((double)excerpt->start * step - reach, 0.0, (double)EXCERPT_END);
    size_t end = (size_t)MIN((double)excerpt->end * step + reach, (double)EXCERPT_END);
    return (Run){first - first % reader->frames_in, end};
}

static size_t read_block(Reader *reader, size_t end)
{
    return audio_read(reader->audio, reader->frames, MIN(BLOCK, end - reader->audio->position));
}

/* Decodes rather than seeks, which works on pipes and finds the end of a damaged file. */
static gboolean skip_to(Reader *reader, size_t frame, GError **error)
{
    while (!reader->audio->ended && reader->audio->position < frame) {
        if (!signals_check(error))
            return FALSE;
        read_block(reader, frame);
    }
    return TRUE;
}

static gboolean keep_resampled(Reader *reader, const double *block, size_t count, gboolean last,
                               GError **error)
{
    float in[BLOCK], out[BLOCK];
    for (size_t i = 0; i < count; i++)
        in[i] = (float)block[i];
    SRC_DATA data = {.data_in = in,
                     .input_frames = (long)count,
                     .data_out = out,
                     .output_frames = BLOCK,
                     .end_of_input = last,
                     .src_ratio = (double)reader->samples_out / (double)reader->frames_in};
    do {
        int failure = src_process(reader->resampler, &data);
        if (failure)
            return fail_data(error, "cannot resample %s: %s", reader->audio->name,
                             src_strerror(failure));
        double *kept = samples_extend(reader->samples, (size_t)data.output_frames_gen,
                                      reader->audio->name, error);
        if (!kept)
            return FALSE;
        for (long i = 0; i < data.output_frames_gen; i++)
            kept[i] = out[i];
        data.input_frames -= data.input_frames_used;
        /* The end of `in` may be the start of `out`, which libsamplerate takes for an overlap. */
        data.data_in = data.input_frames ? data.data_in + data.input_frames_used : in;
    } while (data.input_frames_used > 0 || data.output_frames_gen > 0);
    return TRUE;
}

static gboolean keep_block(Reader *reader, size_t count, gboolean last, GError **error)
{
    const Audio *audio = reader->audio;
    double resampler_input[BLOCK];
    double *block = reader->resampler ? resampler_input
                                      : samples_extend(reader->samples, count, audio->name, error);
    if (!block)
        return FALSE;
    for (size_t i = 0; i < count; i++) {
        block[i] = audio_sample(audio, reader->frames + i * audio->channels, reader->channel);
        if (!isfinite(block[i]))
            return fail_data(error, "%s: sample %zu is not a finite number", audio->name,
                             audio->position - count + i);
    }
    return !reader->resampler || keep_resampled(reader, block, count, last, error);
}

static gboolean keep_run(Reader *reader, Run run, GError **error)
{
    if (!skip_to(reader, run.first, error))
        return FALSE;
    if (reader->resampler)
        src_reset(reader->resampler);
    for (gboolean last = reader->audio->ended; !last;) {
        size_t count = read_block(reader, run.end);
        last = reader->audio->ended || reader->audio->position == run.end;
        if (!signals_check(error) || !keep_block(reader, count, last, error))
            return FALSE;
    }
    return TRUE;
}

/* Reads the leading excerpts whose runs touch, and returns how many they were, or 0 on failure. */
static size_t read_neighbours(Reader *reader, Excerpt *excerpts, size_t count, GError **error)
{
    Run run = run_for(reader, &excerpts[0]);
    size_t taken = 1;
    for (; taken < count && run_for(reader, &excerpts[taken]).first <= run.end; taken++)
        run.end = MAX(run.end, run_for(reader, &excerpts[taken]).end);
    size_t base = reader->samples->count;
    if (!keep_run(reader, run, error))
        return 0;

    size_t kept = reader->samples->count - base;
    size_t run_start = run.first / reader->frames_in * reader->samples_out;
    for (size_t i = 0; i < taken; i++) {
        size_t from = MIN(excerpts[i].start - run_start, kept);
        excerpts[i].offset = base + from;
        excerpts[i].length = MIN(excerpts[i].end - run_start, kept) - from;
    }
    return taken;
}

static gboolean open_resampler(Reader *reader, size_t rate, GError **error)
{
    const Audio *audio = reader->audio;
    if (!src_is_valid_ratio((double)rate / (double)audio->rate))
        return fail_data(error, "cannot resample %s from %zu to %zu Hz: they are too far apart",
                         audio->name, audio->rate, rate);
    int failure = 0;
    reader->resampler = src_new(SRC_SINC_MEDIUM_QUALITY, 1, &failure);
    return reader->resampler ||
           fail_data(error, "cannot resample %s: %s", audio->name, src_strerror(failure));
}

gboolean excerpts_read(Audio *audio, size_t channel, size_t rate, Excerpt *excerpts, size_t count,
                       Samples *samples, GError **error)
{
    size_t divisor = greatest_common_divisor(audio->rate, rate);
    g_auto(Reader) reader = {.audio = audio,
                             .channel = channel,
                             .frames_in = audio->rate / divisor,
                             .samples_out = rate / divisor,
                             .frames = g_new(double, BLOCK * audio->channels),
                             .samples = samples};
    if (rate != audio->rate && !open_resampler(&reader, rate, error))
        return FALSE;
    for (size_t done = 0, taken = 0; done < count; done += taken) {
        taken = read_neighbours(&reader, excerpts + done, count - done, error);
        if (taken == 0)
            return FALSE;
    }
    return skip_to(&reader, EXCERPT_END, error);
}
