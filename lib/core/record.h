/* The container of everything that the library stores. All of it is 8-byte little-endian words:
 *
 *     "tdafeat" and a letter for the kind | version | size in bytes | fields | CRC-64
 *
 * A field is a tag, a count of words, and the words. A later release adds an option under a new
 * tag, and reads a record without that tag as having the default. A tag that nobody asks for marks
 * a record from a later release, which is refused, since ignoring an option would change results.
 */
#ifndef TDF_CORE_RECORD_H
#define TDF_CORE_RECORD_H

#include "core/memory.h"

typedef struct tdf_record_kind {
    unsigned char letter;
    const char *name; /* for messages, such as "stream state" */
} tdf_record_kind;

typedef struct tdf_writer {
    unsigned char *bytes; /* NULL while only measuring */
    size_t size;
} tdf_writer;

typedef void (*tdf_write_fn)(const void *object, tdf_writer *writer);

/* The whole of a public `_save` call. A buffer that is too small is left untouched. */
tdafeat_status tdf_record_save(tdafeat_context *context, tdf_record_kind kind, tdf_write_fn write,
                               const void *object, void *buffer, size_t capacity, size_t *size);

/* Writes the checksum into the last word. */
void tdf_record_seal(unsigned char *bytes, size_t size);

/* Starts a field, which the caller fills with `count` calls of the next two functions. */
void tdf_put_field(tdf_writer *writer, unsigned tag, size_t count);
void tdf_put_word(tdf_writer *writer, uint64_t word);
void tdf_put_number(tdf_writer *writer, double number);

/* Whole fields. */
void tdf_put_words(tdf_writer *writer, unsigned tag, const uint64_t *words, size_t count);
void tdf_put_numbers(tdf_writer *writer, unsigned tag, const double *numbers, size_t count);
void tdf_put_text(tdf_writer *writer, unsigned tag, const char *text);

typedef struct tdf_field {
    const unsigned char *bytes; /* NULL if the record has no such field */
    size_t count;
} tdf_field;

typedef struct tdf_reader {
    tdafeat_context *context;
    const char *name;
    tdf_field fields;
    size_t n_unread;
} tdf_reader;

/* Checks the kind, version, size, checksum and the fields' lengths. */
tdafeat_status tdf_record_open(tdafeat_context *context, tdf_record_kind kind, const void *buffer,
                               size_t size, tdf_reader *reader);

/* Fails if a field was never asked for. */
tdafeat_status tdf_record_close(tdf_reader *reader);

/* Fails with TDAFEAT_ERR_FORMAT. `reason` may be the context's message. */
tdafeat_status tdf_record_refuse(const tdf_reader *reader, const char *reason);

/* Ask for each tag once only. */
tdf_field tdf_get_field(tdf_reader *reader, unsigned tag);
uint64_t tdf_field_word(tdf_field field, size_t index);
double tdf_field_number(tdf_field field, size_t index);
size_t tdf_field_size(tdf_field field, size_t index); /* SIZE_MAX if it does not fit */
const char *tdf_field_text(tdf_field field);          /* NULL if it is not text */

/* Whole fields, which must have exactly `count` words; the numbers at most `limit` in size. */
tdafeat_status tdf_get_words(tdf_reader *reader, unsigned tag, uint64_t *words, size_t count);
tdafeat_status tdf_get_numbers(tdf_reader *reader, unsigned tag, double limit, double *numbers,
                               size_t count);

#endif
