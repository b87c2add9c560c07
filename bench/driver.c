#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec time;
    require(clock_gettime(clock, &time) == 0, "there is no clock");
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

moment now(void)
{
    return (moment){read_clock(CLOCK_PROCESS_CPUTIME_ID), read_clock(CLOCK_MONOTONIC)};
}

moment since(moment start)
{
    moment end = now();
    return (moment){end.cpu - start.cpu, end.wall - start.wall};
}

void require(bool condition, const char *complaint)
{
    if (condition)
        return;
    (void)fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

void require_ok(const tdafeat_context *context, tdafeat_status status)
{
    require(status == TDAFEAT_OK, tdafeat_context_message(context));
}

double *new_doubles(size_t count)
{
    double *values = calloc(count + 1, sizeof *values);
    require(values, "out of memory");
    return values;
}

const char *argument_text(char **argv, const char *name, const char *fallback)
{
    size_t length = strlen(name);
    for (char **word = argv + 1; *word; word++)
        if (strncmp(*word, name, length) == 0 && (*word)[length] == '=')
            return *word + length + 1;
    return fallback;
}

double argument_real(char **argv, const char *name, double fallback)
{
    const char *text = argument_text(argv, name, NULL);
    return text ? strtod(text, NULL) : fallback;
}

size_t argument_size(char **argv, const char *name, size_t fallback)
{
    return (size_t)argument_real(argv, name, (double)fallback);
}

double *read_input(size_t *count)
{
    require(fseek(stdin, 0, SEEK_END) == 0, "standard input must be a file");
    *count = (size_t)ftell(stdin) / sizeof(double);
    rewind(stdin);
    double *values = new_doubles(*count);
    require(fread(values, sizeof *values, *count, stdin) == *count, "cannot read the input");
    return values;
}

tdafeat_context *new_context(char **argv)
{
    tdafeat_context *context = NULL;
    require(tdafeat_context_new(&context) == TDAFEAT_OK, "out of memory");
    require_ok(context, tdafeat_context_set_threads(context, argument_size(argv, "threads", 1)));
    tdafeat_cpu cpu = (tdafeat_cpu)argument_size(argv, "cpu", tdafeat_context_cpu(context));
    require_ok(context, tdafeat_context_limit_cpu(context, cpu));
    require(tdafeat_context_cpu(context) == cpu, "this processor lacks those instructions");
    return context;
}

void write_time(moment elapsed)
{
    write_results((double[]){elapsed.cpu, elapsed.wall}, 2);
}

void write_results(const double *values, size_t count)
{
    require(!count || fwrite(values, sizeof *values, count, stdout) == count, "cannot write");
}
