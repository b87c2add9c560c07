#include "app/arguments.h"

#include "app/error.h"
#include "output/output.h"
#include "text/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* GLib collects every value as bytes, so that the locale cannot change or refuse it. */
typedef struct {
    Option option;
    gboolean flagged;
    char **values; /* one for each time that the option is given */
    char **words;  /* the last value, split at commas */
    void *numbers;
} Slot;

struct Arguments {
    GOptionContext *parser;
    const char *synopsis;
    GPtrArray *slots;
    char **operands;
};

Option option_flag(const char *name, gboolean *target, const char *help)
{
    return (Option){OPTION_FLAG, name, NULL, help, target, 0};
}

Option option_output(const char **path)
{
    const char *help = "Write here, whole or not at all (standard output)";
    return (Option){OPTION_TEXT, "output", "FILE", help, (void *)path, 'o'};
}

static void slot_free(void *data)
{
    Slot *slot = data;
    g_strfreev(slot->values);
    g_strfreev(slot->words);
    g_free(slot->numbers);
    g_free(slot);
}

Arguments *arguments_new(const char *synopsis, const char *summary, const char *example)
{
    Arguments *arguments = g_new0(Arguments, 1);
    arguments->synopsis = synopsis;
    arguments->slots = g_ptr_array_new_with_free_func(slot_free);
    /* The help reads "tdafeat COMMAND [OPTION...] OPERANDS". */
    size_t command_length = strcspn(synopsis, "[ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    g_autofree char *program = g_strdup_printf("tdafeat %.*s", (int)command_length, synopsis);
    g_set_prgname(g_strchomp(program));
    arguments->parser = g_option_context_new(synopsis + command_length);
    g_option_context_set_summary(arguments->parser, summary);
    g_autofree char *description = g_strdup_printf("Example:\n  %s\n", example);
    g_option_context_set_description(arguments->parser, description);
    const GOptionEntry operands[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->operands, NULL, NULL},
        G_OPTION_ENTRY_NULL};
    g_option_context_add_main_entries(arguments->parser, operands, NULL);
    return arguments;
}

void arguments_free(Arguments *arguments)
{
    g_option_context_free(arguments->parser);
    g_ptr_array_unref(arguments->slots);
    g_strfreev(arguments->operands);
    g_free(arguments);
}

void arguments_add(Arguments *arguments, const Option *options, size_t count)
{
    for (const Option *option = options; option < options + count; option++) {
        Slot *slot = g_new0(Slot, 1);
        slot->option = *option;
        g_ptr_array_add(arguments->slots, slot);
        gboolean flag = option->type == OPTION_FLAG;
        const GOptionEntry entries[] = {{option->name, option->letter, 0,
                                         flag ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME_ARRAY,
                                         flag ? (void *)&slot->flagged : (void *)&slot->values,
                                         option->help, option->placeholder},
                                        G_OPTION_ENTRY_NULL};
        g_option_context_add_main_entries(arguments->parser, entries, NULL);
    }
}

void arguments_add_help(Arguments *arguments, const char *paragraph)
{
    g_autofree char *description =
        g_strconcat(paragraph, "\n", g_option_context_get_description(arguments->parser), NULL);
    g_option_context_set_description(arguments->parser, description);
}

static gboolean parse_size(const char *text, size_t *size, GError **error)
{
    guint64 value = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_ascii_string_to_unsigned(text, 10, 0, SIZE_MAX, &value, &cause))
        return fail_usage(error, "\"%s\" is %s", text,
                          cause->code == G_NUMBER_PARSER_ERROR_OUT_OF_BOUNDS
                              ? "too large"
                              : "not a whole number of 0 or more");
    *size = value;
    return TRUE;
}

static gboolean parse_real(const char *text, double *real, GError **error)
{
    if (!number_parse(span_of(text), real) || isnan(*real))
        return fail_usage(error, "\"%s\" is not a number", text);
    return TRUE;
}

static gboolean parse_bytes(const char *text, size_t *bytes, GError **error)
{
    static const char prefixes[] = "KMGT";
    double value = 0;
    const char *unit = number_scan(text, text + strlen(text), '.', &value);
    const char *prefix = unit && *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    if (prefix) {
        value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
        unit += unit[1] == 'i' ? 2 : 1;
    }
    if (!unit || (*unit && g_ascii_strcasecmp(unit, "B") != 0) ||
        !(value >= 1 && value < (double)SIZE_MAX))
        return fail_usage(error, "\"%s\" is not a size such as 500M or 8G", text);
    *bytes = (size_t)value;
    return TRUE;
}

static gboolean parse_choice(const char *text, const char *choices, int *choice, GError **error)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strcasecmp(words[i], text) == 0) {
            *choice = i;
            return TRUE;
        }
    }
    return fail_usage(error, "\"%s\" is not one of %s", text, choices);
}

static gboolean parse_list(Slot *slot, const char *text, GError **error)
{
    slot->words = g_strsplit(text, ",", -1);
    size_t count = g_strv_length(slot->words);
    if (count == 0)
        return fail_usage(error, "the list is empty");
    for (size_t i = 0; i < count; i++)
        g_strstrip(slot->words[i]);
    gboolean ok = TRUE;
    if (slot->option.type == OPTION_SIZES) {
        size_t *sizes = slot->numbers = g_new(size_t, count);
        for (size_t i = 0; ok && i < count; i++)
            ok = parse_size(slot->words[i], &sizes[i], error);
        *(SizeList *)slot->option.target = (SizeList){sizes, count};
    } else if (slot->option.type == OPTION_REALS) {
        double *reals = slot->numbers = g_new(double, count);
        for (size_t i = 0; ok && i < count; i++)
            ok = parse_real(slot->words[i], &reals[i], error);
        *(RealList *)slot->option.target = (RealList){reals, count};
    } else {
        *(TextList *)slot->option.target = (TextList){(const char *const *)slot->words, count};
    }
    return ok;
}

static gboolean fill_target(Slot *slot, GError **error)
{
    void *target = slot->option.target;
    if (slot->flagged)
        *(gboolean *)target = TRUE;
    if (!slot->values)
        return TRUE;
    size_t count = g_strv_length(slot->values);
    const char *text = slot->values[count - 1];
    switch (slot->option.type) {
    case OPTION_TEXT:
        *(const char **)target = text;
        return TRUE;
    case OPTION_REPEATED:
        *(TextList *)target = (TextList){(const char *const *)slot->values, count};
        return TRUE;
    case OPTION_SIZE:
        return parse_size(text, target, error);
    case OPTION_BYTES:
        return parse_bytes(text, target, error);
    case OPTION_REAL:
        return parse_real(text, target, error);
    case OPTION_CHOICE:
        return parse_choice(text, slot->option.placeholder, target, error);
    default:
        return parse_list(slot, text, error);
    }
}

/* Outside a UTF-8 locale, GLib would print its ellipsis as a question mark. */
static void print_help(const char *text)
{
    g_autoptr(GString) help = g_string_new(text);
    g_string_replace(help, "\xE2\x80\xA6", "...", 0);
    fputs(help->str, stdout);
}

gboolean arguments_parse(Arguments *arguments, int argc, char **argv, size_t least, size_t most,
                         GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_set_print_handler(print_help);
    if (!g_option_context_parse(arguments->parser, &argc, &argv, &cause))
        return fail_usage(error, "%s; see %s --help", cause->message, g_get_prgname());
    for (guint i = 0; i < arguments->slots->len; i++) {
        Slot *slot = arguments->slots->pdata[i];
        if (!fill_target(slot, error)) {
            g_prefix_error(error, "--%s: ", slot->option.name);
            return FALSE;
        }
    }
    size_t count = arguments_count(arguments);
    if (count < least)
        return fail_usage(error, "a file is missing; usage: tdafeat %s", arguments->synopsis);
    if (count > most)
        return fail_usage(error, "unexpected argument \"%s\"; usage: tdafeat %s",
                          arguments->operands[most], arguments->synopsis);
    for (size_t i = 0; i < count; i++)
        output_protect(arguments->operands[i]);
    return TRUE;
}

gboolean arguments_given(const Arguments *arguments, const char *name)
{
    for (guint i = 0; i < arguments->slots->len; i++) {
        const Slot *slot = arguments->slots->pdata[i];
        if (strcmp(slot->option.name, name) == 0)
            return slot->flagged || slot->values;
    }
    return FALSE;
}

size_t arguments_added(const Arguments *arguments)
{
    return arguments->slots->len;
}

gboolean arguments_given_from(const Arguments *arguments, size_t first)
{
    for (size_t i = first; i < arguments->slots->len; i++)
        if (arguments_given(arguments, ((Slot *)arguments->slots->pdata[i])->option.name))
            return TRUE;
    return FALSE;
}

size_t arguments_count(const Arguments *arguments)
{
    return arguments->operands ? g_strv_length(arguments->operands) : 0;
}

const char *arguments_operand(const Arguments *arguments, size_t index)
{
    return index < arguments_count(arguments) ? arguments->operands[index] : NULL;
}
