#include "study/results.h"

#include "app/error.h"

#include <math.h>

const char *const TARGET_NAMES[TARGETS] = {"close", "working"};
const char *const SCORE_NAMES[TDAFEAT_SCORES] = {"ss", "mse", "sm"};
const char *const CONTEST_NAMES[CONTESTS] = {"family",     "control",  "block",
                                             "descriptor", "homology", "metric"};

static void asset_free(void *pointer)
{
    Asset *asset = pointer;
    g_free(asset->name);
    g_free(asset->failure);
    g_ptr_array_unref(asset->remarks);
    for (int contest = 0; contest < CONTESTS; contest++)
        g_array_unref(asset->entries[contest]);
    g_free(asset);
}

static void group_free(void *pointer)
{
    Group *group = pointer;
    g_free(group->name);
    g_ptr_array_unref(group->assets);
    g_free(group);
}

Results *results_new(void)
{
    Results *results = g_new0(Results, 1);
    results->assets = g_ptr_array_new_with_free_func(asset_free);
    results->groups = g_ptr_array_new_with_free_func(group_free);
    for (int contest = 0; contest < CONTESTS; contest++)
        results->names[contest] = g_ptr_array_new();
    for (int target = 0; target < TARGETS; target++)
        for (int score = 0; score < TDAFEAT_SCORES; score++)
            results->family_tests[target][score] = g_array_new(FALSE, FALSE, sizeof(Test));
    return results;
}

void results_free(Results *results)
{
    if (!results)
        return;
    g_ptr_array_unref(results->assets);
    g_ptr_array_unref(results->groups);
    for (int contest = 0; contest < CONTESTS; contest++)
        g_ptr_array_unref(results->names[contest]);
    for (int target = 0; target < TARGETS; target++)
        for (int score = 0; score < TDAFEAT_SCORES; score++)
            g_array_unref(results->family_tests[target][score]);
    g_free(results);
}

Asset *results_add_asset(Results *results, const char *name)
{
    Asset *asset = g_new0(Asset, 1);
    asset->name = g_strdup(name);
    asset->remarks = g_ptr_array_new_with_free_func(g_free);
    for (int fact = 0; fact < PAPER_FACTS; fact++)
        asset->facts[fact] = NAN;
    for (int contest = 0; contest < CONTESTS; contest++)
        asset->entries[contest] = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_ptr_array_add(results->assets, asset);
    return asset;
}

Group *results_add_group(Results *results, const char *name)
{
    Group *group = g_new(Group, 1);
    *group = (Group){g_strdup(name), g_ptr_array_new()};
    g_ptr_array_add(results->groups, group);
    return group;
}

const Group *results_whole_group(const Results *results)
{
    return results->groups->pdata[results->groups->len - 1];
}

static void list_name(GPtrArray *names, const char *name)
{
    const char *interned = g_intern_string(name);
    if (!g_ptr_array_find(names, interned, NULL))
        g_ptr_array_add(names, (void *)interned);
}

void results_list_family(Results *results, const char *name)
{
    list_name(results->names[CONTEST_FAMILIES], name);
}

char *asset_remarks(const Asset *asset)
{
    GString *text = g_string_new(asset->failure);
    for (guint i = 0; !asset->failure && i < asset->remarks->len; i++)
        g_string_append_printf(text, "%s%s", i ? "; " : "", (char *)asset->remarks->pdata[i]);
    return g_string_free(text, FALSE);
}

const Entry *asset_entry(const Asset *asset, Contest contest, const char *name)
{
    const GArray *entries = asset->entries[contest];
    for (guint i = 0; !asset->failure && i < entries->len; i++)
        if (g_str_equal(g_array_index(entries, Entry, i).name, name))
            return &g_array_index(entries, Entry, i);
    return NULL;
}

GArray *query_values(Query query)
{
    GArray *values = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < query.group->assets->len; i++) {
        const Entry *entry = asset_entry(query.group->assets->pdata[i], query.contest, query.name);
        if (entry)
            g_array_append_val(values, entry->values[query.target][query.view][query.score]);
    }
    return values;
}

Spread query_spread(Query query)
{
    g_autoptr(GArray) values = query_values(query);
    size_t count = values->len;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        sum += g_array_index(values, double, i);
    double mean = count > 0 ? sum / (double)count : NAN;
    for (size_t i = 0; i < count; i++)
        squares += pow(g_array_index(values, double, i) - mean, 2);
    return (Spread){count, mean, count > 1 ? sqrt(squares / (double)(count - 1)) : NAN};
}

gboolean query_prefers_lower(Query query)
{
    return query.view == VIEW_RANK ||
           (query.view != VIEW_COMPOSITE && query.score == TDAFEAT_SCORE_MSE);
}

const char *results_extreme(const Results *results, Query query, gboolean best)
{
    const GPtrArray *names = results->names[query.contest];
    double sign = query_prefers_lower(query) == best ? -1 : 1, record = -INFINITY;
    const char *holder = NULL;
    for (guint i = 0; i < names->len; i++) {
        query.name = names->pdata[i];
        double value = sign * query_spread(query).mean;
        if (value > record) {
            record = value;
            holder = query.name;
        }
    }
    return holder;
}

/* Fills the other views of one asset's entries from the raw one. */
static gboolean judge(tdafeat_context *context, GArray *contest, int target, GError **error)
{
    Entry *entries = (Entry *)(void *)contest->data;
    size_t count = contest->len;
    g_autofree double *rows = g_new(double, count *TDAFEAT_SCORES);
    g_autofree double *columns = g_new(double, count *VIEWS);
    double *raw = columns + VIEW_RAW * count;
    for (size_t i = 0; i < count; i++)
        memcpy(rows + i * TDAFEAT_SCORES, entries[i].values[target][VIEW_RAW],
               TDAFEAT_SCORES * sizeof *rows);
    if (!check(context, tdafeat_composites(context, rows, count, columns + VIEW_COMPOSITE * count),
               error))
        return FALSE;
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        for (size_t i = 0; i < count; i++)
            raw[i] = rows[i * TDAFEAT_SCORES + score];
        double *rescaled = columns + VIEW_RESCALED * count, *ranks = columns + VIEW_RANK * count;
        if (!check(context, tdafeat_min_max(context, raw, count, rescaled), error) ||
            !check(context, tdafeat_ranks(context, raw, count, score != TDAFEAT_SCORE_MSE, ranks),
                   error))
            return FALSE;
        for (size_t i = 0; i < count; i++)
            for (size_t view = 0; view < VIEWS; view++)
                entries[i].values[target][view][score] = columns[view * count + i];
    }
    return TRUE;
}

static gboolean judge_asset(Results *results, tdafeat_context *context, const Asset *asset,
                            GError **error)
{
    for (int contest = 0; contest < CONTESTS; contest++) {
        GArray *entries = asset->entries[contest];
        for (guint i = 0; i < entries->len; i++)
            list_name(results->names[contest], g_array_index(entries, Entry, i).name);
        for (int target = 0; entries->len > 0 && target < TARGETS; target++)
            if (!judge(context, entries, target, error))
                return FALSE;
    }
    return TRUE;
}

/* TDA against the query's entry, over the assets that have it; at least one does. */
static gboolean run_test(tdafeat_context *context, Query query, Test *test, GError **error)
{
    g_autofree double *gains = g_new(double, query.group->assets->len);
    *test = (Test){.name = query.name, .holm = NAN};
    for (guint i = 0; i < query.group->assets->len; i++) {
        const Asset *asset = query.group->assets->pdata[i];
        const Entry *other = asset_entry(asset, query.contest, query.name);
        if (!other)
            continue;
        const Entry *tda = asset_entry(asset, CONTEST_FAMILIES, TDA_NAME);
        double ours = tda->values[query.target][query.view][query.score];
        double theirs = other->values[query.target][query.view][query.score];
        double gain = query_prefers_lower(query) ? theirs - ours : ours - theirs;
        gains[test->n_assets++] = gain;
        test->n_wins += gain > 0;
    }
    return check(context,
                 tdafeat_wilcoxon(context, gains, test->n_assets, &test->median, &test->statistic,
                                  &test->p_value),
                 error);
}

/* Each score has the same number of tests. */
static gboolean correct_tests(tdafeat_context *context, GArray *const *tests, GError **error)
{
    size_t each = tests[0]->len, count = each * TDAFEAT_SCORES;
    g_autofree double *p_values = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++)
        p_values[i] = g_array_index(tests[i / each], Test, i % each).p_value;
    if (!check(context, tdafeat_holm(context, p_values, count, p_values + count), error))
        return FALSE;
    for (size_t i = 0; i < count; i++)
        g_array_index(tests[i / each], Test, i % each).holm = p_values[count + i];
    return TRUE;
}

static gboolean run_tests(Results *results, tdafeat_context *context, int target, GError **error)
{
    const Group *all = results_whole_group(results);
    const GPtrArray *names = results->names[CONTEST_FAMILIES];
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        Query control = {all, CONTEST_CONTROL, CONTROL_NAME, target, score, VIEW_RAW};
        if (!run_test(context, control, &results->control_tests[target][score], error))
            return FALSE;
        for (guint i = 0; i < names->len; i++) {
            Query query = {all, CONTEST_FAMILIES, names->pdata[i], target, score, VIEW_RESCALED};
            Test test;
            if (g_str_equal(query.name, TDA_NAME))
                continue;
            if (!run_test(context, query, &test, error))
                return FALSE;
            g_array_append_val(results->family_tests[target][score], test);
        }
    }
    return correct_tests(context, results->family_tests[target], error);
}

gboolean results_conclude(Results *results, tdafeat_context *context, GError **error)
{
    Group *all = results_add_group(results, WHOLE_GROUP);
    for (guint i = 0; i < results->assets->len; i++) {
        Asset *asset = results->assets->pdata[i];
        if (asset->failure)
            continue;
        g_ptr_array_add(all->assets, asset);
        if (!judge_asset(results, context, asset, error))
            return FALSE;
    }
    if (all->assets->len == 0)
        return fail_data(error, "no asset could be scored");
    GPtrArray *families = results->names[CONTEST_FAMILIES];
    for (guint i = families->len; i-- > 0;)
        if (query_spread((Query){.group = all, .name = families->pdata[i]}).count == 0)
            g_ptr_array_remove_index(families, i);
    return run_tests(results, context, TARGET_CLOSE, error) &&
           run_tests(results, context, TARGET_WORKING, error);
}
