#include "topcap/recording.h"

#include "app/error.h"
#include "series/series.h"

/* Aligners round times, so a last interval may pass the end of a whole file by this much. */
static const double SLACK_SECONDS = 0.02;

static double samples_per_unit(const Recording *recording)
{
    return recording->rate ? (double)recording->rate : 1.0;
}

/* With no guard against rounding, as in the authors' code: 4.02 s at 16 kHz is sample 64,319. */
static size_t sample_at(const Recording *recording, double time)
{
    return (size_t)CLAMP(floor(time * samples_per_unit(recording)), 0.0, (double)EXCERPT_END);
}

/* The audio starts at `origin` on the clock of the phone's times. */
static void add_phone(Recording *recording, Phone phone, double origin)
{
    Excerpt excerpt = {.start = sample_at(recording, phone.start - origin),
                       .end = sample_at(recording, phone.end - origin)};
    if (phone.start - origin < -SLACK_SECONDS)
        phone.status = g_intern_static_string(STATUS_TRUNCATED);
    g_array_append_val(recording->phones, phone);
    g_array_append_val(recording->excerpts, excerpt);
}

static void add_stretch(Recording *recording, Phone phone, const Selection *selection)
{
    phone.start = selection->stretch ? selection->stretch->start : 0.0;
    phone.end = selection->stretch ? selection->stretch->end : INFINITY;
    add_phone(recording, phone, 0.0);
}

/* A part that Praat extracted with "preserve times" keeps them in its TextGrid, but not in WAV. */
static double find_origin(const TextGrid *grid, const Audio *audio)
{
    double duration = (double)audio->promised / (double)audio->rate;
    gboolean extracted = fabs(grid->end - grid->start - duration) <= SLACK_SECONDS &&
                         fabs(grid->end - duration) > SLACK_SECONDS;
    return extracted ? grid->start : 0.0;
}

static gboolean add_aligned(Recording *recording, Phone phone, const Selection *selection,
                            const char *grid_path, const Audio *audio, GError **error)
{
    g_autoptr(TextGrid) grid = textgrid_read(grid_path, error);
    const Tier *tier = NULL;
    if (!grid || !selection_find_tier(selection, grid, grid_path, &tier, error))
        return FALSE;
    for (guint i = 0; tier && i < tier->intervals->len; i++) {
        const Interval *interval = &g_array_index(tier->intervals, Interval, i);
        if (!selection_wants(selection, interval->label, &phone.voicing))
            continue;
        phone.label = g_intern_string(interval->label);
        phone.start = interval->start;
        phone.end = interval->end;
        add_phone(recording, phone, find_origin(grid, audio));
    }
    return TRUE;
}

static char *find_textgrid(const char *path, const Selection *selection)
{
    if (selection->whole || selection->frame || selection->stretch)
        return NULL;
    return selection->textgrid ? g_strdup(selection->textgrid) : textgrid_beside(path);
}

/* Marks the phones that the samples do not hold whole, and returns how many are marked. */
static size_t mark_truncated(Recording *recording, gboolean file_is_cut)
{
    size_t slack = file_is_cut ? 0 : (size_t)(SLACK_SECONDS * (double)recording->rate);
    size_t count = 0;
    for (size_t i = 0; i < recording->phones->len; i++) {
        Phone *phone = phones_at(recording->phones, i);
        const Excerpt *excerpt = recording_excerpt(recording, i);
        gboolean open_ended = isinf(phone->end);
        if (open_ended)
            phone->end = (double)(excerpt->start + excerpt->length) / samples_per_unit(recording);
        if (open_ended ? file_is_cut : excerpt->length + slack < excerpt->end - excerpt->start)
            phone->status = g_intern_static_string(STATUS_TRUNCATED);
        count += phone->status != NULL;
    }
    return count;
}

static gboolean read_audio(Recording *recording, const char *path, Phone phone,
                           const Selection *selection, GError **error)
{
    g_autoptr(Audio) audio = audio_open(path, error);
    size_t channel = AUDIO_MIX;
    if (!audio ||
        (selection->channel && !audio_find_channel(audio, selection->channel, &channel, error)))
        return FALSE;
    if (recording->rate == 0)
        recording->rate = audio->rate;

    g_autofree char *grid_path = find_textgrid(path, selection);
    recording->aligned = grid_path != NULL;
    if (!grid_path)
        add_stretch(recording, phone, selection);
    else if (!add_aligned(recording, phone, selection, grid_path, audio, error))
        return FALSE;
    if (!excerpts_read(audio, channel, recording->rate, (Excerpt *)recording->excerpts->data,
                       recording->excerpts->len, &recording->samples, error))
        return FALSE;

    size_t n_truncated = mark_truncated(recording, audio->truncated);
    double duration = (double)audio->position / (double)audio->rate;
    if (audio->truncated)
        audio_note_truncation(audio);
    else if (n_truncated > 0 && grid_path)
        note("%s has %zu phone%s outside the %g s of %s; do the two belong together?", grid_path,
             n_truncated, plural(n_truncated), duration, audio->name);
    return TRUE;
}

static gboolean read_text_series(Recording *recording, const char *path, Phone phone,
                                 const Selection *selection, GError **error)
{
    SeriesOptions options = {.column = selection->channel};
    g_autoptr(SeriesFile) file = series_file_read(path, &options, error);
    if (!file)
        return FALSE;
    Series *series = &file->series[0];
    if (series->channels > 1)
        return fail_usage(error, "TopCap takes one column");
    recording->rate = 0;
    recording->samples =
        (Samples){g_steal_pointer(&series->values), series->length, series->length};
    add_stretch(recording, phone, selection);
    Excerpt *excerpt = recording_excerpt(recording, 0);
    excerpt->offset = MIN(excerpt->start, series->length);
    excerpt->length = MIN(excerpt->end, series->length) - excerpt->offset;
    mark_truncated(recording, FALSE);
    return TRUE;
}

/* Replaces the one phone, which is the whole file. A cut file spoils only the last frame. */
static void cut_into_frames(Recording *recording, size_t frame)
{
    Phone phone = *phones_at(recording->phones, 0);
    const char *last_status = phone.status;
    size_t length = recording_excerpt(recording, 0)->length;
    g_array_set_size(recording->phones, 0);
    g_array_set_size(recording->excerpts, 0);
    for (size_t start = 0; start < length;) {
        size_t taken = MIN(frame, length - start);
        Excerpt excerpt = {start, start + taken, start, taken};
        start += taken;
        phone.start = (double)excerpt.start / samples_per_unit(recording);
        phone.end = (double)excerpt.end / samples_per_unit(recording);
        phone.status = taken < frame ? last_status : NULL;
        g_array_append_val(recording->phones, phone);
        g_array_append_val(recording->excerpts, excerpt);
    }
}

Recording *recording_read(const char *path, const Selection *selection, size_t rate, GError **error)
{
    Phone phone = phone_new(path);
    phone.speaker = selection_find_speaker(selection, path, error);
    if (!phone.speaker)
        return NULL;
    g_autoptr(Recording) recording = g_new(Recording, 1);
    *recording = (Recording){.phones = phones_new(),
                             .excerpts = g_array_new(FALSE, FALSE, sizeof(Excerpt)),
                             .rate = rate};
    /* A pipe cannot be looked at first; here it is more likely to bring audio. */
    gboolean is_audio = g_str_equal(path, "-") || audio_recognise(path);
    if (!(is_audio ? read_audio : read_text_series)(recording, path, phone, selection, error))
        return NULL;
    if (selection->frame)
        cut_into_frames(recording, selection->frame);
    return g_steal_pointer(&recording);
}

void recording_free(Recording *recording)
{
    g_array_unref(recording->phones);
    g_array_unref(recording->excerpts);
    samples_clear(&recording->samples);
    g_free(recording);
}
