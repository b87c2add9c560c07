/* The CSV files of a study. docs/study.md lists their columns. */
#include "output/csv.h"
#include "study/plan.h"

/* Starts a row about one asset. */
static void write_keys(Output *output, const Asset *asset, int target, const char *name)
{
    csv_text(output, asset->name);
    csv_text(output, TARGET_NAMES[target]);
    csv_text(output, name);
}

/* The families of one asset and then the control, with the views from `first` to `last`. */
static void write_families(Output *output, const Results *results, View first, View last)
{
    const GPtrArray *assets = results_whole_group(results)->assets;
    const GPtrArray *names = results->names[CONTEST_FAMILIES];
    for (guint i = 0; i < assets->len; i++)
        for (int target = 0; target < TARGETS; target++)
            for (guint j = 0; j <= names->len; j++) {
                const Entry *entry =
                    j < names->len
                        ? asset_entry(assets->pdata[i], CONTEST_FAMILIES, names->pdata[j])
                        : asset_entry(assets->pdata[i], CONTEST_CONTROL, CONTROL_NAME);
                if (!entry)
                    continue;
                write_keys(output, assets->pdata[i], target, entry->name);
                for (View view = first; view <= last; view++)
                    csv_numbers(output, entry->values[target][view], TDAFEAT_SCORES);
                csv_end_row(output);
            }
}

static void write_scores(Output *output, const Results *results)
{
    csv_header(output, "asset,target,family,ss,mse,sm");
    write_families(output, results, VIEW_RAW, VIEW_RAW);
}

static void write_ranks(Output *output, const Results *results)
{
    csv_header(output, "asset,target,family,ss_rescaled,mse_rescaled,sm_rescaled,ss_rank,mse_rank,"
                       "sm_rank");
    write_families(output, results, VIEW_RESCALED, VIEW_RANK);
}

static void write_spread(Output *output, Query query, View view)
{
    query.view = view;
    Spread spread = query_spread(query);
    csv_number(output, spread.mean);
    csv_number(output, spread.sd);
}

static void write_summary_rows(Output *output, Query query)
{
    size_t count = query_spread(query).count;
    for (query.score = 0; count > 0 && query.score < TDAFEAT_SCORES; query.score++) {
        csv_text(output, query.group->name);
        csv_text(output, TARGET_NAMES[query.target]);
        csv_text(output, query.name);
        csv_text(output, SCORE_NAMES[query.score]);
        csv_size(output, count);
        for (View view = VIEW_RAW; view <= VIEW_RANK; view++)
            write_spread(output, query, view);
        csv_end_row(output);
    }
}

static void write_summary(Output *output, const Results *results)
{
    csv_header(output, "group,target,family,score,assets,raw_mean,raw_sd,rescaled_mean,rescaled_sd,"
                       "rank_mean,rank_sd");
    const GPtrArray *names = results->names[CONTEST_FAMILIES];
    for (guint i = 0; i < results->groups->len; i++)
        for (int target = 0; target < TARGETS; target++) {
            const Group *group = results->groups->pdata[i];
            for (guint j = 0; j < names->len; j++)
                write_summary_rows(
                    output, (Query){group, CONTEST_FAMILIES, names->pdata[j], target, 0, VIEW_RAW});
            write_summary_rows(output,
                               (Query){group, CONTEST_CONTROL, CONTROL_NAME, target, 0, VIEW_RAW});
        }
}

static void write_test(Output *output, int target, int score, const Test *test)
{
    csv_text(output, TARGET_NAMES[target]);
    csv_text(output, test->name);
    csv_text(output, SCORE_NAMES[score]);
    csv_size(output, test->n_assets);
    csv_size(output, test->n_wins);
    csv_numbers(output, (double[]){test->median, test->statistic, test->p_value, test->holm}, 4);
    csv_end_row(output);
}

static void write_wilcoxon(Output *output, const Results *results)
{
    csv_header(output, "target,family,score,assets,tda_wins,median,w,p,p_holm");
    for (int target = 0; target < TARGETS; target++)
        for (int score = 0; score < TDAFEAT_SCORES; score++) {
            const GArray *tests = results->family_tests[target][score];
            for (guint i = 0; i < tests->len; i++)
                write_test(output, target, score, &g_array_index(tests, Test, i));
            write_test(output, target, score, &results->control_tests[target][score]);
        }
}

static void write_variants(Output *output, const Asset *asset, int target, Contest contest)
{
    for (guint i = 0; i < asset->entries[contest]->len; i++) {
        const Entry *entry = &g_array_index(asset->entries[contest], Entry, i);
        write_keys(output, asset, target, CONTEST_NAMES[contest]);
        csv_text(output, entry->name);
        csv_numbers(output, entry->values[target][VIEW_RAW], TDAFEAT_SCORES);
        csv_numbers(output, entry->values[target][VIEW_RESCALED], TDAFEAT_SCORES);
        csv_number(output, entry->values[target][VIEW_COMPOSITE][0]);
        csv_end_row(output);
    }
}

static void write_ablations(Output *output, const Results *results)
{
    csv_header(output, "asset,target,ablation,variant,ss,mse,sm,ss_rescaled,mse_rescaled,"
                       "sm_rescaled,composite");
    const GPtrArray *assets = results_whole_group(results)->assets;
    for (guint i = 0; i < assets->len; i++)
        for (int target = 0; target < TARGETS; target++)
            for (Contest contest = CONTEST_BLOCK; contest < CONTESTS; contest++)
                write_variants(output, assets->pdata[i], target, contest);
}

static void write_variant_summary(Output *output, Query query)
{
    csv_text(output, TARGET_NAMES[query.target]);
    csv_text(output, CONTEST_NAMES[query.contest]);
    csv_text(output, query.name);
    for (query.view = VIEW_RAW; query.view <= VIEW_RESCALED; query.view++)
        for (query.score = 0; query.score < TDAFEAT_SCORES; query.score++)
            csv_number(output, query_spread(query).mean);
    query.score = 0;
    write_spread(output, query, VIEW_COMPOSITE);
    csv_end_row(output);
}

static void write_ablation_summary(Output *output, const Results *results)
{
    csv_header(output, "target,ablation,variant,ss,mse,sm,ss_rescaled,mse_rescaled,sm_rescaled,"
                       "composite,composite_sd");
    Query query = {.group = results_whole_group(results)};
    for (query.target = 0; query.target < TARGETS; query.target++)
        for (query.contest = CONTEST_BLOCK; query.contest < CONTESTS; query.contest++)
            for (guint i = 0; i < results->names[query.contest]->len; i++) {
                query.name = results->names[query.contest]->pdata[i];
                write_variant_summary(output, query);
            }
}

static void write_assets(Output *output, const Results *results)
{
    csv_header(output, "asset,status,samples,rows,filled,longest_gap,dropped,lower_cap,upper_cap,"
                       "clipped,adf,adf_p,adf_lag,differenced,retest_adf,retest_p,remarks");
    for (guint i = 0; i < results->assets->len; i++) {
        const Asset *asset = results->assets->pdata[i];
        g_autofree char *remarks = asset_remarks(asset);
        csv_text(output, asset->name);
        csv_text(output, asset->failure ? "failed" : "ok");
        csv_size(output, asset->length);
        csv_size(output, asset->failure ? 0 : asset->n_rows);
        csv_numbers(output, asset->facts, PAPER_FACTS);
        csv_text(output, remarks);
        csv_end_row(output);
    }
}

gboolean write_tables(const Results *results, const char *folder, GError **error)
{
    static const struct {
        const char *name;
        void (*write)(Output *output, const Results *results);
    } files[] = {
        {"scores.csv", write_scores},       {"ranks.csv", write_ranks},
        {"summary.csv", write_summary},     {"wilcoxon.csv", write_wilcoxon},
        {"ablations.csv", write_ablations}, {"ablation_summary.csv", write_ablation_summary},
        {"assets.csv", write_assets},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autofree char *path = g_build_filename(folder, files[i].name, NULL);
        g_autoptr(Output) output = output_open(path, error);
        if (!output)
            return FALSE;
        files[i].write(output, results);
        if (!output_commit(output, error))
            return FALSE;
    }
    return TRUE;
}
