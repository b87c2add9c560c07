/* Prints one half in the locale of its environment, and then what must not depend on that: column
 * names, the bits of a row, and a saved state. */
#include <locale.h>
#include <stdio.h>
#include <tdafeat/features.h>

enum {
    COLUMNS = 3 * 4
};

static void print_bytes(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)bytes)[i]);
    putchar('\n');
}

int main(void)
{
    tdafeat_context *context;
    tdafeat_extractor *extractor;
    tdafeat_stream *stream, *restored;
    const double history[] = {0.5, 2.25, 1, 0.125, 3, 1.75, 0.25, 2.5};
    unsigned char state[1024];
    double row[COLUMNS];
    size_t size;
    int has_row;
    if (!setlocale(LC_ALL, "") || tdafeat_context_new(&context) ||
        tdafeat_extractor_new(context, &extractor) ||
        tdafeat_extractor_set_delays(extractor, (size_t[]){1}, 1) ||
        tdafeat_extractor_set_windows(extractor, (size_t[]){6}, 1) ||
        tdafeat_extractor_set_descriptors(extractor, "norm:1.5,betti:0.5:2.5:3") ||
        tdafeat_stream_new(extractor, &stream) || tdafeat_stream_warm(stream, history, 8) ||
        tdafeat_stream_save(stream, state, sizeof state, &size) ||
        tdafeat_stream_restore(context, state, size, &restored) ||
        tdafeat_stream_push(restored, history, row, &has_row) || !has_row)
        return 1;
    printf("%.1f\n", 0.5);
    for (size_t i = 0; i < COLUMNS; i++) {
        char name[TDAFEAT_COLUMN_NAME_SIZE];
        if (tdafeat_extractor_column_name(extractor, i, name, sizeof name))
            return 1;
        puts(name);
    }
    print_bytes(row, sizeof row);
    print_bytes(state, size);
    return 0;
}
