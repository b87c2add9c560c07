#include "text/file.h"

#include "app/error.h"
#include "app/signals.h"
#include "text/numbers.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>
#include <uchardet.h>
#include <unistd.h>

enum {
    BLOCK = 1 << 16,
    /* The most bytes of UTF-8 that one byte of any encoding becomes. */
    EXPANSION = 4
};

typedef struct {
    size_t offset, lines_before;
} Place;

struct TextFile {
    char *name;
    int descriptor;
    size_t line_limit;
    gboolean ended, forgiving;
    TextWaitHook on_wait;
    void *on_wait_user;

    char raw[BLOCK]; /* bytes that are read and not yet decoded */
    size_t raw_length;
    GIConv converter; /* NULL while the bytes are UTF-8 */
    gboolean started, after_return;

    char *text;
    size_t taken, length, capacity;
    size_t open_line_length; /* of the last line, whose end has not come */
    size_t line_number;
    Place last_line, held;
    gboolean holding;
};

TextFile *text_file_open(const char *path, size_t line_limit, GError **error)
{
    gboolean standard = g_str_equal(path, "-");
    int descriptor = standard ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        int number = errno;
        if (signals_check(error))
            fail_system(error, number, "read", path);
        return NULL;
    }
    TextFile *file = g_new0(TextFile, 1);
    file->name = g_strdup(standard ? "standard input" : path);
    file->descriptor = descriptor;
    file->line_limit = line_limit;
    return file;
}

void text_file_free(TextFile *file)
{
    close(file->descriptor);
    if (file->converter)
        g_iconv_close(file->converter);
    g_free(file->text);
    g_free(file->name);
    g_free(file);
}

const char *text_file_name(const TextFile *file)
{
    return file->name;
}

void text_file_on_wait(TextFile *file, TextWaitHook hook, void *user)
{
    file->on_wait = hook;
    file->on_wait_user = user;
}

size_t text_file_line_number(const TextFile *file)
{
    return file->line_number;
}

static gboolean fail_not_text(const TextFile *file, GError **error)
{
    return fail_data(error,
                     "%s is not text in a known encoding; unpack it if it is compressed, and save "
                     "a workbook as CSV",
                     file->name);
}

/* How many of the raw bytes are UTF-8. FALSE if more than an unfinished character follows them. */
static gboolean measure_utf8(const TextFile *file, size_t *valid)
{
    /* GLib checks a byte at a time; this loop, which settles ASCII, is vectorised. */
    unsigned char bits = 0;
    for (size_t i = 0; i < file->raw_length; i++)
        bits |= (unsigned char)file->raw[i];
    const char *end = file->raw + file->raw_length;
    if (bits >= 0x80)
        g_utf8_validate_len(file->raw, file->raw_length, &end);
    *valid = (size_t)(end - file->raw);
    gssize rest = (gssize)(file->raw_length - *valid);
    return rest == 0 || (!file->ended && g_utf8_get_char_validated(end, rest) == (gunichar)-2);
}

/* A few accents among digits are too little for uchardet, which needs whole words of a script. */
static gboolean is_western(const TextFile *file)
{
    size_t run = 0;
    for (size_t i = 0; i < file->raw_length && run < 3; i++)
        run = file->raw[i] & 0x80 ? run + 1 : 0;
    return run < 3 && !memchr(file->raw, '\0', file->raw_length);
}

/* With no byte order mark, UTF-16 shows by the zero in each of its first characters. */
static const char *unmarked_utf16(const TextFile *file)
{
    const char *raw = file->raw;
    if (file->started || file->raw_length < 4 || !raw[0] == !raw[1] || !raw[0] != !raw[2] ||
        !raw[1] != !raw[3])
        return NULL;
    return raw[0] ? "UTF-16LE" : "UTF-16BE";
}

static gboolean open_converter(TextFile *file)
{
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, file->raw, file->raw_length);
    uchardet_data_end(detector);
    const char *charset = uchardet_get_charset(detector);
    if (!*charset || is_western(file) || file->forgiving)
        charset = "WINDOWS-1252";
    GIConv converter = g_iconv_open("UTF-8", unmarked_utf16(file) ? unmarked_utf16(file) : charset);
    uchardet_delete(detector);
    file->converter = (gintptr)converter == -1 ? NULL : converter;
    return file->converter != NULL;
}

/* Moves the raw bytes to `out` as UTF-8, but for an unfinished character. Returns the end of the
 * text, or NULL if they are not text. */
static char *decode(TextFile *file, char *out)
{
    char *in = file->raw;
    size_t valid = 0, room = EXPANSION * (size_t)BLOCK;
    if (!file->converter && !unmarked_utf16(file) && measure_utf8(file, &valid)) {
        memcpy(out, in, valid);
        in += valid;
        out += valid;
        file->raw_length -= valid;
    } else if (!file->converter && !open_converter(file)) {
        return NULL;
    }
    while (file->converter &&
           g_iconv(file->converter, &in, &file->raw_length, &out, &room) == (gsize)-1 &&
           (errno != EINVAL || file->ended)) {
        if (!file->forgiving || room == 0)
            return NULL;
        *out++ = '~';
        room--;
        in++;
        file->raw_length--;
    }
    memmove(file->raw, in, file->raw_length);
    return out;
}

/* Drops a byte order mark and turns CR and CRLF into LF, in place. Returns the new end. */
static char *tidy(TextFile *file, char *start, const char *end)
{
    const char *in = start;
    if (!file->started && end - in >= 3 && memcmp(in, "\xEF\xBB\xBF", 3) == 0)
        in += 3;
    file->started |= end > start;
    char *out = start;
    while (in < end) {
        if (file->after_return && *in == '\n')
            in++;
        const char *found = memchr(in, '\r', (size_t)(end - in));
        size_t length = (size_t)((found ? found : end) - in);
        if (out != in)
            memmove(out, in, length);
        out += length;
        in += length;
        file->after_return = found != NULL;
        if (found) {
            *out++ = '\n';
            in++;
        }
    }
    return out;
}

/* Limits are far above a block, so only a line that spans blocks can pass one. */
static gboolean check_line_length(TextFile *file, Span added, GError **error)
{
    const char *first = memchr(added.start, '\n', span_length(added));
    file->open_line_length += (size_t)((first ? first : added.end) - added.start);
    if (file->open_line_length > file->line_limit) {
        size_t number = file->line_number + 1;
        for (const char *at = file->text + file->taken; at < added.start; at++)
            number += *at == '\n';
        return fail_data(error, "%s: line %zu is longer than the limit of %zu bytes", file->name,
                         number, file->line_limit);
    }
    if (first) {
        const char *last = added.end;
        while (last[-1] != '\n')
            last--;
        file->open_line_length = (size_t)(added.end - last);
    }
    return TRUE;
}

static gboolean make_room(TextFile *file, GError **error)
{
    size_t spent = file->holding ? file->held.offset : file->last_line.offset;
    if (spent > 0) {
        file->length -= spent;
        memmove(file->text, file->text + spent, file->length);
        file->taken -= spent;
        file->last_line.offset -= spent;
        file->held.offset = 0;
    }
    size_t needed = file->length + EXPANSION * (size_t)BLOCK + 1;
    if (needed <= file->capacity)
        return TRUE;
    char *text = g_try_realloc(file->text, needed + needed / 2);
    if (!text)
        return fail_data(error, "%s is too large for the memory that is left", file->name);
    file->text = text;
    file->capacity = needed + needed / 2;
    return TRUE;
}

/* Waits for some more bytes and adds them to the text. */
static gboolean read_block(TextFile *file, GError **error)
{
    if ((file->on_wait && !file->on_wait(file->descriptor, file->on_wait_user, error)) ||
        !signals_check(error) || !make_room(file, error))
        return FALSE;
    ssize_t count = read(file->descriptor, file->raw + file->raw_length, BLOCK - file->raw_length);
    if (count < 0)
        return errno == EINTR || fail_system(error, errno, "read", file->name);
    file->ended = count == 0;
    file->raw_length += (size_t)count;

    char *start = file->text + file->length;
    char *end = decode(file, start);
    for (char *at = start; file->forgiving && end && at < end; at++)
        *at = *at ? *at : '~';
    if (!end || span_has((Span){start, end}, '\0'))
        return fail_not_text(file, error);
    end = tidy(file, start, end);
    *end = '\0';
    file->length = (size_t)(end - file->text);
    return check_line_length(file, (Span){start, end}, error);
}

static gboolean take_line(TextFile *file, Span *line, GError **error)
{
    while (!file->ended && file->length - file->taken <= file->open_line_length)
        if (!read_block(file, error))
            return FALSE;
    Lines lines = {{file->text + file->taken, file->text + file->length}, file->line_number};
    gboolean found = lines_next(&lines, line);
    file->taken = (size_t)(lines.rest.start - file->text);
    file->line_number = lines.number;
    return found;
}

gboolean text_file_next_line(TextFile *file, Span *line, GError **error)
{
    file->last_line = (Place){file->taken, file->line_number};
    return take_line(file, line, error);
}

gboolean text_file_next_number(TextFile *file, char decimal_mark, double *value)
{
    const char *end =
        number_scan(file->text + file->taken, file->text + file->length, decimal_mark, value);
    if (!end || *end != '\n' || !isfinite(*value))
        return FALSE;
    file->last_line = (Place){file->taken, file->line_number++};
    file->taken = (size_t)(end + 1 - file->text);
    return TRUE;
}

gboolean text_file_extend_line(TextFile *file, Span *line, GError **error)
{
    gboolean found = take_line(file, line, error);
    line->start = file->text + file->last_line.offset;
    return found;
}

void text_file_hold(TextFile *file)
{
    file->held = file->last_line;
    file->holding = TRUE;
}

void text_file_rewind(TextFile *file)
{
    file->last_line = file->held;
    file->taken = file->held.offset;
    file->line_number = file->held.lines_before;
    file->holding = FALSE;
}

void text_file_forgive_noise(TextFile *file)
{
    file->forgiving = TRUE;
}

gboolean text_file_is_live(const TextFile *file)
{
    struct stat status;
    return fstat(file->descriptor, &status) != 0 || !S_ISREG(status.st_mode);
}

gboolean text_file_read_all(TextFile *file, Span *text, GError **error)
{
    while (!file->ended)
        if (!read_block(file, error))
            return FALSE;
    *text = (Span){file->text + file->taken, file->text + file->length};
    return TRUE;
}
