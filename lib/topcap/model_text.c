/* A model as text: a signature and version, a line for each field of the table, then "end". */
#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "topcap/model.h"

#define SIGNATURE "tdafeat-topcap-model"
#define VERSION "1"
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    TEXT_ROOM = 1024, /* above the longest model */
    WORD_ROOM = 64,
    MAX_CHOICES = 3
};

typedef enum field_kind {
    COUNT,
    REAL,
    PAIR,
    CHOICE
} field_kind;

typedef struct field {
    const char *name;
    field_kind kind;
    size_t offset;
    const char *choices[MAX_CHOICES];
} field;

#define AT(member) offsetof(tdafeat_topcap_model, member)

static const field FIELDS[] = {
    {"rate", COUNT, AT(rate), {0}},
    {"trim", CHOICE, AT(settings.trimming), {"signed", "absolute", "none"}},
    {"trim-threshold", REAL, AT(settings.trim_threshold), {0}},
    {"min-samples", COUNT, AT(settings.min_samples), {0}},
    {"max-samples", COUNT, AT(settings.max_samples), {0}},
    {"peak", CHOICE, AT(settings.peak), {"highest", "first"}},
    {"dimension", COUNT, AT(settings.dimension), {0}},
    {"cycles", REAL, AT(settings.cycles), {0}},
    {"delay", COUNT, AT(settings.delay), {0}},
    {"fallback", CHOICE, AT(settings.fallback), {"no", "yes"}},
    {"skip", COUNT, AT(settings.skip), {0}},
    {"circular", CHOICE, AT(settings.circular), {"no", "yes"}},
    {"min-points", COUNT, AT(settings.min_points), {0}},
    {"max-points", COUNT, AT(settings.max_points), {0}},
    {"means", PAIR, AT(means), {0}},
    {"scales", PAIR, AT(scales), {0}},
    {"weights", PAIR, AT(weights), {0}},
    {"intercept", REAL, AT(intercept), {0}},
};
static const size_t N_FIELDS = sizeof FIELDS / sizeof *FIELDS;

/* printf and strtod follow the host's locale. This swaps it for the calling thread alone. */
static tdafeat_status enter_c_locale(tdafeat_context *context, locale_t *previous)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return tdf_fail(context, TDAFEAT_ERR_MEMORY, "the C locale could not be created");
    *previous = uselocale(c_locale);
    return TDAFEAT_OK;
}

static void leave_c_locale(locale_t previous)
{
    freelocale(uselocale(previous));
}

static int write_field(const tdafeat_topcap_model *model, const field *entry, char *text,
                       size_t room)
{
    const void *value = (const char *)model + entry->offset;
    const double *reals = value;
    if (entry->kind == COUNT)
        return snprintf(text, room, "%s %zu\n", entry->name, *(const size_t *)value);
    if (entry->kind == CHOICE)
        return snprintf(text, room, "%s %s\n", entry->name, entry->choices[*(const int *)value]);
    if (entry->kind == REAL)
        return snprintf(text, room, "%s %.17g\n", entry->name, reals[0]);
    return snprintf(text, room, "%s %.17g %.17g\n", entry->name, reals[0], reals[1]);
}

tdafeat_status tdafeat_topcap_model_save(const tdafeat_topcap_model *model, char *text,
                                         size_t capacity, size_t *size)
{
    TDF_TRY(tdf_topcap_require_fitted(model));
    locale_t previous = (locale_t)0;
    TDF_TRY(enter_c_locale(model->context, &previous));
    char whole[TEXT_ROOM] = SIGNATURE " " VERSION "\n";
    size_t used = strlen(whole);
    for (size_t i = 0; i < N_FIELDS; i++)
        used += (size_t)write_field(model, &FIELDS[i], whole + used, sizeof whole - used);
    used += (size_t)snprintf(whole + used, sizeof whole - used, "end\n");
    leave_c_locale(previous);

    *size = used;
    if (text && capacity < used)
        return tdf_fail(model->context, TDAFEAT_ERR_CAPACITY,
                        "the model takes %zu bytes, but there is room for %zu", used, capacity);
    if (text)
        memcpy(text, whole, used); /* NOLINT(bugprone-not-null-terminated-result): as documented */
    return TDAFEAT_OK;
}

typedef struct scanner {
    const char *text;
    size_t size;
    size_t position;
    size_t line;
    char word[WORD_ROOM];
} scanner;

static void skip_space(scanner *in)
{
    for (; in->position < in->size && isspace((unsigned char)in->text[in->position]);
         in->position++)
        in->line += in->text[in->position] == '\n';
}

/* False at the end of the text, and for a word that is too long or not printable. */
static bool next_word(scanner *in)
{
    skip_space(in);
    size_t length = 0;
    for (; in->position < in->size && !isspace((unsigned char)in->text[in->position]);
         in->position++) {
        if (length + 1 == WORD_ROOM || !isgraph((unsigned char)in->text[in->position]))
            return false;
        in->word[length++] = in->text[in->position];
    }
    in->word[length] = '\0';
    return length > 0;
}

static bool read_keyword(scanner *in, const char *keyword)
{
    return next_word(in) && strcmp(in->word, keyword) == 0;
}

static bool read_count(scanner *in, size_t *value)
{
    if (!next_word(in) || !isdigit((unsigned char)in->word[0]))
        return false;
    char *end = NULL;
    errno = 0;
    unsigned long long count = strtoull(in->word, &end, 10);
    *value = (size_t)count;
    return *end == '\0' && errno == 0 && *value == count;
}

static bool read_real(scanner *in, double *value)
{
    if (!next_word(in))
        return false;
    char *end = NULL;
    *value = strtod(in->word, &end);
    return *end == '\0';
}

static bool read_choice(scanner *in, const field *entry, int *value)
{
    if (!next_word(in))
        return false;
    for (*value = 0; *value < MAX_CHOICES && entry->choices[*value]; ++*value)
        if (strcmp(in->word, entry->choices[*value]) == 0)
            return true;
    return false;
}

static bool read_field(scanner *in, const field *entry, tdafeat_topcap_model *model)
{
    void *value = (char *)model + entry->offset;
    double *reals = value;
    if (!read_keyword(in, entry->name))
        return false;
    if (entry->kind == COUNT)
        return read_count(in, value);
    if (entry->kind == CHOICE)
        return read_choice(in, entry, value);
    return read_real(in, &reals[0]) && (entry->kind == REAL || read_real(in, &reals[1]));
}

static tdafeat_status read_model(scanner *in, tdafeat_topcap_model *model)
{
    tdafeat_context *context = model->context;
    if (!read_keyword(in, SIGNATURE) || !next_word(in))
        return tdf_fail(context, TDAFEAT_ERR_FORMAT,
                        "not a TopCap model: it does not begin with \"" SIGNATURE "\"");
    if (strcmp(in->word, VERSION) != 0)
        return tdf_fail(context, TDAFEAT_ERR_FORMAT,
                        "the model has version %s, and this release reads up to version " VERSION,
                        in->word);
    for (size_t i = 0; i < N_FIELDS; i++)
        if (!read_field(in, &FIELDS[i], model))
            return tdf_fail(context, TDAFEAT_ERR_FORMAT,
                            "the model is damaged at line %zu: \"%s\" is missing or unreadable",
                            in->line, FIELDS[i].name);
    bool ended = read_keyword(in, "end");
    skip_space(in);
    if (!ended || in->position < in->size)
        return tdf_fail(context, TDAFEAT_ERR_FORMAT,
                        "the model is damaged at line %zu: it must finish with \"end\"", in->line);
    if (tdf_topcap_check_settings(context, &model->settings) != TDAFEAT_OK ||
        tdafeat_topcap_model_set_coefficients(model, model->means, model->scales, model->weights,
                                              model->intercept) != TDAFEAT_OK)
        return tdf_fail(context, TDAFEAT_ERR_FORMAT, "the model is damaged: %s", context->message);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_model_load(tdafeat_topcap_model *model, const char *text, size_t size)
{
    scanner in = {.text = text, .size = size, .line = 1};
    size_t mark_size = strlen(BYTE_ORDER_MARK);
    if (size >= mark_size && memcmp(text, BYTE_ORDER_MARK, mark_size) == 0)
        in.position = mark_size;

    locale_t previous = (locale_t)0;
    TDF_TRY(enter_c_locale(model->context, &previous));
    tdafeat_topcap_model loaded = {.context = model->context};
    tdafeat_status status = read_model(&in, &loaded);
    leave_c_locale(previous);
    if (status == TDAFEAT_OK)
        *model = loaded;
    return status;
}
