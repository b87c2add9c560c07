/* DTF. The calendar is worked out here because gmtime_r() reads the host's time zone files. */
#include <math.h>
#include <stdint.h>

#include "baselines/family.h"

enum {
    YEAR,
    MONTH,
    DAY,
    HOUR,
    WEEKDAY,
    YEARDAY,
    DAYS_IN_MONTH,
    FIELDS
};

static const char *const field_names[FIELDS] = {"year",    "month",   "day",          "hour",
                                                "weekday", "yearday", "days_in_month"};

/* From the start of year 1, a Monday, to the start of 1970 and of 10000. */
static const double SECONDS_TO_1970 = 62135596800.0;
static const double SECONDS_TO_10000 = 315537897600.0;

static int64_t days_before(int64_t year)
{
    int64_t past = year - 1;
    return 365 * past + past / 4 - past / 100 + past / 400;
}

static void split_time(int64_t seconds_from_year_1, int64_t *fields)
{
    int64_t days = seconds_from_year_1 / 86400;
    int64_t year = days * 400 / days_before(401) + 1;
    year += days >= days_before(year + 1);
    bool leap = days_before(year + 1) - days_before(year) == 366;
    const int64_t month_lengths[] = {31, leap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

    int64_t day = days - days_before(year);
    fields[YEARDAY] = day + 1;
    int64_t month = 0;
    for (; month < 11 && day >= month_lengths[month]; month++)
        day -= month_lengths[month];
    fields[YEAR] = year;
    fields[MONTH] = month + 1;
    fields[DAY] = day + 1;
    fields[HOUR] = seconds_from_year_1 / 3600 % 24;
    fields[WEEKDAY] = days % 7;
    fields[DAYS_IN_MONTH] = month_lengths[month];
}

static size_t field_of(const tdf_family_options *options, size_t column)
{
    return options->with_hour || column < HOUR ? column : column + 1;
}

static tdf_family_shape shape(const tdf_family_options *options)
{
    return (tdf_family_shape){.n_columns = options->with_hour ? FIELDS : FIELDS - 1};
}

static const char *column_name(const tdf_family_options *options, size_t column, char *buffer)
{
    (void)buffer;
    return field_names[field_of(options, column)];
}

static tdafeat_status compute(tdafeat_context *context, tdf_family_job *job)
{
    for (size_t row = 0; row < job->n_rows; row++) {
        double seconds = floor(job->input[row]) + SECONDS_TO_1970;
        if (seconds < 0.0 || seconds >= SECONDS_TO_10000)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "the time of sample %zu is not in the years 1 to 9999; times are in "
                            "seconds from 1970",
                            row);
        int64_t fields[FIELDS];
        split_time((int64_t)seconds, fields);
        for (size_t column = 0; column < job->n_columns; column++)
            job->features[row * job->n_columns + column] =
                (double)fields[field_of(job->options, column)];
    }
    return TDAFEAT_OK;
}

const tdf_family tdf_dtf = {"dtf", TDAFEAT_INPUT_CLOCK, shape, column_name, compute};
