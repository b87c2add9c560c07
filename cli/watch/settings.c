#include "watch/settings.h"

#include "app/error.h"

static gboolean start_afresh(const WatchOptions *options, const SeriesFile *file,
                             tdafeat_extractor *asked_for, WatchState *state, GError **error)
{
    PrepareOptions prepare = options->prepare;
    prepare_options_settle(&prepare, file, options->monitor.enabled);
    if (!prepare_configure(&prepare, file->series->channels, state->context, asked_for, error))
        return FALSE;
    state->prepare_mode = prepare.mode;
    state->monitoring = options->monitor;
    state->time_kind = file->series->time_style.kind;
    state->split = file->by_name != NULL;
    state->columns = g_strjoinv(",", file->channel_names);
    g_autofree char *preparation = prepare_describe(&prepare);
    series_file_note(file, preparation);
    return TRUE;
}

/* Input without a header could be any column. */
static gboolean names_differ(const char *a, const char *b)
{
    return !g_str_has_prefix(a, "column ") && !g_str_has_prefix(b, "column ") &&
           g_ascii_strcasecmp(a, b) != 0;
}

static gboolean check_input(const SeriesFile *file, const tdafeat_extractor *saved,
                            const WatchState *state, GError **error)
{
    g_autofree char *columns = g_strjoinv(",", file->channel_names);
    if (file->series->channels != tdafeat_extractor_channels(saved) ||
        names_differ(columns, state->columns))
        return fail_usage(error, "it read \"%s\", and this run reads \"%s\"", state->columns,
                          columns);
    if (file->series->time_style.kind != state->time_kind)
        return fail_usage(error, "only one of the inputs has times, or their kinds differ");
    if (file->by_name ? !state->split : state->split)
        return fail_usage(error, "the options differ in --by");
    return TRUE;
}

static gboolean check_monitoring(const MonitorOptions *asked, WatchState *state, GError **error)
{
    if (asked->enabled != state->monitoring.enabled)
        return fail_usage(error, "it has %s monitor", asked->enabled ? "no" : "a");
    state->monitoring.tolerance = asked->tolerance;
    for (guint i = 0; asked->enabled && i < state->series->len; i++) {
        tdafeat_monitor *monitor = ((Watched *)state->series->pdata[i])->monitor;
        if (asked->baseline && asked->baseline != tdafeat_monitor_baseline(monitor))
            return fail_usage(error, "its baseline has %zu rows",
                              tdafeat_monitor_baseline(monitor));
        if (!check(state->context, tdafeat_monitor_set_tolerance(monitor, asked->tolerance), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_options(const WatchOptions *options, tdafeat_extractor *asked_for,
                              const tdafeat_extractor *saved, WatchState *state, GError **error)
{
    tdafeat_context *context = state->context;
    PrepareOptions prepare = options->prepare;
    if (prepare.mode == PREPARE_DEFAULT)
        prepare.mode = state->prepare_mode;
    return prepare_configure(&prepare, tdafeat_extractor_channels(saved), context, asked_for,
                             error) &&
           check(context, tdafeat_extractor_compare(asked_for, saved), error) &&
           check_monitoring(&options->monitor, state, error);
}

const tdafeat_extractor *watch_settle(const WatchOptions *options, const SeriesFile *file,
                                      tdafeat_extractor *asked_for, WatchState *state,
                                      GError **error)
{
    if (state->series->len == 0)
        return start_afresh(options, file, asked_for, state, error) ? asked_for : NULL;
    const tdafeat_extractor *saved =
        tdafeat_stream_extractor(((Watched *)state->series->pdata[0])->stream);
    if (!check_input(file, saved, state, error) ||
        (options->rows_specified && !check_options(options, asked_for, saved, state, error))) {
        g_prefix_error(error, "cannot resume from %s: ", options->state);
        return NULL;
    }
    g_autofree char *preparation =
        g_strdup_printf("resumed from %s, with its options", options->state);
    series_file_note(file, preparation);
    return saved;
}
