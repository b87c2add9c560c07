#include "audio/audio.h"

#include "app/error.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sndfile.h>
#include <string.h>
#include <unistd.h>

#define SNDFILE_LIBRARY "libsndfile.so.1"

/* A program that writes WAV to a pipe cannot know the size, and gives one from here up. */
#define UNKNOWN_WAV_SIZE 0x7FFF0000U

/* libsndfile brings seven codec libraries, which would make every command start half as slowly
 * again, so it is loaded when the first audio file is opened. */
static struct {
    __typeof__(sf_open_fd) *open_fd;
    __typeof__(sf_close) *close;
    __typeof__(sf_strerror) *strerror;
    __typeof__(sf_readf_double) *readf_double;
    __typeof__(sf_current_byterate) *current_byterate;
    __typeof__(sf_get_chunk_iterator) *get_chunk_iterator;
    __typeof__(sf_get_chunk_size) *get_chunk_size;
} sf;

/* Guards the loading, and the global in which libsndfile says why an open failed. */
static GMutex opening;

static gboolean load_library(GError **error)
{
    static gboolean loaded;
    if (loaded)
        return TRUE;
    void *library = dlopen(SNDFILE_LIBRARY, RTLD_LAZY);
#define FIND(name) (sf.name = (__typeof__(sf.name))dlsym(library, "sf_" #name))
    loaded = library && FIND(open_fd) && FIND(close) && FIND(strerror) && FIND(readf_double) &&
             FIND(current_byterate) && FIND(get_chunk_iterator) && FIND(get_chunk_size);
#undef FIND
    return loaded || fail_data(error, "reading audio needs libsndfile: %s", dlerror());
}

gboolean audio_has_extension(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (g_ascii_strcasecmp(dot, ".wav") == 0 || g_ascii_strcasecmp(dot, ".flac") == 0);
}

static int open_descriptor(const char *path)
{
    return g_str_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
}

gboolean audio_recognise(const char *path)
{
    if (audio_has_extension(path))
        return TRUE;
    /* Opening a named pipe, only to look, would end its writer. */
    if (!g_str_equal(path, "-") && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return FALSE;
    int descriptor = open_descriptor(path);
    if (descriptor < 0)
        return FALSE;
    char start[12];
    gboolean whole = pread(descriptor, start, sizeof start, 0) == sizeof start;
    close(descriptor);
    return whole && (memcmp(start, "fLaC", 4) == 0 ||
                     (memcmp(start, "RIFF", 4) == 0 && memcmp(start + 8, "WAVE", 4) == 0));
}

/* libsndfile shortens a cut WAV file to what is there; its data chunk still has the full size. */
static size_t find_promised_length(SNDFILE *file, const SF_INFO *info)
{
    SF_CHUNK_INFO chunk = {.id = "data", .id_size = 4};
    SF_CHUNK_ITERATOR *found = sf.get_chunk_iterator(file, &chunk);
    int bytes_a_second = sf.current_byterate(file);
    if (!found || sf.get_chunk_size(found, &chunk) != SF_ERR_NO_ERROR)
        return info->frames == SF_COUNT_MAX ? 0 : (size_t)info->frames;
    if (chunk.datalen >= UNKNOWN_WAV_SIZE)
        return 0;
    if (bytes_a_second <= 0 || bytes_a_second % info->samplerate != 0) /* compressed */
        return (size_t)info->frames;
    return chunk.datalen / (size_t)(bytes_a_second / info->samplerate);
}

Audio *audio_open(const char *path, GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&opening);
    if (!load_library(error))
        return NULL;
    int descriptor = open_descriptor(path);
    if (descriptor < 0) {
        fail_system(error, errno, "read", path);
        return NULL;
    }
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    SF_INFO info = {0};
    SNDFILE *file = sf.open_fd(descriptor, SFM_READ, &info, SF_TRUE);
    if (!file) {
        fail_data(error, "cannot read %s as WAV or FLAC: %s", name, sf.strerror(NULL));
        return NULL;
    }
    Audio *audio = g_new(Audio, 1);
    *audio = (Audio){.name = g_strdup(name),
                     .rate = (size_t)info.samplerate,
                     .channels = (size_t)info.channels,
                     .promised = find_promised_length(file, &info),
                     .file = file};
    return audio;
}

void audio_free(Audio *audio)
{
    sf.close(audio->file);
    g_free(audio->name);
    g_free(audio);
}

size_t audio_read(Audio *audio, double *frames, size_t wanted)
{
    sf_count_t read = audio->ended ? 0 : sf.readf_double(audio->file, frames, (sf_count_t)wanted);
    size_t count = (size_t)MAX(read, 0);
    audio->position += count;
    audio->ended |= count < wanted;
    audio->truncated = audio->ended && audio->position < audio->promised;
    return count;
}

void audio_note_truncation(const Audio *audio)
{
    note("%s is truncated: it holds %g of its %g s", audio->name,
         (double)audio->position / (double)audio->rate,
         (double)audio->promised / (double)audio->rate);
}

gboolean audio_find_channel(const Audio *audio, const char *name, size_t *channel, GError **error)
{
    const char *digits = g_ascii_strcasecmp(name, "left") == 0    ? "1"
                         : g_ascii_strcasecmp(name, "right") == 0 ? "2"
                                                                  : name;
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(digits, 10, 1, audio->channels, &number, NULL))
        return fail_data(error, "%s has no channel \"%s\"; it has %zu, counted from 1", audio->name,
                         name, audio->channels);
    *channel = (size_t)number - 1;
    return TRUE;
}

void samples_clear(Samples *samples)
{
    g_free(samples->items);
    *samples = (Samples){0};
}

double *samples_extend(Samples *samples, size_t count, const char *name, GError **error)
{
    size_t needed = samples->count + count;
    if (needed > samples->capacity || !samples->items) {
        size_t capacity = needed + needed / 2 + 1;
        double *items = g_try_renew(double, samples->items, capacity);
        if (!items) {
            fail_data(error, "%s is too long for the memory that is left", name);
            return NULL;
        }
        samples->items = items;
        samples->capacity = capacity;
    }
    samples->count = needed;
    return samples->items + needed - count;
}
