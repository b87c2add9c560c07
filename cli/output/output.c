#include "output/output.h"

#include "app/error.h"
#include "app/progress.h"
#include "app/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK = 1 << 16,
    MAX_LINKS = 40
};

struct Output {
    char *name;
    int descriptor;           /* -1 for a buffer */
    char *temporary, *target; /* NULL for a stream */
    gboolean replaces, on_terminal;
    int failure; /* an errno */
    char *bytes;
    size_t length, capacity;
};

static GMutex registry_lock;
static GArray *inputs;       /* of struct stat */
static GSList *open_targets; /* of Output.target */

static gboolean same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void output_protect(const char *path)
{
    struct stat status;
    int failed = g_str_equal(path, "-") ? fstat(STDIN_FILENO, &status) : stat(path, &status);
    if (failed || !S_ISREG(status.st_mode))
        return;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_lock);
    if (!inputs)
        inputs = g_array_new(FALSE, FALSE, sizeof status);
    g_array_append_val(inputs, status);
}

static gboolean is_input(const struct stat *status)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_lock);
    for (guint i = 0; inputs && i < inputs->len; i++)
        if (same_file(&g_array_index(inputs, struct stat, i), status))
            return TRUE;
    return FALSE;
}

/* Takes `target` for this output. FALSE if another that is open has it. */
static gboolean claim_target(Output *output, char *target)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_lock);
    if (g_slist_find_custom(open_targets, target, (GCompareFunc)g_strcmp0)) {
        g_free(target);
        return FALSE;
    }
    output->target = target;
    open_targets = g_slist_prepend(open_targets, target);
    return TRUE;
}

static void release_target(Output *output)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&registry_lock);
    open_targets = g_slist_remove(open_targets, output->target);
    g_clear_pointer(&output->target, g_free);
}

/* The real name of the file that `path` leads to, which need not exist; NULL with errno set if its
 * folder does not. The links under /proc stand for open descriptors, and are not followed. */
static char *resolve(const char *path, int links_left)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    if (!real_folder)
        return NULL;
    g_autofree char *base = g_path_get_basename(path);
    g_autofree char *real = g_build_filename(real_folder, base, NULL);
    g_autofree char *link = g_str_has_prefix(real, "/proc/") ? NULL : g_file_read_link(real, NULL);
    if (!link)
        return g_steal_pointer(&real);
    g_autofree char *next = g_build_filename(*link == '/' ? "/" : real_folder, link, NULL);
    errno = ELOOP;
    return links_left > 0 ? resolve(next, links_left - 1) : NULL;
}

/* Returns the descriptor, or -1 with errno set. */
static int open_temporary(Output *output, const struct stat *replaced)
{
    if (replaced && access(output->target, W_OK) != 0)
        return -1;
    g_autofree char *folder = g_path_get_dirname(output->target);
    g_autofree char *name = g_build_filename(folder, ".tdafeat-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, replaced ? 0600 : 0666);
    if (descriptor < 0)
        return -1;
    output->temporary = g_steal_pointer(&name);
    output->replaces = replaced != NULL;
    if (replaced) {
        /* If the group cannot be kept, its rights must not pass to another. */
        gboolean same_group = fchown(descriptor, (uid_t)-1, replaced->st_gid) == 0;
        fchmod(descriptor, replaced->st_mode & (same_group ? 0777U : 0707U));
    }
    return descriptor;
}

Output *output_new_buffer(void)
{
    Output *output = g_new0(Output, 1);
    output->descriptor = -1;
    output->capacity = BLOCK;
    output->bytes = g_malloc(output->capacity);
    return output;
}

static gboolean open_destination(Output *output, const char *path, GError **error)
{
    struct stat status, standard;
    gboolean exists = (path ? stat(path, &status) : fstat(STDOUT_FILENO, &status)) == 0;
    if (exists && is_input(&status))
        return fail_usage(error, "%s is an input; write the output to another file", output->name);
    g_autofree char *target = NULL;
    if (!path || (exists && fstat(STDOUT_FILENO, &standard) == 0 && same_file(&status, &standard)))
        output->descriptor = dup(STDOUT_FILENO);
    else if (!(target = resolve(path, MAX_LINKS)))
        output->descriptor = -1;
    else if (exists && (!S_ISREG(status.st_mode) || g_str_has_prefix(target, "/proc/")))
        output->descriptor = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    else if (claim_target(output, g_steal_pointer(&target)))
        output->descriptor = open_temporary(output, exists ? &status : NULL);
    else
        return fail_usage(error, "%s is named for two outputs", path);
    return output->descriptor >= 0 || fail_system(error, errno, "write", output->name);
}

Output *output_open(const char *path, GError **error)
{
    if (path && !*path) {
        fail_usage(error, "the name of an output file is empty");
        return NULL;
    }
    gboolean standard = !path || g_str_equal(path, "-");
    g_autoptr(Output) output = output_new_buffer();
    output->name = g_strdup(standard ? "standard output" : path);
    if (!open_destination(output, standard ? NULL : path, error))
        return NULL;
    output->on_terminal = isatty(output->descriptor);
    return g_steal_pointer(&output);
}

gboolean output_make_live(Output *output, gboolean keep, gboolean *is_empty, GError **error)
{
    *is_empty = TRUE;
    if (!output->temporary)
        return TRUE;
    close(output->descriptor);
    unlink(output->temporary);
    g_clear_pointer(&output->temporary, g_free);
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (keep ? 0 : O_TRUNC);
    output->descriptor = open(output->target, flags, 0666);
    if (output->descriptor < 0)
        return fail_system(error, errno, "write", output->name);
    *is_empty = lseek(output->descriptor, 0, SEEK_END) == 0;
    return TRUE;
}

void output_free(Output *output)
{
    if (output->descriptor >= 0)
        close(output->descriptor);
    if (output->temporary)
        unlink(output->temporary);
    release_target(output);
    g_free(output->temporary);
    g_free(output->bytes);
    g_free(output->name);
    g_free(output);
}

static void send_bytes(Output *output, const char *bytes, size_t length)
{
    if (output->on_terminal)
        progress_clear();
    while (length > 0 && !output->failure) {
        ssize_t count = write(output->descriptor, bytes, length);
        if (count < 0 && errno != EINTR)
            output->failure = errno;
        size_t sent = count < 0 ? 0 : (size_t)count;
        /* A reader that has stalled must not hold up a signal. */
        if (sent < length && !output->temporary && signals_stop_requested(NULL))
            output->failure = EINTR;
        bytes += sent;
        length -= sent;
    }
}

static void drain(Output *output)
{
    if (output->descriptor < 0)
        return;
    send_bytes(output, output->bytes, output->length);
    output->length = 0;
}

char *output_reserve(Output *output, size_t length)
{
    if (length > output->capacity - output->length)
        drain(output);
    if (length > output->capacity - output->length) {
        output->capacity = 2 * (output->length + length);
        output->bytes = g_realloc(output->bytes, output->capacity);
    }
    return output->bytes + output->length;
}

void output_advance(Output *output, const char *end)
{
    output->length = (size_t)(end - output->bytes);
}

void output_write(Output *output, const void *bytes, size_t length)
{
    if (length >= BLOCK && output->descriptor >= 0) {
        drain(output);
        send_bytes(output, bytes, length);
    } else if (length > 0) {
        memcpy(output_reserve(output, length), bytes, length);
        output->length += length;
    }
}

void output_text(Output *output, const char *text)
{
    output_write(output, text, strlen(text));
}

void output_append(Output *output, Output *buffer)
{
    output_write(output, buffer->bytes, buffer->length);
    buffer->length = 0;
}

static gboolean report_failure(const Output *output, GError **error)
{
    if (output->failure == 0)
        return TRUE;
    if (output->failure == EINTR)
        return signals_check(error);
    if (output->failure != EPIPE)
        return fail_system(error, output->failure, "write", output->name);
    g_set_error(error, CLI_ERROR, CLI_ERROR_CLOSED, "%s was closed", output->name);
    return FALSE;
}

gboolean output_check(Output *output, GError **error)
{
    return report_failure(output, error) && signals_check(error);
}

gboolean output_is_closed(const Output *output)
{
    return output->failure == EPIPE;
}

gboolean output_flush(Output *output, GError **error)
{
    drain(output);
    return report_failure(output, error);
}

gboolean output_commit(Output *output, GError **error)
{
    if (!output_flush(output, error))
        return FALSE;
    if (!output->temporary)
        return TRUE;
    /* The old file goes only once the new one would survive a power cut. */
    if (output->replaces && fsync(output->descriptor) != 0)
        return fail_system(error, errno, "write", output->name);
    int descriptor = output->descriptor;
    output->descriptor = -1;
    if (close(descriptor) != 0 || rename(output->temporary, output->target) != 0)
        return fail_system(error, errno, "write", output->name);
    g_clear_pointer(&output->temporary, g_free);
    release_target(output);
    return TRUE;
}

gboolean output_save(const char *path, const void *bytes, size_t length, GError **error)
{
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return FALSE;
    output_write(output, bytes, length);
    return output_commit(output, error);
}
