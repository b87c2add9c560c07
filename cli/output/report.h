/* A report as one HTML file that needs no network and fits any screen. Text stays text. */
#ifndef CLI_OUTPUT_REPORT_H
#define CLI_OUTPUT_REPORT_H

#include "output/chart.h"

typedef struct Report Report;

Report *report_new(const char *title);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

void report_heading(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
void report_paragraph(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Items that follow each other make one list. */
void report_item(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Charts that follow each other stand side by side where there is room, so prefer several small
 * ones to one wide grid. The caption may be NULL. */
void report_chart(Report *report, const Chart *chart, const char *caption);

/* Starts a table, which lasts until something else is added. Its first row is its header, and the
 * first cell of a row is that row's name. The caption may be NULL. */
void report_table(Report *report, const char *caption);
/* Starts a row. */
void report_row(Report *report);
void report_cell(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A cell in bold, such as the best of its row. */
void report_strong_cell(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes the page and commits the output. */
gboolean report_commit(Report *report, Output *output, GError **error);

#endif
