/* A row is flushed before any state that includes its line is saved. After a crash, a replayed feed
 * may therefore repeat rows, but cannot lose one. */
#include "watch/session.h"

#include "app/error.h"
#include "app/signals.h"
#include "output/csv.h"
#include "series/feed.h"

#include <math.h>
#include <poll.h>

static const double LONGEST_NAP = 0.25; /* seconds */

typedef struct {
    const WatchOptions *options;
    tdafeat_context *context;
    WatchState *state;
    SeriesFeed *feed;
    Output *output;

    tdafeat_extractor *asked_for;       /* by the options */
    const tdafeat_extractor *extractor; /* in use; NULL before the first sample */
    GStrv column_names;
    double *row;

    gboolean unsaved;
    gboolean must_not_save; /* as when a sample was taken, and its row has not gone out */
    gint64 saved_at;
    size_t n_rows, n_bad_lines, n_skipped, n_steps_back;
} Session;

static void session_clear(Session *session)
{
    g_free(session->row);
    g_strfreev(session->column_names);
    tdafeat_extractor_free(session->asked_for);
    g_clear_pointer(&session->output, output_free);
    g_clear_pointer(&session->feed, series_feed_free);
    g_clear_pointer(&session->state, watch_state_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

static gboolean save(Session *session, GError **error)
{
    if (!session->unsaved)
        return TRUE;
    session->unsaved = FALSE;
    gboolean ok = watch_state_save(session->state, session->options->state, error);
    session->saved_at = g_get_monotonic_time();
    return ok;
}

static double seconds_until_save(const Session *session)
{
    if (!session->unsaved)
        return INFINITY;
    double passed = (double)(g_get_monotonic_time() - session->saved_at) / G_USEC_PER_SEC;
    return session->saved_at ? fmax(0, session->options->save_every - passed) : 0;
}

/* The last lines before a lull must not wait for the next one to be saved. The naps are short
 * because a signal that comes just before one does not end it. */
static gboolean wait_for_input(int descriptor, void *user, GError **error)
{
    Session *session = user;
    while (signals_check(error)) {
        struct pollfd input = {.fd = descriptor, .events = POLLIN};
        if (poll(&input, 1, (int)ceil(1000 * fmin(seconds_until_save(session), LONGEST_NAP))) > 0)
            return TRUE;
        if (seconds_until_save(session) == 0 && !save(session, error))
            return FALSE;
    }
    return FALSE;
}

/* Not before the first sample, so that a run that is refused changes no file. */
static gboolean start_output(Session *session, GError **error)
{
    gboolean is_empty;
    if (!output_make_live(session->output, session->options->state != NULL, &is_empty, error))
        return FALSE;
    if (!is_empty)
        return TRUE;
    series_write_stamp_names(session->output, series_feed_file(session->feed));
    for (GStrv name = session->column_names; *name; name++)
        csv_text(session->output, *name);
    if (session->state->monitoring.enabled)
        monitor_write_names(session->output);
    csv_end_row(session->output);
    return output_flush(session->output, error);
}

static gboolean begin(Session *session, const char *first_key, GError **error)
{
    const SeriesFile *file = series_feed_file(session->feed);
    session->extractor =
        watch_settle(session->options, file, session->asked_for, session->state, error);
    const Watched *first = session->extractor ? watch_state_series(session->state, first_key,
                                                                   session->extractor, error)
                                              : NULL;
    if (!first)
        return FALSE;
    series_feed_on_wait(session->feed, wait_for_input, session);
    if (first->monitor && !tdafeat_monitor_ready(first->monitor))
        note("the first %zu rows are the monitor's baseline",
             tdafeat_monitor_baseline(first->monitor));
    session->column_names = grid_column_names(session->extractor);
    session->row = g_new(double, tdafeat_extractor_columns(session->extractor));
    return start_output(session, error);
}

static gboolean write_row(Session *session, Watched *series, const FeedSample *sample,
                          GError **error)
{
    Output *output = session->output;
    if (sample->key)
        csv_text(output, sample->key);
    csv_size(output, (size_t)tdafeat_stream_count(series->stream) - 1);
    if (sample->time_style.kind != TIME_NONE)
        csv_time(output, sample->time_style, sample->time);
    csv_numbers(output, session->row, tdafeat_extractor_columns(session->extractor));
    if (series->monitor)
        monitor_write_cells(output, series->monitor, session->column_names);
    csv_end_row(output);
    session->n_rows++;
    return output_flush(output, error);
}

static void report_bad_line(Session *session, const char *message)
{
    note("%s; the line is left out", message);
    session->n_bad_lines++;
}

static gboolean take_sample(Session *session, Watched *series, const FeedSample *sample,
                            GError **error)
{
    tdafeat_context *context = session->context;
    int has_row;
    tdafeat_status status =
        tdafeat_stream_push(series->stream, sample->values, session->row, &has_row);
    if (status == TDAFEAT_ERR_DATA || status == TDAFEAT_ERR_NOT_FINITE) {
        g_autofree char *message =
            g_strdup_printf("%s: line %zu: %s", series_feed_file(session->feed)->path, sample->line,
                            tdafeat_context_message(context));
        report_bad_line(session, message);
    } else if (!check(context, status, error)) {
        return FALSE;
    }
    bookmark_advance(&series->bookmark, sample->time);
    session->unsaved = session->options->state != NULL;
    if (!has_row)
        return TRUE;

    session->must_not_save = TRUE;
    if (series->monitor &&
        !check(context, tdafeat_monitor_push(series->monitor, session->row), error))
        return FALSE;
    /* Input without times cannot be replayed, so nothing is gained by forgetting its samples. */
    session->must_not_save = sample->time_style.kind != TIME_NONE;
    if (!write_row(session, series, sample, error))
        return FALSE;
    session->must_not_save = FALSE;
    return TRUE;
}

/* A late line is taken where it arrives, but a whole file in reverse would give nonsense. */
static gboolean check_order(Session *session, const Watched *series, const FeedSample *sample,
                            GError **error)
{
    const Bookmark *mark = &series->bookmark;
    if (mark->since == 0 || sample->time >= mark->last)
        return TRUE;
    const char *path = series_feed_file(session->feed)->path;
    gboolean first_three_descend =
        tdafeat_stream_count(series->stream) == 2 && mark->last < mark->latest;
    if (first_three_descend) {
        session->must_not_save = TRUE;
        return fail_data(error,
                         "%s: line %zu: the times run backwards, and watch needs the oldest line "
                         "first; features reads such a file",
                         path, sample->line);
    }
    if (session->n_steps_back++ == 0)
        note("%s: line %zu: the time steps back; lines are taken as they arrive", path,
             sample->line);
    return TRUE;
}

static gboolean handle_sample(Session *session, const FeedSample *sample, GError **error)
{
    const char *key = sample->key ? sample->key : "";
    if (!session->extractor && !begin(session, key, error))
        return FALSE;
    Watched *series = watch_state_series(session->state, key, session->extractor, error);
    if (!series)
        return FALSE;
    if (sample->time_style.kind != TIME_NONE &&
        bookmark_skips(&series->bookmark, sample->time_style.kind, sample->time)) {
        if (session->n_skipped++ == 0)
            note("skipping the lines that the state has already passed");
        return TRUE;
    }
    if (!check_order(session, series, sample, error) ||
        !take_sample(session, series, sample, error))
        return FALSE;
    return session->n_rows == 0 || seconds_until_save(session) > 0 || save(session, error);
}

static gboolean follow_feed(Session *session, GError **error)
{
    for (;;) {
        FeedSample sample;
        g_autoptr(GError) cause = NULL;
        switch (series_feed_next(session->feed, &sample, &cause)) {
        case FEED_SAMPLE:
            if (!handle_sample(session, &sample, error))
                return FALSE;
            break;
        case FEED_BAD_LINE:
            report_bad_line(session, cause->message);
            break;
        case FEED_END:
            return TRUE;
        case FEED_FAILED:
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
}

static void summarise(const Session *session)
{
    if (session->n_skipped)
        note("skipped %zu line%s from before the state", session->n_skipped,
             plural(session->n_skipped));
    if (session->n_steps_back)
        note("the time stepped back on %zu line%s", session->n_steps_back,
             plural(session->n_steps_back));
    if (session->n_bad_lines)
        note("left out %zu bad line%s", session->n_bad_lines, plural(session->n_bad_lines));
    if (session->extractor && session->n_rows == 0 && session->n_skipped == 0)
        note("no row was due: the first needs %zu samples",
             tdafeat_extractor_min_samples(session->extractor));
}

/* A file that cannot be written should fail now, not when the first line has come. */
static gboolean open_outputs(Session *session, GError **error)
{
    const WatchOptions *options = session->options;
    session->output = output_open(options->output, error);
    if (!session->output || !options->state)
        return session->output != NULL;
    g_autoptr(Output) trial = output_open(options->state, error);
    return trial != NULL;
}

static gboolean open_inputs(Session *session, GError **error)
{
    const WatchOptions *options = session->options;
    output_protect(options->input);
    session->state = watch_state_new(session->context);
    if (options->state && !watch_state_load(session->state, options->state, error))
        return FALSE;
    session->feed = series_feed_open(options->input, &options->series, error);
    return session->feed != NULL;
}

gboolean watch_run(const WatchOptions *options, tdafeat_context *context, GError **error)
{
    g_auto(Session) session = {.options = options, .context = context};
    session.asked_for = grid_open(&options->grid, context, error);
    if (!session.asked_for || !open_inputs(&session, error) || !open_outputs(&session, error))
        return FALSE;
    g_autoptr(GError) ending = NULL;
    gboolean ok = follow_feed(&session, &ending);
    if (!session.must_not_save && !save(&session, error))
        return FALSE;
    if (ok)
        summarise(&session);
    else
        g_propagate_error(error, g_steal_pointer(&ending));
    return ok;
}
