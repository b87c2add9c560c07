/* tdafeat study: its options, and the run over the assets. */
#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "study/plan.h"

#include <errno.h>

enum {
    PROTOCOL_DEFAULT,
    PROTOCOL_PAPER
};

/* Where an asset comes from. `series` is NULL if its file could not be read. */
typedef struct {
    const SeriesFile *file;
    const Series *series;
} Source;

typedef struct {
    Plan plan;
    const char *folder;
    char *cache_folder;
    TextList groups, extras;
    SeriesOptions reading;
    ContextOptions resources;
    GPtrArray *files;
    GArray *sources; /* one for each asset */
    Results *results;
} Study;

static void extra_clear(void *pointer)
{
    Extra *extra = pointer;
    g_free(extra->name);
    g_free(extra->path);
}

static void free_file(void *file)
{
    series_file_free(file);
}

static Study study_init(void)
{
    Study study = {.plan.extras = g_array_new(FALSE, FALSE, sizeof(Extra)),
                   .reading = {.want_bars = TRUE, .want_offsets = TRUE},
                   .files = g_ptr_array_new_with_free_func(free_file),
                   .sources = g_array_new(FALSE, FALSE, sizeof(Source)),
                   .results = results_new()};
    g_array_set_clear_func(study.plan.extras, extra_clear);
    return study;
}

static void study_clear(Study *study)
{
    results_free(study->results);
    g_array_unref(study->sources);
    g_ptr_array_unref(study->files);
    g_free(study->cache_folder);
    g_array_unref(study->plan.extras);
    tdafeat_scorer_free(study->plan.scorer);
    tdafeat_baselines_free(study->plan.baselines);
    tdafeat_extractor_free(study->plan.extractor);
    tdafeat_context_free(study->plan.context);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Study, study_clear)

static gboolean parse(Study *study, Arguments *arguments, int argc, char **argv, GError **error)
{
    Plan *plan = &study->plan;
    int protocol = PROTOCOL_DEFAULT;
    Option folder = option_output(&study->folder);
    folder.placeholder = "DIR";
    folder.help = "The folder for report.html and the tables";
    ARGUMENTS_ADD(
        arguments, folder,
        option_repeated("group", &study->groups, "NAME=ASSET,...",
                        "Also summarise these assets apart; * matches any text"),
        option_repeated("extra", &study->extras, "NAME=FILE",
                        "Your own features as one more family; {asset} stands for each name"),
        option_choice("protocol", &protocol, "default|paper",
                      "paper is --start-stamps --truncated-spectra --loading-sign"),
        option_flag("truncated-spectra", &plan->truncated_spectra,
                    "Cut the whole target's spectrum to the bins of the rows"),
        option_flag("loading-sign", &plan->loading_sign,
                    "Sign the component by its largest loading, not by the target"),
        option_flag("metric-ablation", &plan->metric_ablation,
                    "Compare the three metrics too, which needs new diagrams"),
        option_size("seed", &plan->seed, "N", "Of the shuffled control (0)"),
        option_text("cache", &plan->cache.folder, "DIR",
                    "Where finished work is kept (DIR/cache)"));
    grid_options_add(&plan->grid, arguments);
    family_options_add(&plan->families, arguments, "baseline-window");
    prepare_options_add(&plan->preparation, arguments);
    series_options_add(&study->reading, arguments);
    context_options_add(&study->resources, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, SIZE_MAX, error))
        return FALSE;
    if (!study->folder || !*study->folder || g_str_equal(study->folder, "-"))
        return fail_usage(error, "name a folder for the results, with -o DIR");
    if (protocol == PROTOCOL_PAPER)
        plan->families.start_stamps = plan->truncated_spectra = plan->loading_sign = TRUE;
    if (plan->preparation.mode == PREPARE_DEFAULT)
        plan->preparation.mode = PREPARE_PAPER;
    if (!plan->cache.folder)
        plan->cache.folder = study->cache_folder = g_build_filename(study->folder, "cache", NULL);
    return TRUE;
}

/* Splits NAME=TEXT; the name is to be freed. */
static char *split_named(const char *option, const char *given, const char **text, GError **error)
{
    const char *equals = strchr(given, '=');
    if (!equals || equals == given || !equals[1]) {
        fail_usage(error, "--%s takes a name, \"=\" and a value, not \"%s\"", option, given);
        return NULL;
    }
    *text = equals + 1;
    return g_strndup(given, (size_t)(equals - given));
}

static gboolean is_same_name(const void *a, const void *b)
{
    return g_ascii_strcasecmp(a, b) == 0;
}

static gboolean list_families(Study *study, GError **error)
{
    for (int family = 0; family < FAMILIES; family++)
        results_list_family(study->results, tdafeat_family_name((tdafeat_family)family));
    results_list_family(study->results, TDA_NAME);
    for (size_t i = 0; i < study->extras.count; i++) {
        const char *path;
        g_autofree char *name = split_named("extra", study->extras.items[i], &path, error);
        if (!name)
            return FALSE;
        if (is_same_name(name, CONTROL_NAME) ||
            g_ptr_array_find_with_equal_func(study->results->names[CONTEST_FAMILIES], name,
                                             is_same_name, NULL))
            return fail_usage(error, "--extra: there is already a family called %s", name);
        results_list_family(study->results, name);
        Extra extra = {g_steal_pointer(&name), g_strdup(path)};
        g_array_append_val(study->plan.extras, extra);
    }
    return TRUE;
}

static gboolean open_handles(Study *study, GError **error)
{
    Plan *plan = &study->plan;
    tdafeat_context *context = plan->context = context_open(&study->resources, error);
    plan->extractor = context ? grid_open(&plan->grid, context, error) : NULL;
    plan->baselines = plan->extractor ? families_open(&plan->families, context, error) : NULL;
    if (!plan->baselines || !check(context, tdafeat_scorer_new(context, &plan->scorer), error))
        return FALSE;
    if (tdafeat_extractor_columns(plan->extractor) > TDAFEAT_MAX_SCORED_COLUMNS)
        return fail_usage(error, "the grid has %zu columns, and scores take at most %d",
                          tdafeat_extractor_columns(plan->extractor), TDAFEAT_MAX_SCORED_COLUMNS);
    tdafeat_scorer_set_truncated_spectra(plan->scorer, plan->truncated_spectra);
    tdafeat_scorer_set_loading_sign(plan->scorer, plan->loading_sign);
    return TRUE;
}

/* Makes a failure the asset's own, so that the others go on; FALSE if it must end the study. */
static gboolean contain(Asset *asset, GError **failure, GError **error)
{
    if (g_error_matches(*failure, CLI_ERROR, CLI_ERROR_STOPPED)) {
        g_propagate_error(error, g_steal_pointer(failure));
        return FALSE;
    }
    asset->failure = g_strdup((*failure)->message);
    note("%s is left out: %s", asset->name, asset->failure);
    return TRUE;
}

static Asset *add_asset(Study *study, const char *name, Source source, GError **error)
{
    for (guint i = 0; i < study->results->assets->len; i++)
        if (g_str_equal(((Asset *)study->results->assets->pdata[i])->name, name)) {
            fail_usage(error, "two assets are called %s; each file needs a name of its own", name);
            return NULL;
        }
    g_array_append_val(study->sources, source);
    return results_add_asset(study->results, name);
}

static gboolean read_assets(Study *study, const char *path, GError **error)
{
    g_autoptr(GError) failure = NULL;
    SeriesFile *file = signal_read_file(path, study->reading, &study->plan.preparation, &failure);
    if (!file) {
        g_autoptr(SeriesFile) names = series_file_new(path);
        Asset *asset = add_asset(study, names->asset, (Source){0}, error);
        return asset && contain(asset, &failure, error);
    }
    g_ptr_array_add(study->files, file);
    if (file->series[0].channels > 1)
        return fail_usage(error, "a study takes one column of each file");
    for (const Series *series = file->series; series < file->series + file->count; series++) {
        g_autofree char *name = g_strjoin(":", file->asset, series->key, NULL);
        if (!add_asset(study, name, (Source){file, series}, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_matching_assets(const Results *results, Group *group, const char *pattern,
                                    GError **error)
{
    gboolean any = FALSE;
    for (guint i = 0; i < results->assets->len; i++) {
        Asset *asset = results->assets->pdata[i];
        if (!g_pattern_match_simple(pattern, asset->name))
            continue;
        any = TRUE;
        if (!g_ptr_array_find(group->assets, asset, NULL))
            g_ptr_array_add(group->assets, asset);
    }
    return any || fail_usage(error,
                             "--group %s: no asset is called \"%s\"; an asset is named by "
                             "its file, without the folder and extension",
                             group->name, pattern);
}

static gboolean add_group(Results *results, const char *given, GError **error)
{
    const char *list;
    g_autofree char *name = split_named("group", given, &list, error);
    if (!name)
        return FALSE;
    gboolean taken = g_str_equal(name, WHOLE_GROUP);
    for (guint i = 0; i < results->groups->len; i++)
        taken |= g_str_equal(name, ((Group *)results->groups->pdata[i])->name);
    if (taken)
        return fail_usage(error, "--group: there is already a group called %s", name);
    Group *group = results_add_group(results, name);
    g_auto(GStrv) patterns = g_strsplit(list, ",", -1);
    for (GStrv pattern = patterns; *pattern; pattern++)
        if (!add_matching_assets(results, group, g_strstrip(*pattern), error))
            return FALSE;
    return TRUE;
}

/* All that can be found wrong before the long work. */
static gboolean set_up(Study *study, const Arguments *arguments, GError **error)
{
    if (!list_families(study, error) || !open_handles(study, error))
        return FALSE;
    for (size_t i = 0; i < arguments_count(arguments); i++)
        if (!read_assets(study, arguments_operand(arguments, i), error))
            return FALSE;
    for (size_t i = 0; i < study->groups.count; i++)
        if (!add_group(study->results, study->groups.items[i], error))
            return FALSE;
    for (size_t i = 0; study->sources->len > 1 && i < study->extras.count; i++)
        if (!strstr(study->extras.items[i], ASSET_PLACEHOLDER))
            return fail_usage(error,
                              "--extra %s: each asset needs its own table; put " ASSET_PLACEHOLDER
                              " in the path",
                              study->extras.items[i]);
    const char *folders[] = {study->folder, study->plan.cache.folder};
    for (size_t i = 0; study->files->len > 0 && i < G_N_ELEMENTS(folders); i++)
        if (g_mkdir_with_parents(folders[i], 0777) != 0)
            return fail_system(error, errno, "make the folder", folders[i]);
    return TRUE;
}

static gboolean run_asset(Study *study, guint index, GError **error)
{
    Plan *plan = &study->plan;
    Asset *asset = study->results->assets->pdata[index];
    Source source = g_array_index(study->sources, Source, index);
    if (asset->failure)
        return TRUE;
    g_autofree char *label =
        g_strdup_printf("%s (%u/%u)", asset->name, index + 1, study->sources->len);
    plan->cache.n_reused = plan->cache.n_computed = 0;
    g_autoptr(GError) failure = NULL;
    g_autoptr(Signal) signal =
        signal_prepare(plan->context, &plan->preparation, source.file, source.series, &failure);
    if (!signal || !score_asset(plan, signal, label, asset, &failure))
        return contain(asset, &failure, error);
    note("%s: scored %zu rows; computed %zu table%s and reused %zu from the cache", label,
         asset->n_rows, plan->cache.n_computed, plural(plan->cache.n_computed),
         plan->cache.n_reused);
    return TRUE;
}

gboolean command_study(int argc, char **argv, GError **error)
{
    g_auto(Study) study = study_init();
    g_autoptr(Arguments) arguments = arguments_new(
        "study FILE... -o DIR",
        "Compares topological features with eight ordinary families, and writes a report.\n"
        "The default preparation here is paper. Run it again to resume.",
        "tdafeat study BTC.csv ETH.csv SPY.csv --group crypto=BTC,ETH -o results");
    if (!parse(&study, arguments, argc, argv, error) || !set_up(&study, arguments, error))
        return FALSE;
    Results *results = study.results;
    for (guint i = 0; i < results->assets->len; i++)
        if (!run_asset(&study, i, error))
            return FALSE;
    if (!results_conclude(results, study.plan.context, error) ||
        !write_tables(results, study.folder, error) ||
        !write_report(&study.plan, results, study.folder, error))
        return FALSE;
    note("wrote report.html and the tables in %s", study.folder);
    size_t n_failed = results->assets->len - results_whole_group(results)->assets->len;
    return n_failed == 0 || fail_data(error, "%zu of the %u assets could not be scored", n_failed,
                                      results->assets->len);
}
