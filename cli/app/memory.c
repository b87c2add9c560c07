#define _DEFAULT_SOURCE /* NOLINT: for madvise */

#include "app/memory.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

void *try_resize(void *block, size_t count, size_t size)
{
    char *resized = g_try_realloc_n(block, count, size);
#ifdef MADV_HUGEPAGE
    /* From the start of its page, so that the mapping stays whole and can grow without a copy. */
    size_t before = (uintptr_t)resized % (size_t)sysconf(_SC_PAGESIZE);
    if (resized && count * size >= 2 << 20)
        (void)madvise(resized - before, before + count * size, MADV_HUGEPAGE);
#endif
    return resized;
}
