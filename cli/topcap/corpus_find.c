/* From operands to a list of files. */
#include "app/error.h"
#include "app/signals.h"
#include "audio/audio.h"
#include "topcap/corpus.h"

#include <sys/stat.h>

typedef struct {
    Corpus *corpus;
    GHashTable *seen; /* files and folders, by device and inode */
} Search;

void corpus_clear(Corpus *corpus)
{
    g_clear_pointer(&corpus->recordings, g_ptr_array_unref);
    g_clear_pointer(&corpus->tables, g_ptr_array_unref);
}

/* A file that is named twice would land on both sides of a split, and links can form a loop. */
static gboolean is_new(Search *search, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return TRUE; /* reading it will say what is wrong */
    return g_hash_table_add(search->seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                          (uintmax_t)status.st_ino));
}

static void add_recording(Search *search, const char *path)
{
    g_ptr_array_add(search->corpus->recordings, g_strdup(path));
    output_protect(path);
    g_autofree char *grid = textgrid_beside(path);
    if (grid && is_new(search, grid))
        output_protect(grid);
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gboolean add_folder(Search *search, const char *path, GError **error)
{
    g_autoptr(GDir) folder = signals_check(error) ? g_dir_open(path, 0, error) : NULL;
    if (!folder)
        return FALSE;
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(folder));)
        if (name[0] != '.') /* such as the "._a.wav" that macOS leaves */
            g_ptr_array_add(entries, g_build_filename(path, name, NULL));
    g_ptr_array_sort(entries, compare_paths);
    for (guint i = 0; i < entries->len; i++) {
        const char *entry = entries->pdata[i];
        if (g_file_test(entry, G_FILE_TEST_IS_DIR)) {
            if (is_new(search, entry) && !add_folder(search, entry, error))
                return FALSE;
        } else if (audio_has_extension(entry) && is_new(search, entry)) {
            add_recording(search, entry);
        }
    }
    return TRUE;
}

static gboolean is_textgrid(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && g_ascii_strcasecmp(dot, ".TextGrid") == 0;
}

static gboolean add_operand(Search *search, const char *path, TextRole role, GError **error)
{
    Corpus *corpus = search->corpus;
    if (is_textgrid(path) || !is_new(search, path))
        return TRUE;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_folder(search, path, error);
    if (role == TEXT_IS_TABLE && !audio_recognise(path))
        g_ptr_array_add(corpus->tables, g_strdup(path));
    else
        add_recording(search, path);
    return TRUE;
}

/* A pattern such as "a*" brings TextGrids that are read anyway. Any other is meant as --textgrid.
 */
static gboolean place_textgrids(Search *search, const Arguments *arguments, Selection *selection,
                                GError **error)
{
    gboolean one_recording = search->corpus->recordings->len == 1;
    for (size_t i = 0; i < arguments_count(arguments); i++) {
        const char *path = arguments_operand(arguments, i);
        if (!is_textgrid(path) || !is_new(search, path))
            continue;
        if (!one_recording || selection->textgrid)
            return fail_data(error, "%s has no recording of the same name", path);
        selection->textgrid = path;
    }
    if (!selection->textgrid)
        return TRUE;
    output_protect(selection->textgrid);
    return one_recording || fail_usage(error, "--textgrid goes with exactly one recording");
}

gboolean corpus_find(Corpus *corpus, const Arguments *arguments, Selection *selection,
                     TextRole role, GError **error)
{
    corpus->recordings = g_ptr_array_new_with_free_func(g_free);
    corpus->tables = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {corpus, seen};
    for (size_t i = 0; i < arguments_count(arguments); i++)
        if (!add_operand(&search, arguments_operand(arguments, i), role, error))
            return FALSE;
    if (!place_textgrids(&search, arguments, selection, error))
        return FALSE;
    return corpus->recordings->len + corpus->tables->len > 0 ||
           fail_data(error, "no WAV or FLAC file was found");
}
