#include "core/record.h"

#include <math.h>
#include <string.h>

enum {
    VERSION = 1,
    WORD = 8,
    HEADER_WORDS = 3,
    FIELD_HEADER_WORDS = 2,
    SMALLEST_RECORD = (HEADER_WORDS + 1) * WORD
};

static const char magic[] = "tdafeat";

static void store_word(unsigned char *bytes, uint64_t word)
{
    for (int i = 0; i < WORD; i++)
        bytes[i] = (unsigned char)(word >> 8 * i);
}

static uint64_t load_word(const unsigned char *bytes)
{
    uint64_t word = 0;
    for (int i = 0; i < WORD; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

/* CRC-64/XZ. */
static uint64_t checksum(const unsigned char *bytes, size_t size)
{
    uint64_t table[256];
    for (uint64_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1) * 0xC96C5795D7870F42U;
    }
    uint64_t crc = UINT64_MAX;
    for (size_t i = 0; i < size; i++)
        crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xFF];
    return ~crc;
}

void tdf_record_seal(unsigned char *bytes, size_t size)
{
    store_word(bytes + size - WORD, checksum(bytes, size - WORD));
}

tdafeat_status tdf_record_save(tdafeat_context *context, tdf_record_kind kind, tdf_write_fn write,
                               const void *object, void *buffer, size_t capacity, size_t *size)
{
    tdf_writer writer = {.size = SMALLEST_RECORD};
    write(object, &writer);
    *size = writer.size;
    if (!buffer)
        return TDAFEAT_OK;
    if (capacity < *size)
        return tdf_fail(context, TDAFEAT_ERR_CAPACITY,
                        "the %s takes %zu bytes, and there is room for %zu", kind.name, *size,
                        capacity);
    writer = (tdf_writer){.bytes = memcpy(buffer, magic, WORD), .size = WORD};
    writer.bytes[WORD - 1] = kind.letter;
    tdf_put_word(&writer, VERSION);
    tdf_put_word(&writer, *size);
    write(object, &writer);
    tdf_record_seal(writer.bytes, *size);
    return TDAFEAT_OK;
}

void tdf_put_word(tdf_writer *writer, uint64_t word)
{
    if (writer->bytes)
        store_word(writer->bytes + writer->size, word);
    writer->size += WORD;
}

void tdf_put_number(tdf_writer *writer, double number)
{
    uint64_t word;
    memcpy(&word, &number, sizeof word);
    tdf_put_word(writer, word);
}

void tdf_put_field(tdf_writer *writer, unsigned tag, size_t count)
{
    tdf_put_word(writer, tag);
    tdf_put_word(writer, count);
}

void tdf_put_words(tdf_writer *writer, unsigned tag, const uint64_t *words, size_t count)
{
    tdf_put_field(writer, tag, count);
    for (size_t i = 0; i < count; i++)
        tdf_put_word(writer, words[i]);
}

void tdf_put_numbers(tdf_writer *writer, unsigned tag, const double *numbers, size_t count)
{
    tdf_put_field(writer, tag, count);
    for (size_t i = 0; i < count; i++)
        tdf_put_number(writer, numbers[i]);
}

void tdf_put_text(tdf_writer *writer, unsigned tag, const char *text)
{
    size_t length = strlen(text);
    tdf_put_field(writer, tag, length / WORD + 1);
    for (size_t start = 0; start <= length; start += WORD) {
        unsigned char padded[WORD] = {0};
        memcpy(padded, text + start, tdf_min_size(WORD, length - start));
        tdf_put_word(writer, load_word(padded));
    }
}

uint64_t tdf_field_word(tdf_field field, size_t index)
{
    return load_word(field.bytes + index * WORD);
}

double tdf_field_number(tdf_field field, size_t index)
{
    uint64_t word = tdf_field_word(field, index);
    double number;
    memcpy(&number, &word, sizeof number);
    return number;
}

size_t tdf_field_size(tdf_field field, size_t index)
{
    uint64_t word = tdf_field_word(field, index);
    return word < SIZE_MAX ? (size_t)word : SIZE_MAX;
}

const char *tdf_field_text(tdf_field field)
{
    bool ends = field.count > 0 && field.bytes[field.count * WORD - 1] == 0;
    return ends ? (const char *)field.bytes : NULL;
}

tdafeat_status tdf_record_refuse(const tdf_reader *reader, const char *reason)
{
    return tdf_fail(reader->context, TDAFEAT_ERR_FORMAT, "cannot read the %s: %s", reader->name,
                    reason);
}

static tdafeat_status count_fields(tdf_reader *reader)
{
    tdf_field all = reader->fields;
    for (size_t at = 0; at < all.count; reader->n_unread++) {
        size_t left = all.count - at;
        if (left < FIELD_HEADER_WORDS || tdf_field_size(all, at + 1) > left - FIELD_HEADER_WORDS)
            return tdf_record_refuse(reader, "a field runs past its end");
        at += FIELD_HEADER_WORDS + tdf_field_size(all, at + 1);
    }
    return TDAFEAT_OK;
}

tdafeat_status tdf_record_open(tdafeat_context *context, tdf_record_kind kind, const void *buffer,
                               size_t size, tdf_reader *reader)
{
    const unsigned char *bytes = buffer;
    *reader = (tdf_reader){.context = context, .name = kind.name};
    if (size >= WORD && (memcmp(bytes, magic, WORD - 1) != 0 || bytes[WORD - 1] != kind.letter))
        return tdf_record_refuse(reader, "these bytes are something else");
    if (size < SMALLEST_RECORD)
        return tdf_record_refuse(reader, "it is cut short");
    if (load_word(bytes + WORD) > VERSION)
        return tdf_record_refuse(reader, "it comes from a later release of tdafeat");
    if (load_word(bytes + 2 * WORD) > size)
        return tdf_record_refuse(reader, "it is cut short");
    if (load_word(bytes + 2 * WORD) < size || size % WORD != 0)
        return tdf_record_refuse(reader, "it is damaged, or other bytes follow it");
    if (load_word(bytes + size - WORD) != checksum(bytes, size - WORD))
        return tdf_record_refuse(reader, "it is damaged (the checksum is wrong)");
    reader->fields = (tdf_field){bytes + HEADER_WORDS * WORD, (size - SMALLEST_RECORD) / WORD};
    return count_fields(reader);
}

tdafeat_status tdf_record_close(tdf_reader *reader)
{
    if (reader->n_unread > 0)
        return tdf_record_refuse(reader, "it uses an option from a later release of tdafeat");
    return TDAFEAT_OK;
}

tdf_field tdf_get_field(tdf_reader *reader, unsigned tag)
{
    tdf_field all = reader->fields;
    for (size_t at = 0; at < all.count;) {
        tdf_field field = {all.bytes + (at + FIELD_HEADER_WORDS) * WORD,
                           tdf_field_size(all, at + 1)};
        if (tdf_field_word(all, at) == tag) {
            reader->n_unread--;
            return field;
        }
        at += FIELD_HEADER_WORDS + field.count;
    }
    return (tdf_field){0};
}

static tdafeat_status get_exactly(tdf_reader *reader, unsigned tag, size_t count, tdf_field *field)
{
    *field = tdf_get_field(reader, tag);
    return field->count == count ? TDAFEAT_OK
                                 : tdf_record_refuse(reader, "a field has the wrong length");
}

tdafeat_status tdf_get_words(tdf_reader *reader, unsigned tag, uint64_t *words, size_t count)
{
    tdf_field field;
    TDF_TRY(get_exactly(reader, tag, count, &field));
    for (size_t i = 0; i < count; i++)
        words[i] = tdf_field_word(field, i);
    return TDAFEAT_OK;
}

tdafeat_status tdf_get_numbers(tdf_reader *reader, unsigned tag, double limit, double *numbers,
                               size_t count)
{
    tdf_field field;
    TDF_TRY(get_exactly(reader, tag, count, &field));
    for (size_t i = 0; i < count; i++) {
        numbers[i] = tdf_field_number(field, i);
        if (!(fabs(numbers[i]) <= limit))
            return tdf_record_refuse(reader, "a number is out of range");
    }
    return TDAFEAT_OK;
}
