/* launch REPORT COMMAND...: runs a command, and writes its CPU seconds, wall seconds and peak bytes
 * to a file. A child's peak starts at its parent's size, so the parent must be this small. */
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver.h"

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

int main(int argc, char **argv)
{
    require(argc >= 3, "usage: launch REPORT COMMAND...");
    moment start = now();
    pid_t child = fork();
    if (child == 0) {
        execvp(argv[2], argv + 2);
        perror(argv[2]);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    require(child > 0 && waitpid(child, &status, 0) == child, "cannot run the command");
    require(getrusage(RUSAGE_CHILDREN, &usage) == 0, "cannot measure the command");
    double wall = since(start).wall, cpu = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    FILE *file = fopen(argv[1], "w");
    require(file && fprintf(file, "%.6f %.6f %ld\n", cpu, wall, usage.ru_maxrss * 1024) > 0 &&
                fclose(file) == 0,
            "cannot write the report");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
