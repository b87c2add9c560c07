#include "series/reader.h"

#include "series/amount.h"

#include <math.h>

Reader *reader_open(const char *path, const SeriesOptions *options, gboolean live, GError **error)
{
    g_autoptr(Reader) reader = g_new0(Reader, 1);
    reader->keeps_offsets = options->want_offsets;
    /* The steps below look at their error to tell a failure from the end of the file. */
    g_autoptr(GError) cause = NULL;
    if (!table_open(&reader->table, path, options, live, &cause) ||
        !columns_choose(&reader->columns, &reader->table, options, &cause)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    spelling_init(&reader->spelling, options);
    labels_init(&reader->labels, &reader->table.head, &reader->columns, options);
    reader->values = g_new0(double, reader->columns.channels + BAR_FIELDS);
    return g_steal_pointer(&reader);
}

void reader_free(Reader *reader)
{
    table_clear(&reader->table);
    g_free(reader->columns.values);
    g_free(reader->values);
    g_free(reader);
}

static ReadResult read_epoch(Reader *reader, gint64 *time, GError **error)
{
    TimeColumns *columns = &reader->columns.time;
    Span cell = cells_at(&reader->table.cells, columns->columns[0]);
    if (epoch_whole_time(cell, columns->epoch_unit, time))
        return READ_OK;
    double epoch = NAN;
    if (amount_parse(cell, DECIMAL_POINT, &epoch) || amount_parse(cell, DECIMAL_COMMA, &epoch)) {
        /* Exchanges have changed their unit in mid-file. Near 1970, size says nothing of it. */
        double before = reader->samples > 0 ? (double)reader->time : 0;
        gboolean recent = before > 0 && epoch_unit(before) == 1;
        if (recent && epoch_unit(epoch))
            columns->epoch_unit = epoch_unit(epoch);
        if (epoch_time(cell, epoch, columns->epoch_unit, time))
            return READ_OK;
    }
    table_fail_at(&reader->table, columns->columns[0], error, "is not an epoch time");
    return READ_BAD;
}

/* A spreadsheet counts days from the end of 1899, with too few digits for parts of a second. */
static gint64 time_from_serial(double days)
{
    return llround((days - 25569) * 86400) * TIME_SECOND;
}

static ReadResult read_time(Reader *reader, gint64 *time, TimeKind *kind, GError **error)
{
    const TimeColumns *columns = &reader->columns.time;
    if (columns->source == SOURCE_NONE)
        return READ_OK;
    if (columns->source == SOURCE_STAMP)
        return spelling_read_stamp(&reader->spelling, &reader->table, columns, time, kind, error);
    if (columns->source == SOURCE_EPOCH) {
        *kind = TIME_ZONED;
        return read_epoch(reader, time, error);
    }
    double number = 0;
    ReadResult result = spelling_read_number(&reader->spelling, &reader->table, columns->columns[0],
                                             &number, error);
    gboolean serial = columns->source == SOURCE_SERIAL;
    if (result != READ_OK)
        return result;
    if (isnan(number) || (serial && !(number > 60 && number < 1e5))) {
        table_fail_at(&reader->table, columns->columns[0], error, "is not a time");
        return READ_BAD;
    }
    *kind = serial ? TIME_CLOCK : TIME_NUMBER;
    *time = serial ? time_from_serial(number) : time_from_number(number);
    return READ_OK;
}

static ReadResult read_row(Reader *reader, GError **error)
{
    const Table *table = &reader->table;
    const Columns *columns = &reader->columns;
    if (!table_check_width(table, error))
        return READ_BAD;
    gint64 time = 0;
    TimeKind kind = TIME_NONE;
    ReadResult result = read_time(reader, &time, &kind, error);
    size_t count = columns->channels + (columns->has_bars ? BAR_FIELDS : 0);
    for (size_t i = 0; i < count && result == READ_OK; i++) {
        size_t column =
            i < columns->channels ? columns->values[i] : columns->bars[i - columns->channels];
        result = spelling_read_number(&reader->spelling, table, column, &reader->values[i], error);
    }
    if (result != READ_OK)
        return result;
    if (reader->samples > 0 && kind != reader->time_style.kind) {
        table_fail_at(table, columns->time.columns[0], error,
                      "cannot be ordered with the times before it: only some have a %s",
                      time_has_date(kind) && time_has_date(reader->time_style.kind) ? "zone"
                                                                                    : "date");
        return READ_BAD;
    }
    if (reader->labels.count > 0)
        labels_watch(&reader->labels, table,
                     kind != TIME_NONE && reader->samples > 0 && time == reader->time);
    int decimals = kind == TIME_NUMBER ? 0 : time_decimals(time);
    reader->time_style = (TimeStyle){kind, MAX(reader->time_style.decimals, decimals)};
    reader->time = time;
    reader->samples++;
    return READ_OK;
}

/* A file of bare numbers needs none of the work on cells. */
static gboolean read_bare_number(Reader *reader)
{
    Table *table = &reader->table;
    if (table->head.width > 1 || table->head.separator != SEPARATOR_NONE ||
        reader->columns.channels + reader->columns.time.count > 1 ||
        reader->columns.by != NO_COLUMN ||
        !text_file_next_number(table->file, spelling_plain_mark(&reader->spelling), reader->values))
        return FALSE;
    table->line = text_file_line_number(table->file);
    reader->samples++;
    return TRUE;
}

FeedResult reader_next(Reader *reader, GError **error)
{
    if (read_bare_number(reader))
        return FEED_SAMPLE;
    GError *cause = NULL;
    FeedResult outcome = FEED_FAILED;
    if (!table_next_row(&reader->table, &cause) && !cause)
        return FEED_END;
    while (!cause) {
        ReadResult result = read_row(reader, &cause);
        if (result == READ_OK)
            return FEED_SAMPLE;
        GError *failure = NULL;
        if (result == READ_BAD) {
            outcome = FEED_BAD_LINE;
        } else if (spelling_settle(&reader->spelling, &reader->table, &reader->columns, result,
                                   &failure) ||
                   failure) {
            g_error_free(cause);
            cause = failure;
        }
    }
    g_propagate_error(error, cause);
    return outcome;
}

Span reader_key(const Reader *reader)
{
    return cells_at(&reader->table.cells, reader->columns.by);
}

gboolean reader_at_footer(const Reader *reader)
{
    const TimeColumns *columns = &reader->columns.time;
    if (columns->source == SOURCE_NONE || reader->samples == 0)
        return FALSE;
    Span cell = cells_at(&reader->table.cells, columns->columns[0]);
    Stamp stamp;
    return span_is_empty(cell) ||
           (!g_ascii_isdigit(*cell.start) && *cell.start != '-' && !stamp_scan(cell, &stamp));
}

static char *column_name(const Head *head, size_t column)
{
    const char *name = head->columns[column].name;
    return *name ? g_strdup(name) : g_strdup_printf("column %zu", column + 1);
}

static void append_columns(GString *text, const Table *table, const size_t *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *column = table_describe_column(table, columns[i]);
        g_string_append_printf(text, "%s%s", i > 0 ? " and " : "", column);
    }
}

static const char *describe_separator(char separator)
{
    static const char separators[] = "\t;|, ";
    static const char *const names[] = {"tab", "semicolon", "bar", "comma", "spaces"};
    const char *found = strchr(separators, separator);
    return found ? names[found - separators] : "none";
}

static const char *describe_times(const Reader *reader)
{
    gint64 unit = reader->columns.time.epoch_unit;
    if (reader->columns.time.source == SOURCE_EPOCH)
        return unit == TIME_SECOND ? ", an epoch in seconds"
               : unit == 1000000   ? ", an epoch in milliseconds"
               : unit == 1000      ? ", an epoch in microseconds"
                                   : ", an epoch in nanoseconds";
    if (reader->columns.time.source == SOURCE_SERIAL)
        return ", a spreadsheet's day numbers";
    switch (reader->time_style.kind) {
    case TIME_ZONED:
        return ", turned into UTC";
    case TIME_CLOCK:
        return ", with no zone";
    case TIME_OF_DAY:
        return ", with no date";
    case TIME_NUMBER:
        return ", a plain number";
    default:
        return "none";
    }
}

void reader_describe(const Reader *reader, SeriesFile *file)
{
    const Table *table = &reader->table;
    const Head *head = &table->head;
    const Columns *columns = &reader->columns;
    file->prices = columns->prices;
    file->by_name = columns->by == NO_COLUMN ? NULL : column_name(head, columns->by);
    file->channel_names = g_new0(char *, columns->channels + 1);
    for (size_t i = 0; i < columns->channels; i++)
        file->channel_names[i] = column_name(head, columns->values[i]);
    file->lines_above = head->lines_above;
    file->lines_between = table->lines_skipped;

    GString *text = file->layout;
    g_autofree char *list = columns_list(head);
    g_string_append_printf(text, "separator: %s\nheader: ", describe_separator(head->separator));
    if (head->header)
        g_string_append_printf(text, "line %zu", head->header->number);
    g_string_append_printf(text, "%s\ncolumns: %s\nvalues: ", head->header ? "" : "none", list);
    append_columns(text, table, columns->values, columns->channels);
    g_string_append_printf(
        text, "%s%s\ntimes: ", columns->prices ? ", prices" : "",
        reader->spelling.decimals.possible == DECIMAL_COMMA ? ", with a decimal comma" : "");
    append_columns(text, table, columns->time.columns, columns->time.count);
    unsigned orders = reader->spelling.orders.possible;
    g_string_append_printf(text, "%s%s\n",
                           orders == 1U << ORDER_DMY   ? ", day first"
                           : orders == 1U << ORDER_MDY ? ", month first"
                                                       : "",
                           describe_times(reader));
}
