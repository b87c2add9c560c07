/* NetF against its definitions on dense matrices, and against the values of the R code. */
#include "baselines/helpers.h"

enum {
    ROOM = 530, /* more nodes than one set of bits holds */
    QUANTILES = 50
};

typedef double matrix[ROOM][ROOM];

static matrix arcs, weights, scratch;

static void build_visibility(const double *y, int n, bool natural)
{
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            bool seen = true;
            for (int k = i + 1; seen && k < j; k++)
                seen = natural ? (y[k] - y[i]) / (k - i) < (y[j] - y[i]) / (j - i)
                               : y[k] < fmin(y[i], y[j]);
            double rise = y[j] - y[i];
            arcs[i][j] = arcs[j][i] = seen ? 1 / sqrt((j - i) * (j - i) + rise * rise) : 0;
        }
    memcpy(weights, arcs, sizeof arcs);
}

static int quantile_node(const double *y, int n, double value)
{
    int below = 0, node = 0;
    for (int i = 0; i < n; i++)
        below += y[i] < value;
    while (below > 0 && n * (node + 1) / QUANTILES <= below)
        node++;
    return node;
}

static void build_quantile_graph(const double *y, int n)
{
    double totals[QUANTILES] = {0};
    for (int i = 1; i < n; i++) {
        int from = quantile_node(y, n, y[i - 1]);
        arcs[from][quantile_node(y, n, y[i])]++;
        totals[from]++;
    }
    for (int i = 0; i < QUANTILES; i++)
        for (int j = 0; j < QUANTILES; j++)
            arcs[i][j] /= fmax(totals[i], 1);
    for (int i = 0; i < QUANTILES; i++)
        for (int j = 0; j < QUANTILES; j++)
            weights[i][j] = arcs[i][j] + arcs[j][i];
}

static double path_length(int n)
{
    double total = 0, pairs = 0;
    for (int source = 0; source < n; source++) {
        int queue[ROOM] = {source}, end = 1, steps[ROOM] = {0};
        for (int head = 0; head < end; head++)
            for (int j = 0; j < n; j++)
                if (arcs[queue[head]][j] > 0 && j != source && !steps[j]) {
                    total += steps[j] = steps[queue[head]] + 1;
                    queue[end++] = j;
                }
        pairs += end - 1;
    }
    return pairs ? total / pairs : 0;
}

static double clustering(int n)
{
    double triples = 0, closed = 0;
    for (int middle = 0; middle < n; middle++)
        for (int a = 0; a < n; a++)
            for (int b = 0; a != middle && weights[middle][a] > 0 && b < a; b++)
                if (b != middle && weights[middle][b] > 0) {
                    triples++;
                    closed += weights[a][b] > 0;
                }
    return triples ? closed / triples : 0;
}

static double row_sum(int i, int n)
{
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += weights[i][j];
    return sum;
}

static bool sweep(int n, double m, const double *strength, int *community)
{
    bool moved = false;
    for (int i = 0; i < n; i++) {
        double link[ROOM] = {0}, size[ROOM] = {0};
        for (int j = 0; j < n; j++)
            if (j != i) {
                link[community[j]] += weights[i][j];
                size[community[j]] += strength[j];
            }
        int home = community[i];
        double best = link[home] - strength[i] * size[home] / m;
        for (int c = 0; c < n; c++)
            if (link[c] > 0 && link[c] - strength[i] * size[c] / m > best + 1e-12) {
                best = link[c] - strength[i] * size[c] / m;
                community[i] = c;
            }
        moved |= community[i] != home;
    }
    return moved;
}

static void louvain(int n, double m, double *count, double *modularity)
{
    int community[ROOM], label[ROOM], n_labels = 0;
    double strength[ROOM];
    *count = n;
    *modularity = 0;
    for (int i = 0; i < n; i++) {
        community[i] = i;
        label[i] = -1;
        strength[i] = row_sum(i, n);
        *modularity += weights[i][i] / m - pow(strength[i] / m, 2);
    }
    if (!sweep(n, m, strength, community))
        return;
    while (sweep(n, m, strength, community))
        continue;
    for (int i = 0; i < n; i++)
        if (label[community[i]] < 0)
            label[community[i]] = n_labels++;
    memset(scratch, 0, sizeof scratch);
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            scratch[label[community[i]]][label[community[j]]] += weights[i][j];
    memcpy(weights, scratch, sizeof scratch);
    louvain(n_labels, m, count, modularity);
}

/* With tied samples, gains tie too, and rounding picks among communities that are equally good. */
static void check_window(tdafeat_context *context, const double *y, int length, bool has_ties)
{
    tdafeat_baselines *baselines = new_baselines(context);
    assert_ok(tdafeat_baselines_set_window(baselines, (size_t)length));
    double *row = compute(baselines, TDAFEAT_FAMILY_NETF, y, (size_t)length);
    for (int graph = 0; graph < 3; graph++) {
        memset(arcs, 0, sizeof arcs);
        graph < 2 ? build_visibility(y, length, graph == 0) : build_quantile_graph(y, length);
        int n = graph < 2 ? length : QUANTILES;
        double m = 0, count, modularity;
        for (int i = 0; i < n; i++)
            m += row_sum(i, n);
        const double *measures = row + 5 * graph;
        assert_close(measures[0], m / n, 1e-12);
        assert_close(measures[1], path_length(n), 1e-12);
        assert_close(measures[2], clustering(n), 1e-12);
        louvain(n, m, &count, &modularity);
        bool exact = graph < 2 && !has_ties;
        assert_true(fabs(measures[3] - count) <= (exact ? 0 : 2));
        assert_close(measures[4], modularity, exact ? 1e-12 : 0.02);
    }
    free(row);
    tdafeat_baselines_free(baselines);
}

static void follows_the_definitions(void **state)
{
    static const int lengths[] = {4, 21, 50, 64, 137, ROOM};
    for (size_t i = 0; i < COUNT_OF(lengths); i++)
        for (int ticks = 0; ticks < 2; ticks++) {
            double *y = noise(i, (size_t)lengths[i], ticks);
            check_window(*state, y, lengths[i], ticks);
            for (int t = 1; t < lengths[i]; t++)
                y[t] += y[t - 1];
            check_window(*state, y, lengths[i], ticks);
            free(y);
        }
    double flat[60] = {0}, convex[60];
    for (int t = 0; t < 60; t++)
        convex[t] = pow(t - 20.3, 2) / 50;
    check_window(*state, flat, 60, true);
    check_window(*state, convex, 60, false);
}

static void reference_values(void **state)
{
    double *x = reference_signal();
    table expected = read_shared_table("reference/netf.csv");
    tdafeat_baselines *baselines = new_baselines(*state);
    for (size_t i = 0; i < expected.n_rows; i++) {
        size_t length = (size_t)table_number(&expected, i, "length");
        size_t end = (size_t)table_number(&expected, i, "row") + 1;
        assert_ok(tdafeat_baselines_set_window(baselines, length));
        double *row = compute(baselines, TDAFEAT_FAMILY_NETF, x + end - length, length);
        const char *graph = table_text(&expected, i, "graph");
        const double *measures = row + (graph[0] == 'Q' ? 10 : graph[1] == 'H' ? 5 : 0);
        assert_close(measures[0], table_number(&expected, i, "strength"), 1e-9);
        assert_close(measures[1], table_number(&expected, i, "path_hops"), 1e-9);
        assert_close(measures[2], table_number(&expected, i, "clustering"), 1e-9);
        assert_true(measures[3] >= table_number(&expected, i, "louvain_count_min") - 2);
        assert_true(measures[3] <= table_number(&expected, i, "louvain_count_max") + 2);
        assert_true(measures[4] >= table_number(&expected, i, "louvain_modularity_min") - 0.01);
        free(row);
    }
    tdafeat_baselines_free(baselines);
    table_free(&expected);
    free(x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(follows_the_definitions),
                                       context_test(reference_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
