/* A walk-forward forecast of volatility, with and without topological features.
 *
 *     volatility < hourly-prices
 *
 * Once a day it forecasts the logarithm of the next day's realised volatility, by a regression
 * fitted on earlier days alone. The plain model uses the same measure over the last day, week and
 * month (Corsi's HAR). The other adds 36 features, shrunk by a ridge penalty. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tdafeat/features.h>

#include "price_line.h"

enum {
    DAY = 24,
    WEEK = 7 * DAY,
    MONTH = 30 * DAY,
    PLAIN = 3,
    TOPOLOGICAL = 36,
    INPUTS = PLAIN + TOPOLOGICAL,
    TARGET = INPUTS, /* its place in a day's numbers */
    DAYS_BEFORE_FORECASTING = 60,
    MAX_PRICES = 1000000
};

static const double PENALTY_IN_DAYS = 365;

/* Running means and co-moments of the inputs and the target. */
typedef struct moments {
    double count;
    double mean[INPUTS + 1];
    double products[INPUTS + 1][INPUTS + 1];
} moments;

static void add_day(moments *past, const double *day)
{
    double before[INPUTS + 1];
    past->count++;
    for (int i = 0; i <= INPUTS; i++) {
        before[i] = day[i] - past->mean[i];
        past->mean[i] += before[i] / past->count;
    }
    for (int i = 0; i <= INPUTS; i++)
        for (int j = 0; j <= INPUTS; j++)
            past->products[i][j] += before[i] * (day[j] - past->mean[j]);
}

/* Regresses on the first `n_inputs`, by eliminating one after another. */
static double forecast(moments past, const double *day, int n_inputs)
{
    double surprise[INPUTS + 1];
    for (int i = 0; i <= INPUTS; i++) {
        surprise[i] = i == TARGET ? 0 : day[i] - past.mean[i];
        past.products[i][i] *= i < PLAIN ? 1 : 1 + PENALTY_IN_DAYS / past.count;
    }
    for (int k = 0; k < n_inputs; k++)
        for (int i = k + 1; i <= INPUTS && past.products[k][k] > 0; i++) {
            double factor = past.products[i][k] / past.products[k][k];
            surprise[i] -= factor * surprise[k];
            for (int j = k; j <= INPUTS; j++)
                past.products[i][j] -= factor * past.products[k][j];
        }
    return past.mean[TARGET] - surprise[TARGET];
}

/* Of the `hours` returns that end at prices[end]. */
static double log_volatility(const double *prices, size_t end, size_t hours)
{
    double squares = 1e-12;
    for (size_t i = end - hours + 1; i <= end; i++)
        squares += pow(log(prices[i] / prices[i - 1]), 2);
    return log(squares / (double)hours) / 2;
}

static int walk_forward(const double *prices, size_t length, const double *rows,
                        const size_t *indices, size_t n_rows)
{
    static moments past;
    double n_days = 0, of_mean = 0, of_plain = 0, gain = 0, squared_gain = 0;
    for (size_t row = 0; row < n_rows && indices[row] + DAY < length; row++) {
        size_t now = indices[row];
        if (now < MONTH)
            continue;
        double day[INPUTS + 1] = {log_volatility(prices, now, DAY),
                                  log_volatility(prices, now, WEEK),
                                  log_volatility(prices, now, MONTH)};
        for (size_t i = 0; i < TOPOLOGICAL; i++)
            day[PLAIN + i] = rows[row * TOPOLOGICAL + i];
        day[TARGET] = log_volatility(prices, now + DAY, DAY);
        if (past.count >= DAYS_BEFORE_FORECASTING) {
            double plain = pow(day[TARGET] - forecast(past, day, PLAIN), 2);
            double saved = plain - pow(day[TARGET] - forecast(past, day, INPUTS), 2);
            n_days++;
            of_mean += pow(day[TARGET] - past.mean[TARGET], 2);
            of_plain += plain;
            gain += saved;
            squared_gain += saved * saved;
        }
        add_day(&past, day); /* known by the time of the next forecast */
    }
    if (n_days < 2) {
        fputs("there are too few prices for a forecast: give 100 days or more\n", stderr);
        return 1;
    }
    printf("days,r2_plain,r2_with_features,t_statistic\n%.0f,%.4f,%.4f,%.2f\n", n_days,
           1 - of_plain / of_mean, 1 - (of_plain - gain) / of_mean,
           gain / sqrt(squared_gain - gain * gain / n_days));
    return 0;
}

static tdafeat_status compute_rows(tdafeat_context *context, const double *prices, size_t length,
                                   double *rows, size_t *indices, size_t *n_rows)
{
    tdafeat_extractor *extractor;
    tdafeat_status status = tdafeat_extractor_new(context, &extractor);
    if (!status)
        status = tdafeat_extractor_set_delays(extractor, (size_t[]){1, DAY}, 2);
    if (!status)
        status = tdafeat_extractor_set_windows(extractor, (size_t[]){3 * DAY, WEEK}, 2);
    if (!status)
        status = tdafeat_extractor_set_stride(extractor, DAY);
    if (!status)
        status = tdafeat_extractor_set_prepare(extractor, TDAFEAT_PREPARE_CAUSAL);
    if (!status)
        status = tdafeat_extractor_run(extractor, prices, length, rows, indices, MAX_PRICES / DAY,
                                       n_rows);
    tdafeat_extractor_free(extractor);
    return status;
}

int main(void)
{
    static double prices[MAX_PRICES], rows[MAX_PRICES / DAY * TOPOLOGICAL];
    static size_t indices[MAX_PRICES / DAY];
    size_t length = 0, n_rows;
    for (char line[256]; fgets(line, sizeof line, stdin); length++)
        if (length == MAX_PRICES || !parse_price(line, &prices[length])) {
            fprintf(stderr, "line %zu is not a price, or is past the limit\n", length + 1);
            return 1;
        }

    tdafeat_context *context;
    if (tdafeat_context_new(&context))
        return 1;
    tdafeat_status status = compute_rows(context, prices, length, rows, indices, &n_rows);
    if (status)
        fprintf(stderr, "%s\n", tdafeat_context_message(context));
    tdafeat_context_free(context);
    return status ? 1 : walk_forward(prices, length, rows, indices, n_rows);
}
