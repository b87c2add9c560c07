/* Scores every family of one asset on the rows that they all have. */
#include "app/error.h"
#include "app/progress.h"
#include "study/plan.h"

#include <tdafeat/study.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_ablation, tdafeat_ablation_free)

enum {
    MIN_ROWS = 4 /* one for each moment */
};

typedef struct {
    const char *name;
    FeatureTable table;
} Family;

typedef struct {
    Plan *plan;
    const Signal *signal;
    const char *label;
    Asset *asset;
    GArray *families;    /* all but TDA */
    FeatureTable sample; /* the scored rows; it has no cells */
    /* The targets at the sample's stride, over the whole signal. */
    double *targets[TARGETS];
    size_t target_length;
} Work;

static void family_clear(void *family)
{
    feature_table_clear(&((Family *)family)->table);
}

static void work_clear(Work *work)
{
    g_array_unref(work->families);
    for (int target = 0; target < TARGETS; target++)
        g_free(work->targets[target]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Work, work_clear)

static FeatureTable *add_family(Work *work, const char *name)
{
    Family family = {.name = name};
    g_array_append_val(work->families, family);
    return &g_array_index(work->families, Family, work->families->len - 1).table;
}

static void remark(const Work *work, char *text)
{
    note("%s: %s", work->asset->name, text);
    g_ptr_array_add(work->asset->remarks, text);
}

/* NetF alone is slow enough to cache. Its rows depend on nothing but the window. */
static gboolean obtain_netf(const Work *work, FeatureTable *table, GError **error)
{
    Plan *plan = work->plan;
    const Signal *signal = work->signal;
    *table = family_shape(plan->baselines, TDAFEAT_FAMILY_NETF, signal->length);
    g_autofree char *recipe =
        g_strdup_printf("netf, window %zu", signal->length - table->n_rows + 1);
    g_autofree char *path =
        cache_path(&plan->cache, recipe, strlen(recipe), signal->values, signal->length);
    if (!feature_table_allocate(plan->context, table, error))
        return FALSE;
    if (cache_load(&plan->cache, path, table))
        return TRUE;
    feature_table_clear(table);
    return family_compute(plan->context, plan->baselines, TDAFEAT_FAMILY_NETF, signal, table,
                          error) &&
           cache_store(&plan->cache, path, table, error);
}

static gboolean compute_family(Work *work, tdafeat_family family, GError **error)
{
    const Plan *plan = work->plan;
    const char *name = tdafeat_family_name(family);
    g_autofree char *obstacle = family_obstacle(family, work->signal);
    if (obstacle) {
        remark(work, g_strdup_printf("skipped %s, which %s", name, obstacle));
        return TRUE;
    }
    if (tdafeat_baselines_rows(plan->baselines, family, work->signal->length) == 0)
        return fail_data(error,
                         "the series is too short for %s, with %zu samples; try a smaller "
                         "--horizons, --period or --baseline-window",
                         name, work->signal->length);
    g_autofree char *step = g_strdup_printf("%s, %s", work->label, name);
    progress_start(step);
    FeatureTable *table = add_family(work, name);
    if (family == TDAFEAT_FAMILY_NETF)
        return obtain_netf(work, table, error);
    if (!family_compute(plan->context, plan->baselines, family, work->signal, table, error))
        return FALSE;
    size_t undefined = tdafeat_baselines_undefined_rates(plan->baselines);
    if (undefined > 0)
        remark(work, g_strdup_printf("in dcf, %zu division%s by 0 gave a rate of change of 0",
                                     undefined, plural(undefined)));
    return TRUE;
}

static gboolean compute_families(Work *work, GError **error)
{
    Plan *plan = work->plan;
    for (guint i = 0; i < plan->extras->len; i++) {
        const Extra *extra = &g_array_index(plan->extras, Extra, i);
        char *reading = extra_read(extra, plan->context, work->asset->name, work->signal,
                                   add_family(work, extra->name), error);
        if (!reading)
            return FALSE;
        remark(work, reading);
    }
    size_t fit_length = families_suit(&plan->families, work->signal, plan->baselines);
    if (fit_length > 0)
        remark(work, g_strdup_printf("tde-pca is fitted on the first %zu samples", fit_length));
    for (int family = 0; family < FAMILIES; family++)
        if (!compute_family(work, (tdafeat_family)family, error))
            return FALSE;
    return TRUE;
}

static gboolean choose_sample(Work *work, GError **error)
{
    const Plan *plan = work->plan;
    size_t lead = tdafeat_extractor_span(plan->extractor) - 1, stride = plan->grid.stride;
    size_t first = plan->families.start_stamps ? 0 : lead;
    size_t end = first + work->signal->length - lead;
    first = MAX(first, work->signal->ready);
    for (guint i = 0; i < work->families->len; i++) {
        const FeatureTable *table = &g_array_index(work->families, Family, i).table;
        first = MAX(first, table->first);
        end = MIN(end, table->first + table->n_rows);
    }
    size_t n_rows = work->asset->n_rows = end > first ? (end - first - 1) / stride + 1 : 0;
    work->sample = (FeatureTable){.n_rows = n_rows, .first = first, .stride = stride};
    if (n_rows < MIN_ROWS)
        return fail_data(error,
                         "the series is too short: the families share %zu row%s, and scores "
                         "need %d",
                         n_rows, plural(n_rows), MIN_ROWS);
    return TRUE;
}

static gboolean gather_targets(Work *work, GError **error)
{
    const Signal *signal = work->signal;
    g_autofree double *closes =
        signal_fill_columns(work->plan->context, signal, signal->series->values, 1, error);
    if (!closes)
        return FALSE;
    size_t stride = work->sample.stride, phase = work->sample.first % stride;
    work->target_length = (signal->length - phase - 1) / stride + 1;
    for (int target = 0; target < TARGETS; target++)
        work->targets[target] = g_new(double, work->target_length);
    for (size_t i = 0; i < work->target_length; i++) {
        size_t position = phase + i * stride;
        work->targets[TARGET_CLOSE][i] = closes[signal->indices[position]];
        work->targets[TARGET_WORKING][i] = signal->values[position];
    }
    return TRUE;
}

/* Scores what the scorer holds. */
static gboolean score(const Work *work, const char *name, Entry *entry, GError **error)
{
    *entry = (Entry){.name = g_intern_string(name)};
    for (int target = 0; target < TARGETS; target++) {
        tdafeat_status status = tdafeat_scorer_score(
            work->plan->scorer, work->targets[target], work->target_length,
            work->sample.first / work->sample.stride, entry->values[target][VIEW_RAW]);
        if (!check(work->plan->context, status, error))
            return FALSE;
    }
    return TRUE;
}

/* The table has just the rows of the sample. */
static gboolean score_table(const Work *work, const char *name, const FeatureTable *table,
                            Entry *entry, GError **error)
{
    tdafeat_status status = tdafeat_scorer_set_features(work->plan->scorer, table->cells,
                                                        table->n_rows, table->n_columns);
    if (check(work->plan->context, status, error))
        return score(work, name, entry, error);
    g_prefix_error(error, "%s: ", name);
    return FALSE;
}

static void cut_to_sample(const FeatureTable *sample, FeatureTable *table)
{
    size_t width = table->n_columns;
    for (size_t row = 0; row < sample->n_rows; row++)
        memmove(table->cells + row * width,
                table->cells + (sample->first - table->first + row * sample->stride) * width,
                width * sizeof *table->cells);
    *table = (FeatureTable){table->cells, sample->n_rows, width, sample->first, sample->stride};
}

static void enter(const Work *work, Contest contest, Entry entry)
{
    g_array_append_val(work->asset->entries[contest], entry);
}

static gboolean score_families(const Work *work, GError **error)
{
    for (guint i = 0; i < work->families->len; i++) {
        Family *family = &g_array_index(work->families, Family, i);
        Entry entry;
        cut_to_sample(&work->sample, &family->table);
        if (!score_table(work, family->name, &family->table, &entry, error))
            return FALSE;
        feature_table_clear(&family->table);
        enter(work, CONTEST_FAMILIES, entry);
        enter(work, CONTEST_CONTROL, entry);
    }
    return TRUE;
}

static gboolean score_topology(const Work *work, const char *name, int metric, const double *signal,
                               Entry *entry, GError **error)
{
    g_autofree char *label = g_strdup_printf("%s, %s", work->label, name);
    g_auto(FeatureTable) table = work->sample;
    return topology_compute(work->plan, metric, signal, work->signal->length, label, &table,
                            error) &&
           score_table(work, name, &table, entry, error);
}

/* The scorer holds the topological features. */
static gboolean score_drops(const Work *work, Contest contest, tdafeat_ablation_kind kind,
                            GError **error)
{
    const Plan *plan = work->plan;
    g_autoptr(tdafeat_ablation) ablation = NULL;
    if (!check(plan->context, tdafeat_ablation_new(plan->context, plan->extractor, kind, &ablation),
               error))
        return FALSE;
    size_t count = tdafeat_ablation_variants(ablation);
    for (size_t i = 0; count > 1 && i < count; i++) {
        Entry entry;
        tdafeat_status status =
            tdafeat_scorer_select(plan->scorer, tdafeat_ablation_columns(ablation, i));
        if (!check(plan->context, status, error) ||
            !score(work, tdafeat_ablation_name(ablation, i), &entry, error))
            return FALSE;
        enter(work, contest, entry);
    }
    return TRUE;
}

static gboolean score_metrics(const Work *work, Entry own, GError **error)
{
    for (int metric = 0; metric < (int)G_N_ELEMENTS(METRIC_NAMES); metric++) {
        Entry entry = own;
        entry.name = g_intern_string(METRIC_NAMES[metric]);
        if (metric != work->plan->grid.metric &&
            !score_topology(work, entry.name, metric, work->signal->values, &entry, error))
            return FALSE;
        enter(work, CONTEST_METRIC, entry);
    }
    return TRUE;
}

static gboolean score_tda(const Work *work, GError **error)
{
    const Plan *plan = work->plan;
    const Signal *signal = work->signal;
    g_autofree double *shuffled = g_memdup2(signal->values, signal->length * sizeof *shuffled);
    tdafeat_shuffle(shuffled, signal->length, plan->seed);
    Entry tda, control;
    if (!score_topology(work, TDA_NAME, plan->grid.metric, signal->values, &tda, error) ||
        !score_drops(work, CONTEST_BLOCK, TDAFEAT_ABLATE_BLOCK, error) ||
        !score_drops(work, CONTEST_DESCRIPTOR, TDAFEAT_ABLATE_DESCRIPTOR, error) ||
        !score_drops(work, CONTEST_HOMOLOGY, TDAFEAT_ABLATE_HOMOLOGY, error) ||
        !score_topology(work, CONTROL_NAME, plan->grid.metric, shuffled, &control, error))
        return FALSE;
    enter(work, CONTEST_FAMILIES, tda);
    enter(work, CONTEST_CONTROL, control);
    return !plan->metric_ablation || score_metrics(work, tda, error);
}

static gboolean is_constant(const Signal *signal)
{
    for (size_t i = 1; i < signal->length; i++)
        if (signal->values[i] != signal->values[0])
            return FALSE;
    return TRUE;
}

gboolean score_asset(Plan *plan, const Signal *signal, const char *label, Asset *asset,
                     GError **error)
{
    asset->length = signal->length;
    asset->prices = signal->file->prices;
    asset->daily = families_cadence(&plan->families, signal->series) == TDAFEAT_CADENCE_DAILY;
    if (signal->mode == PREPARE_PAPER)
        memcpy(asset->facts, signal->facts, sizeof asset->facts);
    size_t span = tdafeat_extractor_span(plan->extractor);
    if (signal->length < span)
        return fail_data(error,
                         "the series is too short: one topological row spans %zu samples, and "
                         "there are %zu; try smaller --delays and --windows",
                         span, signal->length);
    if (is_constant(signal))
        return fail_data(error, "the working signal is constant");
    g_auto(Work) work = {.plan = plan,
                         .signal = signal,
                         .label = label,
                         .asset = asset,
                         .families = g_array_new(FALSE, FALSE, sizeof(Family))};
    g_array_set_clear_func(work.families, family_clear);
    return compute_families(&work, error) && choose_sample(&work, error) &&
           gather_targets(&work, error) && score_families(&work, error) && score_tda(&work, error);
}
