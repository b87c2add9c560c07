/* NetF (Silva and others, 2022): five measures of each of three graphs of a window. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "baselines/family.h"
#include "baselines/graph.h"
#include "baselines/values.h"
#include "core/numbers.h"

enum {
    NATURAL,
    HORIZONTAL,
    QUANTILE,
    GRAPHS
};

enum {
    STRENGTH,
    PATH_LENGTH,
    CLUSTERING,
    COMMUNITIES,
    MODULARITY,
    MEASURES
};

enum {
    QUANTILES = 50,
    ROWS_PER_TASK = 64
};

typedef struct workspace {
    tdafeat_context *context;
    const double *window;
    size_t length;
    tdf_graph directed, undirected;
    double scratch[]; /* one window */
} workspace;

static tdafeat_status add_sight_line(workspace *work, size_t from, size_t to)
{
    double run = (double)(to - from), rise = work->window[to] - work->window[from];
    tdf_arc arc = {to, 1.0 / sqrt(run * run + rise * rise)};
    return TDF_APPEND(work->context, work->directed.arcs, arc);
}

/* The scans stop once the highest of the remaining samples, in `scratch`, is out of sight. */
static void find_highest_to_come(workspace *work)
{
    double highest = -INFINITY;
    for (size_t i = work->length; i-- > 0;)
        work->scratch[i] = highest = work->window[i] > highest ? work->window[i] : highest;
}

/* Joins a sample to the later ones with every sample between strictly below their chord. */
static tdafeat_status look_along_chords(workspace *work, size_t from)
{
    const double *y = work->window;
    double steepest = -INFINITY;
    for (size_t to = from + 1; to < work->length; to++) {
        double most_rise = work->scratch[to] - y[from];
        size_t best_place = most_rise > 0.0 ? to : work->length - 1;
        if (most_rise / (double)(best_place - from) <= steepest)
            break;
        double slope = (y[to] - y[from]) / (double)(to - from);
        if (slope > steepest) {
            TDF_TRY(add_sight_line(work, from, to));
            steepest = slope;
        }
    }
    return TDAFEAT_OK;
}

/* Joins a sample to the later ones with every sample between strictly below both. */
static tdafeat_status look_level(workspace *work, size_t from)
{
    const double *y = work->window;
    double highest = -INFINITY;
    for (size_t to = from + 1;
         to < work->length && highest < y[from] && highest < work->scratch[to]; to++)
        if (y[to] > highest) {
            TDF_TRY(add_sight_line(work, from, to));
            highest = y[to];
        }
    return TDAFEAT_OK;
}

/* The measures that ignore directions. It uses up both graphs. */
static tdafeat_status measure_groups(workspace *work, double *measures)
{
    TDF_TRY(tdf_transitivity(work->context, &work->undirected, &measures[CLUSTERING]));
    tdf_partition partition;
    TDF_TRY(tdf_louvain(work->context, &work->undirected, &work->directed, &partition));
    measures[COMMUNITIES] = (double)partition.n_communities;
    measures[MODULARITY] = partition.modularity;
    return TDAFEAT_OK;
}

static tdafeat_status
measure_visibility(workspace *work, tdafeat_status (*look)(workspace *, size_t), double *measures)
{
    TDF_TRY(tdf_graph_begin(work->context, &work->directed, work->length));
    for (size_t from = 0; from < work->length; from++) {
        TDF_TRY(look(work, from));
        tdf_graph_end_node(&work->directed);
    }
    TDF_TRY(tdf_graph_mirror(work->context, &work->directed, &work->undirected));
    measures[STRENGTH] = tdf_total_weight(&work->undirected) / (double)work->length;
    TDF_TRY(tdf_mean_path_length(work->context, &work->undirected, &measures[PATH_LENGTH]));
    return measure_groups(work, measures);
}

/* The first cut that is not below the value. The last cut is the greatest sample. */
static size_t node_of(const double *cuts, double value)
{
    size_t node = 0;
    for (size_t left = QUANTILES; left > 1; left -= left / 2)
        node += cuts[node + left / 2 - 1] < value ? left / 2 : 0;
    return node;
}

/* Fills the Markov matrix of moves between the type 4 quantiles; gives its non-empty rows. */
static size_t count_transitions(workspace *work, double chance[QUANTILES][QUANTILES])
{
    memcpy(work->scratch, work->window, work->length * sizeof *work->scratch);
    tdf_sort_numbers(work->scratch, work->length);
    double cuts[QUANTILES];
    for (size_t i = 0; i < QUANTILES; i++)
        cuts[i] = work->scratch[tdf_max_size(work->length * (i + 1) / QUANTILES, 1) - 1];

    double departures[QUANTILES] = {0};
    size_t node = node_of(cuts, work->window[0]);
    for (size_t i = 1; i < work->length; i++) {
        size_t next = node_of(cuts, work->window[i]);
        chance[node][next]++;
        departures[node]++;
        node = next;
    }
    size_t n_used = 0;
    for (size_t from = 0; from < QUANTILES; from++) {
        n_used += departures[from] > 0.0;
        for (size_t to = 0; departures[from] > 0.0 && to < QUANTILES; to++)
            chance[from][to] /= departures[from];
    }
    return n_used;
}

static tdafeat_status graph_of_matrix(tdafeat_context *context, double chance[QUANTILES][QUANTILES],
                                      bool add_transpose, tdf_graph *graph)
{
    TDF_TRY(tdf_graph_begin(context, graph, QUANTILES));
    TDF_TRY(TDF_RESERVE(context, graph->arcs, (size_t)QUANTILES * QUANTILES));
    for (size_t from = 0; from < QUANTILES; from++) {
        for (size_t to = 0; to < QUANTILES; to++) {
            double weight = chance[from][to] + (add_transpose ? chance[to][from] : 0.0);
            graph->arcs.items[graph->arcs.count] = (tdf_arc){to, weight};
            graph->arcs.count += weight > 0.0;
        }
        tdf_graph_end_node(graph);
    }
    return TDAFEAT_OK;
}

static tdafeat_status measure_quantiles(workspace *work, double *measures)
{
    double chance[QUANTILES][QUANTILES] = {0};
    /* Each non-empty row sums to 1. Adding the weights would make rounding noise a feature. */
    measures[STRENGTH] = 2.0 * (double)count_transitions(work, chance) / QUANTILES;
    TDF_TRY(graph_of_matrix(work->context, chance, false, &work->directed));
    TDF_TRY(graph_of_matrix(work->context, chance, true, &work->undirected));
    TDF_TRY(tdf_mean_path_length(work->context, &work->directed, &measures[PATH_LENGTH]));
    return measure_groups(work, measures);
}

static tdafeat_status measure_window(workspace *work, double *row)
{
    double(*measures)[MEASURES] = (double(*)[MEASURES])row;
    find_highest_to_come(work);
    TDF_TRY(measure_visibility(work, look_along_chords, measures[NATURAL]));
    TDF_TRY(measure_visibility(work, look_level, measures[HORIZONTAL]));
    return measure_quantiles(work, measures[QUANTILE]);
}

static tdafeat_status compute_rows(tdafeat_context *context, const tdf_family_job *job,
                                   size_t first, size_t end)
{
    size_t length = job->options->window;
    workspace *work = tdf_allocate(context, 1, sizeof *work + length * sizeof *work->scratch);
    if (!work)
        return TDAFEAT_ERR_MEMORY;
    *work = (workspace){.context = context, .length = length};
    tdafeat_status status = TDAFEAT_OK;
    for (size_t row = first; status == TDAFEAT_OK && row < end; row++) {
        work->window = job->input + row;
        status = measure_window(work, job->features + row * job->n_columns);
    }
    tdf_graph_release(context, &work->directed);
    tdf_graph_release(context, &work->undirected);
    tdf_release(context, work);
    return status;
}

static tdafeat_status compute(tdafeat_context *context, tdf_family_job *job)
{
    return tdf_compute_in_pieces(context, job, compute_rows, ROWS_PER_TASK);
}

static tdf_family_shape shape(const tdf_family_options *options)
{
    return tdf_window_shape(options, (size_t)GRAPHS * MEASURES);
}

static const char *column_name(const tdf_family_options *options, size_t column, char *buffer)
{
    (void)options;
    static const char *const graphs[GRAPHS] = {"wnvg", "whvg", "qg"};
    static const char *const measures[MEASURES] = {"strength", "path_length", "clustering",
                                                   "communities", "modularity"};
    (void)snprintf(buffer, TDF_NAME_SIZE, "%s_%s", graphs[column / MEASURES],
                   measures[column % MEASURES]);
    return buffer;
}

const tdf_family tdf_netf = {"netf", TDAFEAT_INPUT_SIGNAL, shape, column_name, compute};
