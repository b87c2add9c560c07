/* A piece of someone else's text, with no NUL at its end. */
#ifndef CLI_TEXT_SPAN_H
#define CLI_TEXT_SPAN_H

#include <glib.h>
#include <string.h>

typedef struct {
    const char *start, *end;
} Span;

/* For messages: printf("%.*s", SPAN_QUOTED(span)) shows at most 60 bytes. */
#define SPAN_QUOTED(span) (int)MIN(span_length(span), 60), (span).start

static inline Span span_of(const char *text)
{
    Span span = {text, text + strlen(text)};
    return span;
}

static inline size_t span_length(Span span)
{
    return (size_t)(span.end - span.start);
}

static inline gboolean span_is_empty(Span span)
{
    return span.start == span.end;
}

static inline gboolean span_has(Span span, char byte)
{
    return memchr(span.start, byte, span_length(span)) != NULL;
}

static inline gboolean span_equal(Span a, Span b)
{
    return span_length(a) == span_length(b) && memcmp(a.start, b.start, span_length(a)) == 0;
}

/* Whether it is the ASCII word, in any letter case. */
static inline gboolean span_is(Span span, const char *word)
{
    return span_length(span) == strlen(word) &&
           g_ascii_strncasecmp(span.start, word, span_length(span)) == 0;
}

static inline Span span_trim(Span span)
{
    while (span.start < span.end && (*span.start == ' ' || *span.start == '\t'))
        span.start++;
    while (span.start < span.end && (span.end[-1] == ' ' || span.end[-1] == '\t'))
        span.end--;
    return span;
}

/* Whether `word` is one of a list that has a space before and after each. */
static inline gboolean word_is_listed(const char *list, const char *word)
{
    for (const char *at = list; *word && (at = strstr(at, word)); at++)
        if (at > list && at[-1] == ' ' && at[strlen(word)] == ' ')
            return TRUE;
    return FALSE;
}

static inline char *span_dup(Span span)
{
    return g_strndup(span.start, span_length(span));
}

#endif
