/* Arrays that grow with the input. */
#ifndef CLI_APP_MEMORY_H
#define CLI_APP_MEMORY_H

#include <glib.h>

/* As g_try_realloc_n(). A large block gets huge pages: faulting small ones in takes longer than
 * parsing what fills them. */
void *try_resize(void *block, size_t count, size_t size);

#endif
