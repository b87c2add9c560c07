/* Many symbols on a pool of threads.
 *
 *     symbol_pool THREADS FILE...
 *
 * Each file holds one symbol's prices, one a line. Every symbol has a context of its own, so any
 * thread may serve it without a lock, and one symbol's failure does not touch the others. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <tdafeat/features.h>
#include <tdafeat/monitor.h>

#include "price_line.h"

enum {
    COLUMNS = 9,
    MAX_THREADS = 64,
    BYTES_PER_SYMBOL = 20000000
};

typedef struct symbol {
    const char *path;
    tdafeat_context *context;
    tdafeat_stream *stream;
    tdafeat_monitor *monitor;
    size_t n_rows, n_alarmed;
    const char *failure;
} symbol;

typedef struct pool {
    symbol *symbols;
    size_t n_symbols;
    atomic_size_t next;
} pool;

static tdafeat_status open_stream(symbol *self)
{
    tdafeat_extractor *extractor;
    tdafeat_context_set_memory_limit(self->context, BYTES_PER_SYMBOL);
    tdafeat_status status = tdafeat_extractor_new(self->context, &extractor);
    if (!status)
        status = tdafeat_extractor_set_delays(extractor, (size_t[]){2}, 1);
    if (!status)
        status = tdafeat_extractor_set_windows(extractor, (size_t[]){72}, 1);
    if (!status)
        status = tdafeat_extractor_set_prepare(extractor, TDAFEAT_PREPARE_RETURNS);
    if (!status)
        status = tdafeat_stream_new(extractor, &self->stream);
    if (!status)
        status = tdafeat_monitor_new(self->context, COLUMNS, tdafeat_extractor_overlap(extractor),
                                     &self->monitor);
    tdafeat_extractor_free(extractor);
    return status;
}

static tdafeat_status take_price(symbol *self, double price)
{
    double row[COLUMNS];
    int has_row;
    tdafeat_status status = tdafeat_stream_push(self->stream, &price, row, &has_row);
    if (status || !has_row)
        return status;
    status = tdafeat_monitor_push(self->monitor, row);
    self->n_rows++;
    self->n_alarmed += tdafeat_monitor_alarm(self->monitor) != 0;
    return status;
}

static void serve(symbol *self)
{
    FILE *file = fopen(self->path, "r");
    if (!file || tdafeat_context_new(&self->context)) {
        self->failure = "cannot open it";
    } else {
        tdafeat_status status = open_stream(self);
        double price;
        for (char line[256]; !status && !self->failure && fgets(line, sizeof line, file);)
            if (parse_price(line, &price))
                status = take_price(self, price);
            else
                self->failure = "a line is not one number";
        if (status)
            self->failure = tdafeat_context_message(self->context);
    }
    tdafeat_monitor_free(self->monitor);
    tdafeat_stream_free(self->stream);
    if (file)
        fclose(file);
}

static void *work(void *user)
{
    pool *all = user;
    for (size_t i; (i = atomic_fetch_add(&all->next, 1)) < all->n_symbols;)
        serve(&all->symbols[i]);
    return NULL;
}

int main(int argc, char **argv)
{
    long n_threads = argc > 2 ? strtol(argv[1], NULL, 10) : 0;
    if (n_threads < 1 || n_threads > MAX_THREADS) {
        fputs("usage: symbol_pool THREADS FILE...\n", stderr);
        return 2;
    }
    pool all = {.symbols = calloc((size_t)argc, sizeof(symbol)), .n_symbols = (size_t)argc - 2};
    if (!all.symbols)
        return 1;
    for (size_t i = 0; i < all.n_symbols; i++)
        all.symbols[i].path = argv[i + 2];

    pthread_t helpers[MAX_THREADS];
    long n_helpers = 0;
    while (n_helpers < n_threads - 1 && !pthread_create(&helpers[n_helpers], NULL, work, &all))
        n_helpers++;
    work(&all);
    while (n_helpers > 0)
        pthread_join(helpers[--n_helpers], NULL);

    int failed = 0;
    for (symbol *each = all.symbols; each < all.symbols + all.n_symbols; each++) {
        if (each->failure)
            fprintf(stderr, "%s: %s\n", each->path, each->failure);
        else
            printf("%s: %zu rows, %zu in alarm\n", each->path, each->n_rows, each->n_alarmed);
        failed |= each->failure != NULL;
        tdafeat_context_free(each->context);
    }
    free(all.symbols);
    return failed;
}
