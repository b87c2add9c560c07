#include "study/findings.h"

#include "app/error.h"

#include <math.h>

const char *const SCORE_LABELS[TDAFEAT_SCORES] = {"SS", "MSE", "SM"};

static const double SIGNIFICANCE = 0.05;

const char *target_label(const Results *results, int target)
{
    if (target == TARGET_WORKING)
        return "the working signal";
    const GPtrArray *assets = results_whole_group(results)->assets;
    for (guint i = 0; i < assets->len; i++)
        if (!((const Asset *)assets->pdata[i])->prices)
            return "the series as read (close)";
    return "the close price";
}

const char *family_label(const char *name)
{
    static const char *const labels[] = {"LF",   "DTF",    "DCF",  "STLF", "TDE-PCA",
                                         "PBSF", "FRUITS", "NetF", "TDA",  "TDA-shuffled"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_ascii_strcasecmp(name, labels[i]) == 0)
            return labels[i];
    return name;
}

static const char *list_separator(size_t index, size_t count)
{
    return index == 0 ? "" : index + 1 < count ? ", " : " and ";
}

static void tell_ranks(Report *report, const Results *results, int target)
{
    g_autoptr(GString) text = g_string_new("");
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        Query tda = {
            results_whole_group(results), CONTEST_FAMILIES, TDA_NAME, target, score, VIEW_RANK};
        Query best = tda;
        best.name = results_extreme(results, tda, TRUE);
        double rank = query_spread(tda).mean, best_rank = query_spread(best).mean;
        g_string_append_printf(text, "%s%.1f on %s ", list_separator(score, TDAFEAT_SCORES), rank,
                               SCORE_LABELS[score]);
        if (rank <= best_rank)
            g_string_append(text, "(none is better)");
        else
            g_string_append_printf(text, "(%s leads, at %.1f)", family_label(best.name), best_rank);
    }
    report_item(report, "Among %u families, TDA's mean rank is %s.",
                results->names[CONTEST_FAMILIES]->len, text->str);
}

/* The least two-sided p-value of the signed-rank test. */
static double least_p_value(size_t n_assets)
{
    return pow(0.5, (double)n_assets - 1);
}

static void tell_tests(Report *report, const Results *results, int target)
{
    size_t n_assets = results_whole_group(results)->assets->len;
    if (least_p_value(n_assets) >= SIGNIFICANCE) {
        report_item(report,
                    "With %zu asset%s no difference can be significant at 5%%: that takes 6.",
                    n_assets, plural(n_assets));
        return;
    }
    size_t n_tests = 0, plain[2] = {0}, corrected[2] = {0};
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        const GArray *tests = results->family_tests[target][score];
        for (guint i = 0; i < tests->len; i++, n_tests++) {
            const Test *test = &g_array_index(tests, Test, i);
            plain[test->median > 0] += test->p_value < SIGNIFICANCE;
            corrected[test->median > 0] += test->holm < SIGNIFICANCE;
        }
    }
    report_item(report,
                "At the 5%% level TDA is better in %zu of the %zu comparisons and worse in %zu. "
                "After Holm's correction it is better in %zu and worse in %zu.",
                plain[TRUE], n_tests, plain[FALSE], corrected[TRUE], corrected[FALSE]);
}

static void tell_control(Report *report, const Results *results, int target)
{
    const Group *all = results_whole_group(results);
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GString) gains = g_string_new("");
    for (int score = 0; score < TDAFEAT_SCORES; score++) {
        const Test *test = &results->control_tests[target][score];
        Query real = {all, CONTEST_FAMILIES, TDA_NAME, target, score, VIEW_RAW};
        Query control = {all, CONTEST_CONTROL, CONTROL_NAME, target, score, VIEW_RAW};
        g_string_append_printf(text, "%sin %zu of %zu on %s (mean %.3f against %.3f)",
                               list_separator(score, TDAFEAT_SCORES), test->n_wins, test->n_assets,
                               SCORE_LABELS[score], query_spread(real).mean,
                               query_spread(control).mean);
        if (test->median > 0 && test->p_value < SIGNIFICANCE)
            g_string_append_printf(gains, "%s%s", gains->len ? " and " : "", SCORE_LABELS[score]);
    }
    g_string_append_c(text, '.');
    if (gains->len > 0)
        g_string_append_printf(text, " The gain is significant at 5%%, uncorrected, on %s.",
                               gains->str);
    else if (least_p_value(all->assets->len) < SIGNIFICANCE)
        g_string_append(text, " No gain is significant, so these scores do not show that the "
                              "features use the order of time.");
    report_item(report, "Asset by asset, TDA beats the same features of a shuffled signal %s",
                text->str);
}

static void tell_ablations(Report *report, const Results *results, int target)
{
    static const char *const parts[CONTESTS] = {[CONTEST_BLOCK] = "block",
                                                [CONTEST_DESCRIPTOR] = "descriptor",
                                                [CONTEST_HOMOLOGY] = "homology dimension"};
    Query query = {.group = results_whole_group(results), .target = target, .view = VIEW_COMPOSITE};
    g_autoptr(GString) text = g_string_new("");
    for (query.contest = CONTEST_BLOCK; query.contest < CONTEST_METRIC; query.contest++) {
        if (results->names[query.contest]->len == 0)
            continue;
        Query whole = query;
        whole.name = results->names[query.contest]->pdata[0];
        query.name = results_extreme(results, query, FALSE);
        if (query.name == whole.name)
            g_string_append_printf(text, "No %s is missed when it is dropped. ",
                                   parts[query.contest]);
        else
            g_string_append_printf(
                text, "The %s most missed is %s (composite %.2f without it, %.2f with). ",
                parts[query.contest], query.name, query_spread(query).mean,
                query_spread(whole).mean);
    }
    query.name = results_extreme(results, query, TRUE);
    if (query.name)
        g_string_append_printf(text, "The best metric is %s (composite %.2f).", query.name,
                               query_spread(query).mean);
    if (text->len > 0)
        report_item(report, "%s", g_strchomp(text->str));
}

void report_findings(Report *report, const Results *results, int target)
{
    report_paragraph(report, "Against %s:", target_label(results, target));
    tell_ranks(report, results, target);
    tell_tests(report, results, target);
    tell_control(report, results, target);
    tell_ablations(report, results, target);
}
