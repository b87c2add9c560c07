/* What the C programs of the benchmarks share. Each takes NAME=VALUE arguments, reads raw doubles
 * from standard input, and writes raw doubles: CPU seconds, wall seconds, then its results. */
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include <stdbool.h>
#include <tdafeat/core.h>

typedef struct moment {
    double cpu;
    double wall;
} moment;

moment now(void);
moment since(moment start);

/* These end the program with a message, unless all is well. */
void require(bool condition, const char *complaint);
void require_ok(const tdafeat_context *context, tdafeat_status status);
double *new_doubles(size_t count);

/* The text after "name=", or `fallback`. */
const char *argument_text(char **argv, const char *name, const char *fallback);
double argument_real(char **argv, const char *name, double fallback);
size_t argument_size(char **argv, const char *name, size_t fallback);

/* A context with the arguments threads=N and cpu=0|1|2. */
tdafeat_context *new_context(char **argv);

/* Standard input must be a file. */
double *read_input(size_t *count);

void write_time(moment elapsed);
void write_results(const double *values, size_t count);

#endif
