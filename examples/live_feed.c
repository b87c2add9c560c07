/* A live feed with checkpoints.
 *
 *     live_feed CHECKPOINT < prices
 *
 * Reads one price a line, and prints each row with its index. Stop it and start it again: it goes
 * on from the checkpoint, with the rows that an unbroken run would have given. */
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <tdafeat/features.h>
#include <unistd.h>

#include "price_line.h"

enum {
    COLUMNS = 9,
    SAMPLES_PER_CHECKPOINT = 500,
    STATE_ROOM = 1 << 16
};

static tdafeat_status start_stream(tdafeat_context *context, tdafeat_stream **stream)
{
    tdafeat_extractor *extractor;
    tdafeat_status status = tdafeat_extractor_new(context, &extractor);
    if (!status)
        status = tdafeat_extractor_set_delays(extractor, (size_t[]){6}, 1);
    if (!status)
        status = tdafeat_extractor_set_windows(extractor, (size_t[]){120}, 1);
    if (!status)
        status = tdafeat_extractor_set_prepare(extractor, TDAFEAT_PREPARE_CAUSAL);
    if (!status)
        status = tdafeat_stream_new(extractor, stream);
    tdafeat_extractor_free(extractor);
    return status;
}

/* Only a checkpoint that does not exist means a fresh start. */
static tdafeat_stream *open_stream(tdafeat_context *context, const char *path)
{
    static unsigned char state[STATE_ROOM];
    tdafeat_stream *stream = NULL;
    FILE *file = fopen(path, "rb");
    if (!file && errno != ENOENT) {
        perror(path);
        return NULL;
    }
    size_t size = file ? fread(state, 1, sizeof state, file) : 0;
    if (file ? tdafeat_stream_restore(context, state, size, &stream)
             : start_stream(context, &stream))
        fprintf(stderr, "%s: %s\n", path, tdafeat_context_message(context));
    if (file)
        fclose(file);
    if (stream && tdafeat_extractor_columns(tdafeat_stream_extractor(stream)) != COLUMNS) {
        fprintf(stderr, "%s: this checkpoint is of another grid\n", path);
        tdafeat_stream_free(stream);
        return NULL;
    }
    return stream;
}

/* Writes beside the checkpoint and renames, so that a crash leaves the old one whole. */
static bool save_checkpoint(const tdafeat_stream *stream, const char *path)
{
    static unsigned char state[STATE_ROOM];
    char temporary[FILENAME_MAX];
    size_t size;
    if (tdafeat_stream_save(stream, state, sizeof state, &size) ||
        snprintf(temporary, sizeof temporary, "%s.new", path) >= (int)sizeof temporary)
        return false;
    FILE *file = fopen(temporary, "wb");
    if (!file)
        return false;
    bool written = fwrite(state, 1, size, file) == size && !fflush(file) && !fsync(fileno(file));
    return !fclose(file) && written && !rename(temporary, path);
}

static bool print_row(uint64_t index, const double *row)
{
    printf("%" PRIu64, index);
    for (size_t i = 0; i < COLUMNS; i++)
        printf(",%.17g", row[i]);
    return putchar('\n') != EOF && !fflush(stdout);
}

static bool follow_feed(tdafeat_context *context, tdafeat_stream *stream, const char *checkpoint)
{
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        double price, row[COLUMNS];
        int has_row;
        if (!parse_price(line, &price)) {
            fprintf(stderr, "left out, as it is no number: %s", line);
            continue;
        }
        /* A push that fails has not taken its sample, so the feed can simply go on. */
        if (tdafeat_stream_push(stream, &price, row, &has_row)) {
            fprintf(stderr, "left out: %s\n", tdafeat_context_message(context));
            continue;
        }
        uint64_t count = tdafeat_stream_count(stream);
        if ((has_row && !print_row(count - 1, row)) ||
            (count % SAMPLES_PER_CHECKPOINT == 0 && !save_checkpoint(stream, checkpoint)))
            return false;
    }
    return save_checkpoint(stream, checkpoint);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: live_feed CHECKPOINT < prices\n", stderr);
        return 2;
    }
    tdafeat_context *context;
    if (tdafeat_context_new(&context))
        return 1;
    tdafeat_stream *stream = open_stream(context, argv[1]);
    bool ok = stream && follow_feed(context, stream, argv[1]);
    if (stream && !ok)
        perror("cannot write a row or the checkpoint");
    tdafeat_stream_free(stream);
    tdafeat_context_free(context);
    return !ok;
}
