#include "descriptors/syntax.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct span {
    const char *text;
    size_t length;
} span;

/* For "%.*s". Messages show only the start of a long word. */
#define SHOWN(word) (int)tdf_min_size((word).length, 40), (word).text

typedef struct parameter {
    span name;
    bool required;
    double fallback;
} parameter;

typedef struct signature {
    span name;
    size_t n_parameters;
    parameter parameters[TDF_MAX_PARAMETERS];
} signature;

static span usage_word(const char *text)
{
    return (span){text, strcspn(text, ":=[]")};
}

static signature read_signature(const char *usage)
{
    signature result = {.name = usage_word(usage)};
    const char *optional = usage + strcspn(usage, "[");
    for (const char *colon = strchr(usage, ':'); colon; colon = strchr(colon + 1, ':')) {
        span name = usage_word(colon + 1);
        const char *after = name.text + name.length;
        result.parameters[result.n_parameters++] =
            (parameter){name, colon < optional, *after == '=' ? strtod(after + 1, NULL) : NAN};
    }
    return result;
}

/* Takes the trimmed text before `separator` off `rest`, whose text is NULL after the last piece. */
static span take_piece(span *rest, char separator)
{
    span piece = *rest;
    const char *end = memchr(rest->text, separator, rest->length);
    if (end)
        piece.length = (size_t)(end - piece.text);
    *rest = end ? (span){end + 1, rest->length - piece.length - 1} : (span){0};
    while (piece.length > 0 && isspace((unsigned char)piece.text[0]))
        piece = (span){piece.text + 1, piece.length - 1};
    while (piece.length > 0 && isspace((unsigned char)piece.text[piece.length - 1]))
        piece.length--;
    return piece;
}

static bool same_word(span a, span b)
{
    return a.length == b.length && strncasecmp(a.text, b.text, a.length) == 0;
}

static tdafeat_status find_entry(tdafeat_context *context, span name, tdf_descriptor *descriptor)
{
    for (size_t i = 0; i < tdf_catalog_size; i++)
        if (same_word(name, usage_word(tdf_catalog[i].usage))) {
            descriptor->entry = &tdf_catalog[i];
            return TDAFEAT_OK;
        }
    if (name.length == 0)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the list of descriptors has an empty item");
    tdf_set_message(context, "unknown descriptor '%.*s'; known are", SHOWN(name));
    for (size_t i = 0; i < tdf_catalog_size; i++)
        tdf_set_message(context, "%s %.*s", context->message,
                        SHOWN(usage_word(tdf_catalog[i].usage)));
    return TDAFEAT_ERR_ARGUMENT;
}

/* A piece is followed by a separator, a space or the end, so strtod stops inside the text. */
static tdafeat_status read_number(tdafeat_context *context, span name, span word, double *out)
{
    char *end = NULL;
    *out = strtod(word.text, &end);
    if (word.length == 0 || end != word.text + word.length || isnan(*out))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%.*s must be a number, not '%.*s'",
                        SHOWN(name), SHOWN(word));
    return TDAFEAT_OK;
}

static tdafeat_status read_argument(tdafeat_context *context, const signature *expected,
                                    span argument, size_t position, double *arguments)
{
    span word = take_piece(&argument, '=');
    if (argument.text) {
        for (position = 0; position < expected->n_parameters; position++)
            if (same_word(word, expected->parameters[position].name))
                break;
        if (position == expected->n_parameters)
            return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "there is no parameter '%.*s'",
                            SHOWN(word));
        word = take_piece(&argument, ':');
    }
    if (position >= expected->n_parameters)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "there are too many parameters");
    span name = expected->parameters[position].name;
    if (!isnan(arguments[position]))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%.*s is given twice", SHOWN(name));
    return read_number(context, name, word, &arguments[position]);
}

tdafeat_status tdf_parse_descriptor(tdafeat_context *context, const char *item, size_t length,
                                    tdf_descriptor *descriptor)
{
    span rest = {item, length};
    TDF_TRY(find_entry(context, take_piece(&rest, ':'), descriptor));
    signature expected = read_signature(descriptor->entry->usage);
    double *arguments = descriptor->arguments;
    for (size_t i = 0; i < TDF_MAX_PARAMETERS; i++)
        arguments[i] = NAN;
    for (size_t position = 0; rest.text; position++)
        TDF_TRY(read_argument(context, &expected, take_piece(&rest, ':'), position, arguments));
    for (size_t i = 0; i < expected.n_parameters; i++) {
        if (!isnan(arguments[i]))
            continue;
        if (expected.parameters[i].required)
            return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%.*s must be given",
                            SHOWN(expected.parameters[i].name));
        arguments[i] = expected.parameters[i].fallback;
    }
    return TDAFEAT_OK;
}

static void extend_name(tdf_column_name *name, span label, double number)
{
    size_t used = strlen(name->text);
    (void)snprintf(name->text + used, sizeof name->text - used, "_%.*s%.15g", SHOWN(label), number);
}

void tdf_name_columns(const tdf_descriptor *descriptor, tdf_column_name *names)
{
    signature parts = read_signature(descriptor->entry->usage);
    tdf_column_name stem = {0};
    memcpy(stem.text, parts.name.text, parts.name.length);
    for (size_t i = 0; i < descriptor->n_named; i++)
        extend_name(&stem, parts.parameters[i].name, descriptor->arguments[i]);
    for (size_t row = 1; row <= descriptor->n_rows; row++)
        for (size_t point = 1; point <= descriptor->n_points; point++, names++) {
            *names = stem;
            if (descriptor->row_label)
                extend_name(names, usage_word(descriptor->row_label), (double)row);
            if (descriptor->point_label)
                extend_name(names, usage_word(descriptor->point_label), (double)point);
        }
}
