/* Costly tables, kept on disk. A file is named by a hash of all that its table depends on, so
 * changed input or options can never meet old work. A damaged file is as good as none. */
#ifndef CLI_STUDY_CACHE_H
#define CLI_STUDY_CACHE_H

#include "paper/families.h"

typedef struct {
    const char *folder;
    size_t n_reused, n_computed;
} Cache;

/* The file of the table that `recipe` makes of a signal. */
char *cache_path(const Cache *cache, const void *recipe, size_t recipe_size, const double *signal,
                 size_t length);

/* Fills the cells of an allocated table; FALSE if they must be computed. */
gboolean cache_load(Cache *cache, const char *path, FeatureTable *table);

gboolean cache_store(Cache *cache, const char *path, const FeatureTable *table, GError **error);

#endif
