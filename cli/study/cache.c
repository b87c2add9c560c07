/* A file holds the cells as they are in memory, then their MD5 as a check against damage. */
#include "study/cache.h"

enum {
    DIGEST_SIZE = 16
};

char *cache_path(const Cache *cache, const void *recipe, size_t recipe_size, const double *signal,
                 size_t length)
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *preface = g_strdup_printf("tdafeat %s, byte order %d, recipe of %zu;",
                                               tdafeat_version(), G_BYTE_ORDER, recipe_size);
    g_checksum_update(hash, (const guchar *)preface, -1);
    g_checksum_update(hash, recipe, (gssize)recipe_size);
    g_checksum_update(hash, (const guchar *)signal, (gssize)(length * sizeof *signal));
    return g_build_filename(cache->folder, g_checksum_get_string(hash), NULL);
}

static size_t size_of_cells(const FeatureTable *table)
{
    return table->n_rows * table->n_columns * sizeof *table->cells;
}

static void digest(const void *bytes, size_t size, guint8 result[DIGEST_SIZE])
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(hash, bytes, (gssize)size);
    g_checksum_get_digest(hash, result, &(gsize){DIGEST_SIZE});
}

gboolean cache_load(Cache *cache, const char *path, FeatureTable *table)
{
    g_autofree char *bytes = NULL;
    gsize found;
    size_t size = size_of_cells(table);
    if (!g_file_get_contents(path, &bytes, &found, NULL) || found != size + DIGEST_SIZE)
        return FALSE;
    guint8 expected[DIGEST_SIZE];
    digest(bytes, size, expected);
    if (memcmp(bytes + size, expected, DIGEST_SIZE) != 0)
        return FALSE;
    memcpy(table->cells, bytes, size);
    cache->n_reused++;
    return TRUE;
}

gboolean cache_store(Cache *cache, const char *path, const FeatureTable *table, GError **error)
{
    size_t size = size_of_cells(table);
    g_autofree guint8 *bytes = memcpy(g_malloc(size + DIGEST_SIZE), table->cells, size);
    digest(bytes, size, bytes + size);
    cache->n_computed++;
    return output_save(path, bytes, size + DIGEST_SIZE, error);
}
