/* The file is a line with the version, a line with the SHA-256 of the rest, and a little-endian
 * GVariant that holds the library's saved streams and monitors. */
#include "watch/state.h"

#include "app/error.h"

#include <string.h>

#define SIGNATURE "tdafeat watch state "
#define FIRST_LINE SIGNATURE "1\n"
/* The key, the bookmark, the stream, and the monitor or no bytes. */
#define SERIES_TYPE "(sxxtayay)"
/* The preparation, the monitor's options, the columns, the kind of times, --by, and the series. */
#define STATE_TYPE "(ibtdsiba" SERIES_TYPE ")"

enum {
    DIGEST_LENGTH = 64,
    HEADER_LENGTH = sizeof FIRST_LINE + DIGEST_LENGTH
};

static void watched_free(void *data)
{
    Watched *series = data;
    tdafeat_monitor_free(series->monitor);
    tdafeat_stream_free(series->stream);
    g_free(series->key);
    g_free(series);
}

WatchState *watch_state_new(tdafeat_context *context)
{
    WatchState *state = g_new0(WatchState, 1);
    state->context = context;
    state->series = g_ptr_array_new_with_free_func(watched_free);
    state->by_key = g_hash_table_new(g_str_hash, g_str_equal);
    return state;
}

void watch_state_free(WatchState *state)
{
    g_hash_table_unref(state->by_key);
    g_ptr_array_unref(state->series);
    g_free(state->columns);
    g_free(state);
}

/* Takes over the members of `parts`, and frees them unless `ok`. */
static Watched *add_series(WatchState *state, Watched parts, gboolean ok)
{
    Watched *series = g_memdup2(&parts, sizeof parts);
    if (!ok) {
        watched_free(series);
        return NULL;
    }
    g_ptr_array_add(state->series, series);
    g_hash_table_insert(state->by_key, series->key, series);
    return series;
}

Watched *watch_state_series(WatchState *state, const char *key, const tdafeat_extractor *extractor,
                            GError **error)
{
    Watched *known = g_hash_table_lookup(state->by_key, key);
    if (known)
        return known;
    Watched parts = {.key = g_strdup(key)};
    gboolean ok = check(state->context, tdafeat_stream_new(extractor, &parts.stream), error);
    if (ok && state->monitoring.enabled) {
        parts.monitor = monitor_open(&state->monitoring, state->context, extractor, error);
        ok = parts.monitor != NULL;
    }
    return add_series(state, parts, ok);
}

/* Converts either way, and takes over the value. */
static GVariant *little_endian(GVariant *value)
{
    g_autoptr(GVariant) owned = g_variant_ref_sink(value);
    return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_steal_pointer(&owned) : g_variant_byteswap(owned);
}

static GVariant *take_bytes(void *bytes, size_t size)
{
    return g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, bytes, size, TRUE, g_free, bytes);
}

/* With room for the size that they ask for, the library's saves cannot fail. */
static GVariant *pack_series(const Watched *series)
{
    size_t stream_size = 0, monitor_size = 0;
    tdafeat_stream_save(series->stream, NULL, 0, &stream_size);
    void *stream = g_malloc(stream_size), *monitor = NULL;
    tdafeat_stream_save(series->stream, stream, stream_size, &stream_size);
    if (series->monitor) {
        tdafeat_monitor_save(series->monitor, NULL, 0, &monitor_size);
        monitor = g_malloc(monitor_size);
        tdafeat_monitor_save(series->monitor, monitor, monitor_size, &monitor_size);
    }
    const Bookmark *mark = &series->bookmark;
    return g_variant_new("(sxxt@ay@ay)", series->key, mark->last, mark->latest, mark->since,
                         take_bytes(stream, stream_size), take_bytes(monitor, monitor_size));
}

gboolean watch_state_save(const WatchState *state, const char *path, GError **error)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE("a" SERIES_TYPE));
    for (guint i = 0; i < state->series->len; i++)
        g_variant_builder_add_value(&list, pack_series(state->series->pdata[i]));
    g_autoptr(GVariant) body = little_endian(
        g_variant_new(STATE_TYPE, state->prepare_mode, state->monitoring.enabled,
                      (guint64)state->monitoring.baseline, state->monitoring.tolerance,
                      state->columns, state->time_kind, state->split, &list));

    const void *bytes = g_variant_get_data(body);
    size_t size = g_variant_get_size(body);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    g_autoptr(GString) file = g_string_new(NULL);
    g_string_printf(file, FIRST_LINE "%s\n", digest);
    g_string_append_len(file, bytes, (gssize)size);
    return output_save(path, file->str, file->len, error);
}

static gboolean fail_damaged(GError **error)
{
    return fail_data(error, "the state is damaged or cut short; delete it to start afresh");
}

/* Whether a series has the options of the others, and a monitor to match. */
static gboolean fits(const WatchState *state, const Watched *series)
{
    const Watched *first = state->series->len ? state->series->pdata[0] : series;
    const tdafeat_extractor *options = tdafeat_stream_extractor(series->stream);
    return tdafeat_extractor_compare(options, tdafeat_stream_extractor(first->stream)) ==
               TDAFEAT_OK &&
           (!series->monitor ||
            tdafeat_monitor_columns(series->monitor) == tdafeat_extractor_columns(options)) &&
           !g_hash_table_contains(state->by_key, series->key);
}

static gboolean unpack_series(WatchState *state, GVariant *packed, GError **error)
{
    Watched parts = {0};
    g_autoptr(GVariant) stream = NULL;
    g_autoptr(GVariant) monitor = NULL;
    g_variant_get(packed, "(sxxt@ay@ay)", &parts.key, &parts.bookmark.last, &parts.bookmark.latest,
                  &parts.bookmark.since, &stream, &monitor);
    tdafeat_status status = tdafeat_stream_restore(state->context, g_variant_get_data(stream),
                                                   g_variant_get_size(stream), &parts.stream);
    if (status == TDAFEAT_OK && state->monitoring.enabled)
        status = tdafeat_monitor_restore(state->context, g_variant_get_data(monitor),
                                         g_variant_get_size(monitor), &parts.monitor);
    gboolean ok =
        check(state->context, status, error) && (fits(state, &parts) || fail_damaged(error));
    return add_series(state, parts, ok) != NULL;
}

static gboolean unpack(WatchState *state, const char *bytes, size_t size, GError **error)
{
    g_autoptr(GBytes) aligned = g_bytes_new(bytes, size);
    g_autoptr(GVariant) body =
        little_endian(g_variant_new_from_bytes(G_VARIANT_TYPE(STATE_TYPE), aligned, FALSE));
    g_autoptr(GVariantIter) list = NULL;
    guint64 baseline;
    int kind;
    g_variant_get(body, STATE_TYPE, &state->prepare_mode, &state->monitoring.enabled, &baseline,
                  &state->monitoring.tolerance, &state->columns, &kind, &state->split, &list);
    if (state->prepare_mode < 0 || state->prepare_mode > TDAFEAT_PREPARE_CAUSAL || kind < 0 ||
        kind > TIME_NUMBER)
        return fail_damaged(error);
    state->monitoring.baseline = baseline;
    state->time_kind = (TimeKind)kind;
    for (;;) {
        g_autoptr(GVariant) packed = g_variant_iter_next_value(list);
        if (!packed)
            return state->series->len > 0 || fail_damaged(error);
        if (!unpack_series(state, packed, error))
            return FALSE;
    }
}

static gboolean read_state(WatchState *state, const char *file, size_t size, GError **error)
{
    if (size >= strlen(SIGNATURE) && !g_str_has_prefix(file, SIGNATURE))
        return fail_data(error, "this is not a state that tdafeat watch saved");
    if (size < HEADER_LENGTH || file[HEADER_LENGTH - 1] != '\n')
        return fail_damaged(error);
    if (!g_str_has_prefix(file, FIRST_LINE))
        return fail_data(error, "the state comes from a later release of tdafeat");
    const char *body = file + HEADER_LENGTH;
    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)body, size - HEADER_LENGTH);
    if (memcmp(digest, file + strlen(FIRST_LINE), DIGEST_LENGTH) != 0)
        return fail_damaged(error);
    return unpack(state, body, size - HEADER_LENGTH, error);
}

gboolean watch_state_load(WatchState *state, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_usage(error, "%s: the state must be an ordinary file", path);
    g_autofree char *file = NULL;
    gsize size;
    if (!g_file_get_contents(path, &file, &size, error))
        return FALSE;
    if (read_state(state, file, size, error))
        return TRUE;
    g_prefix_error(error, "%s: ", path);
    return FALSE;
}
