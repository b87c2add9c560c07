/* What the machine offers. */
#define _GNU_SOURCE /* NOLINT: for sched_getaffinity */

#include "core/context.h"

#include <sched.h>
#include <stdint.h>
#include <unistd.h>

tdafeat_cpu tdf_best_cpu(void)
{
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return TDAFEAT_CPU_PLAIN;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vbmi"))
        return TDAFEAT_CPU_AVX512;
    return TDAFEAT_CPU_AVX2;
#else
    return TDAFEAT_CPU_PLAIN;
#endif
}

size_t tdf_available_cores(void)
{
#if defined(__linux__)
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t tdf_physical_memory(void)
{
    long pages = sysconf(_SC_PHYS_PAGES);
    long page_size = sysconf(_SC_PAGESIZE);
    size_t bytes = 0;
    if (pages <= 0 || page_size <= 0 || __builtin_mul_overflow(pages, page_size, &bytes))
        return SIZE_MAX;
    return bytes;
}
