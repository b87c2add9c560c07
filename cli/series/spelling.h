/* How a table spells its numbers and dates. Each cell rules out the readings that it does not fit;
 * when those that are left disagree about a cell, the rest of the file settles it, or nothing does
 * and the file is refused. */
#ifndef CLI_SERIES_SPELLING_H
#define CLI_SERIES_SPELLING_H

#include "series/amount.h"
#include "series/columns.h"
#include "series/stamp.h"

/* The readings that are still possible, as bits. */
typedef struct {
    unsigned possible;
    size_t narrowed_at; /* the line that last ruled one out; 0 if an option did */
} Readings;

typedef struct {
    Readings decimals; /* DECIMAL_POINT and DECIMAL_COMMA */
    Readings orders;   /* a bit for each DateOrder */
    StampMemo last_stamp;
    int offset; /* of the last stamp, in seconds ahead of UTC */
} Spelling;

typedef enum {
    READ_OK,
    READ_BAD,
    READ_DOUBT_DECIMAL,
    READ_DOUBT_ORDER
} ReadResult;

void spelling_init(Spelling *spelling, const SeriesOptions *options);

/* A number that number_scan() reads whole with this mark is in no doubt. Until the mark is settled
 * it is one that no text holds, which leaves the whole numbers. */
static inline char spelling_plain_mark(const Spelling *spelling)
{
    unsigned possible = spelling->decimals.possible;
    return possible == DECIMAL_POINT ? '.' : possible == DECIMAL_COMMA ? ',' : '\0';
}

/* Reads a cell of the current row; a missing value is NaN. Any result but READ_OK sets the error.
 */
ReadResult spelling_read_number(Spelling *spelling, const Table *table, size_t column,
                                double *value, GError **error);
ReadResult spelling_read_stamp(Spelling *spelling, const Table *table, const TimeColumns *columns,
                               gint64 *time, TimeKind *kind, GError **error);

/* Tries to settle a doubt about the current row, which it leaves as the current row. Unless the
 * table is live, it reads ahead as far as it must. Sets the error only if reading fails. */
gboolean spelling_settle(Spelling *spelling, Table *table, const Columns *columns, ReadResult doubt,
                         GError **error);

#endif
