/* STL against a literal reading of its definition, and against statsmodels' values. */
#include "baselines/helpers.h"

enum {
    ROOM = 700
};

static double plain_loess(const double *y, const double *robustness, int m, int q, int u,
                          double fallback)
{
    int left = 0, right = m - 1;
    while (right - left + 1 > q)
        u - left > right - u ? left++ : right--;
    int widening = q > m ? (q - m) / 2 : 0;
    double b = fmax(u - left, right - u) + widening, w[ROOM], total = 0, a = 0, v = 0, fit = 0;
    for (int j = left; j <= right; j++) {
        double r = abs(j - u);
        w[j] = r <= 0.001 * b ? 1 : r <= 0.999 * b ? pow(1 - pow(r / b, 3), 3) : 0;
        total += w[j] *= robustness ? robustness[j] : 1;
    }
    if (total <= 0)
        return fallback;
    for (int j = left; j <= right; j++)
        a += (w[j] /= total) * j;
    for (int j = left; j <= right; j++)
        v += w[j] * (j - a) * (j - a);
    for (int j = left; j <= right; j++)
        fit += w[j] * (sqrt(v) > 0.001 * (m - 1) ? 1 + (u - a) * (j - a) / v : 1) * y[j];
    return fit;
}

static void average_in_place(double *values, int count, int width)
{
    for (int i = 0; i + width <= count; i++) {
        for (int j = 1; j < width; j++)
            values[i] += values[i + j];
        values[i] /= width;
    }
}

static void plain_step(const double *x, int n, int period, const double *weights, double *trend,
                       double *seasonal)
{
    double cycles[ROOM] = {0}, y[ROOM] = {0}, w[ROOM] = {0};
    for (int phase = 0; phase < period; phase++) {
        int m = 0;
        for (int t = phase; t < n; t += period, m++) {
            y[m] = x[t] - trend[t];
            w[m] = weights[t];
        }
        double *fit = cycles + period + phase;
        for (int u = 0; u < m; u++)
            fit[u * period] = plain_loess(y, w, m, 7, u, y[u]);
        fit[-period] = plain_loess(y, w, m, 7, -1, fit[0]);
        fit[m * period] = plain_loess(y, w, m, 7, m, fit[(m - 1) * period]);
    }
    memcpy(y, cycles, sizeof y);
    average_in_place(y, n + 2 * period, period);
    average_in_place(y, n + period + 1, period);
    average_in_place(y, n + 2, 3);
    for (int t = 0; t < n; t++)
        seasonal[t] = cycles[t + period] - plain_loess(y, NULL, n, (period + 1) | 1, t, y[t]);
    for (int t = 0; t < n; t++)
        y[t] = x[t] - seasonal[t];
    for (int t = 0; t < n; t++)
        trend[t] = plain_loess(y, weights, n, (21 * period + 10) / 11 | 1, t, y[t]);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void plain_stl(const double *x, int n, int period, bool robust, double *trend,
                      double *seasonal)
{
    double weights[ROOM], sizes[ROOM];
    for (int t = 0; t < ROOM; t++)
        weights[t] = 1;
    for (int pass = 0; pass < (robust ? 16 : 1); pass++) {
        for (int step = 0; step < (robust ? 2 : 5); step++)
            plain_step(x, n, period, weights, trend, seasonal);
        for (int t = 0; t < n; t++)
            weights[t] = sizes[t] = fabs(x[t] - trend[t] - seasonal[t]);
        qsort(sizes, (size_t)n, sizeof *sizes, ascending);
        double c = 3 * (sizes[(n - 1) / 2] + sizes[n / 2]);
        for (int t = 0; t < n; t++) {
            double r = weights[t];
            weights[t] = r <= 0.001 * c ? 1 : r <= 0.999 * c ? pow(1 - pow(r / c, 2), 2) : 0;
        }
    }
}

static void follows_the_definition(void **state)
{
    static const struct {
        int length, period, robust;
    } cases[] = {{4, 2, 0}, {48, 24, 0}, {75, 11, 0}, {203, 2, 1}, {301, 7, 1}, {610, 24, 1}};
    tdafeat_baselines *baselines = new_baselines(*state);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t length = (size_t)cases[i].length;
        double *x = noise(i, length, 0), trend[ROOM] = {0}, seasonal[ROOM] = {0};
        x[length / 2] += 30;
        plain_stl(x, cases[i].length, cases[i].period, cases[i].robust, trend, seasonal);
        assert_ok(tdafeat_baselines_set_period(baselines, (size_t)cases[i].period));
        tdafeat_baselines_set_robust(baselines, cases[i].robust);
        double *parts = compute(baselines, TDAFEAT_FAMILY_STLF, x, length);
        for (size_t t = 0; t < length; t++) {
            assert_close(parts[3 * t], trend[t], 1e-8);
            assert_close(parts[3 * t + 1], seasonal[t], 1e-8);
            assert_close(parts[3 * t] + parts[3 * t + 1] + parts[3 * t + 2], x[t], 1e-13);
        }
        free(parts);
        free(x);
    }
    assert_int_equal(tdafeat_baselines_rows(baselines, TDAFEAT_FAMILY_STLF, 47), 0);
    tdafeat_baselines_free(baselines);
}

/* `name` picks the rows of one case, if the file has several. */
static void assert_matches_file(tdafeat_context *context, const char *file, const char *name,
                                size_t length, int robust)
{
    double *signal = reference_signal(), *x = calloc(length, sizeof *x);
    for (size_t i = 0; i < length; i++)
        x[i] = signal[i % (length > REFERENCE_LENGTH ? 2399 : REFERENCE_LENGTH)];
    tdafeat_baselines *baselines = new_baselines(context);
    tdafeat_baselines_set_robust(baselines, robust);
    double *parts = compute(baselines, TDAFEAT_FAMILY_STLF, x, length);
    table expected = read_shared_table(file);
    size_t compared = 0;
    for (size_t i = 0; i < expected.n_rows; i++) {
        if (name && strcmp(table_text(&expected, i, "case"), name) != 0)
            continue;
        size_t row = (size_t)table_number(&expected, i, "row");
        assert_close(parts[3 * row], table_number(&expected, i, "trend"), 1e-9);
        assert_close(parts[3 * row + 1], table_number(&expected, i, "seasonal"), 1e-9);
        compared++;
    }
    assert_true(compared >= 100);
    table_free(&expected);
    tdafeat_baselines_free(baselines);
    free(parts);
    free(signal);
    free(x);
}

static void reference_values(void **state)
{
    assert_matches_file(*state, "reference/stl.csv", NULL, REFERENCE_LENGTH, 1);
    assert_matches_file(*state, "reference/stl_short.csv", "plain_100", 100, 0);
    assert_matches_file(*state, "reference/stl_short.csv", "robust_250", 250, 1);
    assert_matches_file(*state, "reference/stl_long.csv", NULL, 40000, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {context_test(follows_the_definition),
                                       context_test(reference_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
