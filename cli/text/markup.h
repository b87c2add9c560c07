/* Users' text inside SVG and HTML. */
#ifndef CLI_TEXT_MARKUP_H
#define CLI_TEXT_MARKUP_H

#include <glib.h>

/* Appends any bytes as well-formed character data, cut with an ellipsis if they hold more than
 * `limit` characters. */
void markup_append(GString *markup, const char *text, size_t limit);

#endif
