#include "output/report.h"

#include "text/markup.h"

#include <stdint.h>

static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    "body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;\n"
    "       max-width: 68rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word }\n"
    "h1 { font-size: 1.6rem; line-height: 1.25 }\n"
    "h2 { font-size: 1.2rem; margin-top: 2.2rem; border-bottom: 1px solid #ddd }\n"
    "p, ul { max-width: 48rem }\n"
    ".table { overflow-x: auto; margin-bottom: 1.4rem }\n"
    ".caption, figcaption { font-size: .9rem; color: #555; margin: .3rem 0 }\n"
    "table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .25rem .65rem; text-align: right; white-space: nowrap;\n"
    "         border-bottom: 1px solid #e4e4e4 }\n"
    "tr:first-child th { border-bottom: 2px solid #999 }\n"
    "th:first-child { text-align: left }\n"
    "tr + tr th { font-weight: normal }\n"
    ".charts { display: flex; flex-wrap: wrap; gap: 1rem; margin: 1rem 0 }\n"
    "figure { margin: 0; max-width: 100% }\n"
    "figure > svg { display: block; max-width: 100%; height: auto }\n"
    "figcaption { width: 0; min-width: 100% }\n"
    "</style>\n";

/* The elements that stay open from one call to the next. */
typedef enum {
    BLOCK_NONE,
    BLOCK_LIST,
    BLOCK_CHARTS,
    BLOCK_TABLE
} Block;

static const struct {
    const char *start, *end;
} block_tags[] = {
    [BLOCK_NONE] = {"", ""},
    [BLOCK_LIST] = {"<ul>\n", "</ul>\n"},
    [BLOCK_CHARTS] = {"<div class=\"charts\">\n", "</div>\n"},
    [BLOCK_TABLE] = {"<div class=\"table\"><table>\n<tr>", "</tr>\n</table></div>\n"},
};

struct Report {
    GString *html;
    Block block;
    size_t row, column; /* of the next cell */
};

static void add_element(Report *report, const char *start, const char *text, const char *end)
{
    g_string_append(report->html, start);
    markup_append(report->html, text, SIZE_MAX);
    g_string_append(report->html, end);
}

static void enter_block(Report *report, Block block)
{
    if (block == report->block)
        return;
    g_string_append(report->html, block_tags[report->block].end);
    g_string_append(report->html, block_tags[block].start);
    report->block = block;
}

Report *report_new(const char *title)
{
    Report *report = g_new0(Report, 1);
    report->html = g_string_new(HEAD);
    add_element(report, "<title>", title, "</title>\n</head>\n<body>\n");
    add_element(report, "<h1>", title, "</h1>\n");
    return report;
}

void report_free(Report *report)
{
    g_string_free(report->html, TRUE);
    g_free(report);
}

/* Declares `text`, from the caller's `format` and what follows it. */
#define FORMAT_TEXT(format)                                                                        \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *text = g_strdup_vprintf(format, arguments);                                   \
    va_end(arguments)

void report_heading(Report *report, const char *format, ...)
{
    FORMAT_TEXT(format);
    enter_block(report, BLOCK_NONE);
    add_element(report, "<h2>", text, "</h2>\n");
}

void report_paragraph(Report *report, const char *format, ...)
{
    FORMAT_TEXT(format);
    enter_block(report, BLOCK_NONE);
    add_element(report, "<p>", text, "</p>\n");
}

void report_item(Report *report, const char *format, ...)
{
    FORMAT_TEXT(format);
    enter_block(report, BLOCK_LIST);
    add_element(report, "<li>", text, "</li>\n");
}

void report_chart(Report *report, const Chart *chart, const char *caption)
{
    enter_block(report, BLOCK_CHARTS);
    g_autofree char *svg = chart_svg(chart);
    g_string_append_printf(report->html, "<figure>%s", svg);
    if (caption)
        add_element(report, "<figcaption>", caption, "</figcaption>");
    g_string_append(report->html, "</figure>\n");
}

void report_table(Report *report, const char *caption)
{
    enter_block(report, BLOCK_NONE);
    if (caption)
        add_element(report, "<p class=\"caption\">", caption, "</p>\n");
    enter_block(report, BLOCK_TABLE);
    report->row = report->column = 0;
}

void report_row(Report *report)
{
    if (report->column == 0)
        return;
    g_string_append(report->html, "</tr>\n<tr>");
    report->row++;
    report->column = 0;
}

static void add_cell(Report *report, const char *text, gboolean strong)
{
    gboolean names = report->row == 0 || report->column == 0;
    g_string_append(report->html, names ? "<th>" : "<td>");
    add_element(report, strong ? "<strong>" : "", text, strong ? "</strong>" : "");
    g_string_append(report->html, names ? "</th>" : "</td>");
    report->column++;
}

void report_cell(Report *report, const char *format, ...)
{
    FORMAT_TEXT(format);
    add_cell(report, text, FALSE);
}

void report_strong_cell(Report *report, const char *format, ...)
{
    FORMAT_TEXT(format);
    add_cell(report, text, TRUE);
}

gboolean report_commit(Report *report, Output *output, GError **error)
{
    enter_block(report, BLOCK_NONE);
    output_write(output, report->html->str, report->html->len);
    output_text(output, "</body>\n</html>\n");
    return output_commit(output, error);
}
