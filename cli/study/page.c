/* report.html: the findings, how the study was run, and then tables and plots for each target. */
#include "app/error.h"
#include "study/findings.h"
#include "study/plan.h"

#include <math.h>

enum {
    PLOT_WIDTH = 340,
    PLOT_HEIGHT = 290
};

static const char *const SCORE_TITLES[TDAFEAT_SCORES] = {
    "SS, spectral similarity (higher is better)", "MSE, normalised error (lower is better)",
    "SM, similarity of moments (higher is better)"};

typedef struct {
    Report *report;
    const Results *results;
    int target;
} Page;

static void add_header(Report *report, const char *names)
{
    g_auto(GStrv) cells = g_strsplit(names, ",", -1);
    report_row(report);
    for (GStrv cell = cells; *cell; cell++)
        report_cell(report, "%s", *cell);
}

static char *list_sizes(const size_t *sizes, size_t count)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%zu", i ? ", " : "", sizes[i]);
    return g_string_free(text, FALSE);
}

static void describe_spans(Report *report, const FamilyOptions *options)
{
    g_autoptr(GString) text = g_string_new("");
    g_autofree char *horizons = list_sizes(options->horizons.items, options->horizons.count);
    if (*horizons)
        g_string_append_printf(text, "; horizons %s", horizons);
    if (options->period != NOT_GIVEN)
        g_string_append_printf(text, "; STL period %zu", options->period);
    if (options->window != NOT_GIVEN)
        g_string_append_printf(text, "; window %zu", options->window);
    report_item(report, "The baselines count in samples, with each asset's defaults%s%s.",
                text->len ? " but for these: " : "", text->str + (text->len ? 2 : 0));
}

static void describe_method(Report *report, const Plan *plan)
{
    size_t count;
    const size_t *sizes = tdafeat_extractor_delays(plan->extractor, &count);
    g_autofree char *delays = list_sizes(sizes, count);
    sizes = tdafeat_extractor_windows(plan->extractor, &count);
    g_autofree char *windows = list_sizes(sizes, count);
    g_autofree char *preparation = prepare_describe(&plan->preparation);
    report_heading(report, "Method");
    report_paragraph(
        report, "Each family of features is reduced to its first principal component, which "
                "is scored against a target on the rows that all families share: by the likeness "
                "of their spectra (SS), their squared error (MSE) and the likeness of their "
                "moments (SM). A slow target, such as a price, favours slow features, whatever "
                "those measure; a nearly white one, such as its returns, favours fast ones. The "
                "control, the topological features of the same values in random order, shows how "
                "much is owed to that.");
    report_item(report, "The families: lags (LF), the calendar (DTF), differences and rates of "
                        "change (DCF), trend and season (STLF), projected delay vectors (TDE-PCA), "
                        "price bars (PBSF), iterated sums (FRUITS), graph measures (NetF) and "
                        "persistent homology (TDA).");
    report_item(report, "The working signal: %s.", preparation);
    report_item(report,
                "TDA: %zu features; dimension %zu; delays %s; windows %s; H0 to H%zu; %s metric; "
                "stride %zu.",
                tdafeat_extractor_columns(plan->extractor), plan->grid.dimension, delays, windows,
                plan->grid.max_homology, METRIC_NAMES[plan->grid.metric], plan->grid.stride);
    report_item(report, "Rows are stamped with their %s sample. %s The component is signed by %s.",
                plan->families.start_stamps ? "first" : "last",
                plan->truncated_spectra ? "The whole target's spectrum is cut to the rows' bins."
                                        : "Both spectra are of the same rows.",
                plan->loading_sign ? "its largest loading" : "its correlation with the target");
    report_item(report,
                "LF has %s lags, FRUITS %d words and STLF %s fits. The control's seed is %zu.",
                plan->families.ordinary_lags ? "ordinary" : "the paper's",
                plan->families.all_words ? 15 : 4, plan->families.plain_stl ? "plain" : "robust",
                plan->seed);
    describe_spans(report, &plan->families);
}

static char *groups_of(const Results *results, const Asset *asset)
{
    GString *text = g_string_new("");
    for (guint i = 0; i + 1 < results->groups->len; i++) {
        const Group *group = results->groups->pdata[i];
        if (g_ptr_array_find(group->assets, asset, NULL))
            g_string_append_printf(text, "%s%s", text->len ? ", " : "", group->name);
    }
    return g_string_free(text, FALSE);
}

static void add_fact(Report *report, double value, int decimals)
{
    if (isnan(value))
        report_cell(report, "–");
    else
        report_cell(report, "%.*f", decimals, value);
}

static void describe_assets(Report *report, const Results *results)
{
    report_heading(report, "Assets");
    report_table(report, NULL);
    add_header(report,
               "Asset,Groups,Defaults,Samples,Scored rows,Filled,Longest gap,ADF,Differenced");
    const GPtrArray *scored = results_whole_group(results)->assets;
    for (guint i = 0; i < scored->len; i++) {
        const Asset *asset = scored->pdata[i];
        g_autofree char *groups = groups_of(results, asset);
        report_row(report);
        report_cell(report, "%s", asset->name);
        report_cell(report, "%s", *groups ? groups : "–");
        report_cell(report, "%s", asset->daily ? "daily" : "hourly");
        report_cell(report, "%zu", asset->length);
        report_cell(report, "%zu", asset->n_rows);
        add_fact(report, asset->facts[TDAFEAT_PREPROCESS_FILLED], 0);
        add_fact(report, asset->facts[TDAFEAT_PREPROCESS_LONGEST_GAP], 0);
        add_fact(report, asset->facts[TDAFEAT_PREPROCESS_ADF_STATISTIC], 1);
        report_cell(report, "%s", asset->facts[TDAFEAT_PREPROCESS_DIFFERENCED] > 0 ? "yes" : "no");
    }
    gboolean uneven = FALSE;
    for (guint i = 0; i < results->assets->len; i++) {
        const Asset *asset = results->assets->pdata[i];
        g_autofree char *remarks = asset_remarks(asset);
        if (*remarks)
            report_item(report, "%s%s: %s.", asset->name, asset->failure ? " is left out" : "",
                        remarks);
        uneven |= !asset->failure &&
                  asset->entries[CONTEST_FAMILIES]->len != results->names[CONTEST_FAMILIES]->len;
    }
    if (uneven)
        report_paragraph(report, "Ranks and rescaled scores are among the families that an asset "
                                 "has, so their means mix assets with different numbers of them.");
}

/* The mean, with the sd if asked, and in bold if no entry of the contest is better. */
static void add_mean(const Page *page, Query query, int decimals, gboolean with_sd)
{
    Spread spread = query_spread(query);
    if (spread.count == 0) {
        report_cell(page->report, "–");
        return;
    }
    g_autofree char *text =
        with_sd && spread.count > 1
            ? g_strdup_printf("%.*f ± %.*f", decimals, spread.mean, decimals, spread.sd)
            : g_strdup_printf("%.*f", decimals, spread.mean);
    query.name = results_extreme(page->results, query, TRUE);
    if (query.contest != CONTEST_CONTROL && query_spread(query).mean == spread.mean)
        report_strong_cell(page->report, "%s", text);
    else
        report_cell(page->report, "%s", text);
}

static void add_family_row(const Page *page, Contest contest, const char *name, int score)
{
    report_row(page->report);
    report_cell(page->report, "%s", family_label(name));
    for (guint i = 0; i < page->results->groups->len; i++) {
        Query query = {
            page->results->groups->pdata[i], contest, name, page->target, score, VIEW_RAW};
        add_mean(page, query, 3, FALSE);
        query.view = VIEW_RESCALED;
        add_mean(page, query, 2, TRUE);
        query.view = VIEW_RANK;
        add_mean(page, query, 1, TRUE);
    }
}

static void add_score_table(const Page *page, int score)
{
    const GPtrArray *groups = page->results->groups,
                    *names = page->results->names[CONTEST_FAMILIES];
    report_table(page->report, SCORE_TITLES[score]);
    add_header(page->report, "Family");
    for (guint i = 0; i < groups->len; i++) {
        const Group *group = groups->pdata[i];
        report_cell(page->report, "%s: raw", group->name);
        report_cell(page->report, "rescaled");
        report_cell(page->report, "rank");
    }
    for (guint i = 0; i < names->len; i++)
        add_family_row(page, CONTEST_FAMILIES, names->pdata[i], score);
    add_family_row(page, CONTEST_CONTROL, CONTROL_NAME, score);
}

static void add_box(Panel *panel, Query query, guint place, int colour)
{
    g_autoptr(GArray) values = query_values(query);
    panel_add_tick(panel, AXIS_X, place, family_label(query.name));
    panel_box(panel, (Pen){.colour = colour}, place, (double *)(void *)values->data, values->len);
}

/* A box over the assets for each entry of the query's contest. TDA, or all of it, stands out. */
static void add_box_plot(const Page *page, Query query, const char *title, const char *y_label)
{
    g_autoptr(Chart) chart = chart_new(NULL, 1, PLOT_WIDTH, PLOT_HEIGHT);
    Panel *panel = chart_add_panel(chart, title, NULL, y_label);
    const GPtrArray *names = page->results->names[query.contest];
    gboolean is_drop = query.contest != CONTEST_FAMILIES && query.contest != CONTEST_METRIC;
    for (guint i = 0; i < names->len; i++) {
        query.name = names->pdata[i];
        add_box(panel, query, i, is_drop ? i == 0 : g_str_equal(query.name, TDA_NAME));
    }
    if (query.contest == CONTEST_FAMILIES) {
        query.contest = CONTEST_CONTROL;
        query.name = CONTROL_NAME;
        add_box(panel, query, names->len, COLOUR_GREY);
    }
    report_chart(page->report, chart, NULL);
}

static void add_scores(const Page *page)
{
    report_heading(page->report, "Scores against %s", target_label(page->results, page->target));
    report_paragraph(page->report,
                     "Means over the assets, ± their standard deviation; the best is in bold. "
                     "Rescaling maps an asset's least score to 0 and its greatest to 1, so it can "
                     "magnify tiny gaps. Rank 1 is best. The control is rescaled and ranked in "
                     "TDA's place, and changes no other row.");
    Query query = {.group = results_whole_group(page->results), .target = page->target};
    for (query.view = VIEW_RAW; query.view <= VIEW_RESCALED; query.view++)
        for (query.score = 0; query.score < TDAFEAT_SCORES; query.score++) {
            g_autofree char *title =
                g_strdup_printf("%s, %s is better", SCORE_LABELS[query.score],
                                query_prefers_lower(query) ? "lower" : "higher");
            add_box_plot(page, query, title, query.view == VIEW_RAW ? "raw" : "rescaled");
        }
    for (int score = 0; score < TDAFEAT_SCORES; score++)
        add_score_table(page, score);
}

static void add_p_value(Report *report, double value)
{
    if (value < 1e-4)
        report_cell(report, "< 0.0001");
    else
        add_fact(report, value, 4);
}

static void add_test_cells(Report *report, const Test *test)
{
    report_cell(report, "%+.3f", test->median);
    report_cell(report, "%g", test->statistic);
    add_p_value(report, test->p_value);
    add_p_value(report, test->holm);
}

static void add_tests(const Page *page)
{
    Report *report = page->report;
    GArray *const *tests = page->results->family_tests[page->target];
    report_heading(report, "Wilcoxon tests against %s", target_label(page->results, page->target));
    report_paragraph(
        report,
        "Two-sided signed-rank tests of TDA against each family, on rescaled scores; a "
        "positive median difference favours TDA. Holm's correction is over these %u "
        "tests. The control is tested apart, on raw scores. The tests take the assets "
        "as independent, which assets of one market are not.",
        TDAFEAT_SCORES * tests[0]->len);
    report_table(report, NULL);
    add_header(report, "Family");
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        report_cell(report, "%s: median", SCORE_LABELS[score]);
        report_cell(report, "W");
        report_cell(report, "p");
        report_cell(report, "Holm");
    }
    for (guint i = 0; i <= tests[0]->len; i++) {
        report_row(report);
        for (int score = 0; score < TDAFEAT_SCORES; score++) {
            const Test *test = i < tests[score]->len
                                   ? &g_array_index(tests[score], Test, i)
                                   : &page->results->control_tests[page->target][score];
            if (score == 0)
                report_cell(report, "%s", family_label(test->name));
            add_test_cells(report, test);
        }
    }
}

static void add_ablation_table(const Page *page, Query query, const char *title)
{
    report_table(page->report, title);
    add_header(page->report, query.contest == CONTEST_METRIC ? "Metric" : "Dropped");
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        report_cell(page->report, "%s: raw", SCORE_LABELS[score]);
        report_cell(page->report, "rescaled");
    }
    report_cell(page->report, "Composite");
    const GPtrArray *names = page->results->names[query.contest];
    for (guint i = 0; i < names->len; i++) {
        query.name = names->pdata[i];
        report_row(page->report);
        report_cell(page->report, "%s", query.name);
        for (int score = 0; score < TDAFEAT_SCORES; score++) {
            Query part = {query.group, query.contest, query.name, query.target, score, VIEW_RAW};
            add_mean(page, part, 4, FALSE);
            part.view = VIEW_RESCALED;
            add_mean(page, part, 2, FALSE);
        }
        add_mean(page, query, 2, TRUE);
    }
}

static void add_ablations(const Page *page)
{
    static const char *const titles[CONTESTS] = {[CONTEST_BLOCK] = "Dropping a block",
                                                 [CONTEST_DESCRIPTOR] = "Dropping a descriptor",
                                                 [CONTEST_HOMOLOGY] = "Dropping a dimension",
                                                 [CONTEST_METRIC] = "Changing the metric"};
    GPtrArray *const *names = page->results->names;
    report_heading(page->report, "Ablations against %s", target_label(page->results, page->target));
    report_paragraph(page->report,
                     "The composite is the mean of SS, 1 − MSE and SM, each rescaled among the "
                     "variants of one table; higher is better. Check the raw scores before reading "
                     "much into it.%s",
                     names[CONTEST_METRIC]->len ? ""
                                                : " --metric-ablation also compares the metrics.");
    Query query = {.group = results_whole_group(page->results),
                   .target = page->target,
                   .view = VIEW_COMPOSITE};
    for (query.contest = CONTEST_BLOCK; query.contest < CONTESTS; query.contest++)
        if (names[query.contest]->len > 0)
            add_box_plot(page, query, titles[query.contest], "composite");
    for (query.contest = CONTEST_BLOCK; query.contest < CONTESTS; query.contest++)
        if (names[query.contest]->len > 0)
            add_ablation_table(page, query, titles[query.contest]);
}

gboolean write_report(const Plan *plan, const Results *results, const char *folder, GError **error)
{
    g_autoptr(Report) report = report_new("Do topological features keep more structure?");
    report_heading(report, "Findings");
    size_t n_failed = results->assets->len - results_whole_group(results)->assets->len;
    if (n_failed > 0)
        report_paragraph(report, "%zu of the %u assets could not be scored; see Assets, below.",
                         n_failed, results->assets->len);
    /* Without preparation the two targets are the same. */
    int n_targets = plan->preparation.mode == TDAFEAT_PREPARE_NONE ? 1 : TARGETS;
    for (int target = 0; target < n_targets; target++)
        report_findings(report, results, target);
    describe_method(report, plan);
    describe_assets(report, results);
    for (int target = 0; target < n_targets; target++) {
        Page page = {report, results, target};
        add_scores(&page);
        add_tests(&page);
        add_ablations(&page);
    }
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    g_autoptr(Output) output = output_open(path, error);
    return output && report_commit(report, output, error);
}
