/* Times one job of the second library on a series: job=adf, modwt or scores, or a family's name.
 * For scores the input is the target, then `columns` features for each of its samples. */
#include <string.h>
#include <tdafeat/study.h>

#include "driver.h"

enum {
    LEVELS = 5,
    MOST_COLUMNS = 15
};

typedef struct job {
    tdafeat_context *context;
    const double *input;
    size_t count;
    double *results;
} job;

/* Each gives the number of its results. */
static size_t run_adf(const job *j)
{
    size_t lag = 0;
    require_ok(j->context,
               tdafeat_adf(j->context, j->input, j->count, &j->results[0], &j->results[1], &lag));
    return 1;
}

static size_t run_modwt(const job *j)
{
    require_ok(j->context, tdafeat_modwt_bands(j->context, j->input, j->count, LEVELS, j->results));
    return (LEVELS + 1) * j->count;
}

static size_t run_scores(const job *j, size_t n_columns)
{
    size_t n_rows = j->count / (n_columns + 1);
    tdafeat_scorer *scorer = NULL;
    require_ok(j->context, tdafeat_scorer_new(j->context, &scorer));
    require_ok(j->context,
               tdafeat_scorer_set_features(scorer, j->input + n_rows, n_rows, n_columns));
    require_ok(j->context, tdafeat_scorer_score(scorer, j->input, n_rows, 0, j->results));
    return TDAFEAT_SCORES;
}

static size_t run_family(const job *j, const char *name, int all_words)
{
    tdafeat_family family = TDAFEAT_FAMILY_LF;
    while (tdafeat_family_name(family) && strcmp(tdafeat_family_name(family), name) != 0)
        family++;
    tdafeat_baselines *baselines = NULL;
    require_ok(j->context, tdafeat_baselines_new(j->context, &baselines));
    tdafeat_baselines_set_all_words(baselines, all_words);
    require_ok(j->context, tdafeat_baselines_compute(baselines, family, j->input, j->count,
                                                     j->results, MOST_COLUMNS * j->count));
    return tdafeat_baselines_rows(baselines, family, j->count) *
           tdafeat_baselines_columns(baselines, family);
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *name = argument_text(argv, "job", "adf");
    size_t n_columns = argument_size(argv, "columns", 1), n_results = 0;
    job j = {.context = new_context(argv)};
    j.input = read_input(&j.count);
    j.results = new_doubles(MOST_COLUMNS * j.count / n_columns);

    moment start = now();
    if (strcmp(name, "adf") == 0)
        n_results = run_adf(&j);
    else if (strcmp(name, "modwt") == 0)
        n_results = run_modwt(&j);
    else if (strcmp(name, "scores") == 0)
        n_results = run_scores(&j, n_columns);
    else
        n_results = run_family(&j, name, argument_size(argv, "words", 4) > 4);
    write_time(since(start));
    write_results(j.results, n_results);
    return 0;
}
