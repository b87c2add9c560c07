#include "text/markup.h"

void markup_append(GString *markup, const char *text, size_t limit)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    gboolean cut = (size_t)g_utf8_strlen(valid, -1) > limit;
    if (cut)
        *g_utf8_offset_to_pointer(valid, limit > 0 ? (glong)limit - 1 : 0) = '\0';
    /* XML cannot hold these, even escaped. */
    for (char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character < ' ')
            *at = ' ';
        else if (character == 0xFFFE || character == 0xFFFF)
            g_unichar_to_utf8(0xFFFD, at);
    }
    g_autofree char *escaped = g_markup_escape_text(valid, -1);
    g_string_append(markup, escaped);
    if (cut)
        g_string_append(markup, "\xE2\x80\xA6");
}
