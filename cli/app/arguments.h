/* Typed options over GLib's parser:
 *
 *     g_autoptr(Arguments) arguments = arguments_new("diagram FILE", "What it does.", "tdafeat
 * ..."); ARGUMENTS_ADD(arguments, option_size("field", &field, "P", "A prime (2)"),
 * option_output(&path)); if (!arguments_parse(arguments, argc, argv, 1, 1, error)) return FALSE;
 *
 * A target keeps its value unless the option is given. Text and lists belong to the Arguments. */
#ifndef CLI_APP_ARGUMENTS_H
#define CLI_APP_ARGUMENTS_H

#include <glib.h>
#include <stdint.h>

typedef struct {
    const size_t *items;
    size_t count;
} SizeList;

typedef struct {
    const double *items;
    size_t count;
} RealList;

typedef struct {
    const char *const *items; /* ends with NULL, if the option was given */
    size_t count;
} TextList;

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_REPEATED,
    OPTION_SIZE,
    OPTION_BYTES,
    OPTION_REAL,
    OPTION_CHOICE,
    OPTION_SIZES,
    OPTION_REALS,
    OPTION_TEXTS
} OptionType;

typedef struct {
    OptionType type;
    const char *name, *placeholder, *help;
    void *target;
    char letter;
} Option;

#define DEFINE_OPTION(function, Pointer, option_type)                                              \
    static inline Option function(const char *name, Pointer target, const char *placeholder,       \
                                  const char *help)                                                \
    {                                                                                              \
        return (Option){option_type, name, placeholder, help, (void *)target, 0};                  \
    }
DEFINE_OPTION(option_text, const char **, OPTION_TEXT)
DEFINE_OPTION(option_repeated, TextList *, OPTION_REPEATED) /* one item each time it is given */
DEFINE_OPTION(option_size, size_t *, OPTION_SIZE)           /* 0 or more */
DEFINE_OPTION(option_bytes, size_t *, OPTION_BYTES)         /* with K, M, G or T */
DEFINE_OPTION(option_real, double *, OPTION_REAL)           /* "inf" too, but never NaN */
/* The placeholder is "one|two|three", and the target gets the position of the word, from 0. */
DEFINE_OPTION(option_choice, int *, OPTION_CHOICE)
/* Lists with commas. */
DEFINE_OPTION(option_sizes, SizeList *, OPTION_SIZES)
DEFINE_OPTION(option_reals, RealList *, OPTION_REALS)
DEFINE_OPTION(option_texts, TextList *, OPTION_TEXTS)
#undef DEFINE_OPTION

Option option_flag(const char *name, gboolean *target, const char *help);
/* -o FILE, --output FILE */
Option option_output(const char **path);

typedef struct Arguments Arguments;

/* `synopsis` is the command and its operands. The strings must outlive the result. */
Arguments *arguments_new(const char *synopsis, const char *summary, const char *example);
void arguments_free(Arguments *arguments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arguments, arguments_free)

void arguments_add(Arguments *arguments, const Option *options, size_t count);
#define ARGUMENTS_ADD(arguments, ...)                                                              \
    do {                                                                                           \
        const Option added[] = {__VA_ARGS__};                                                      \
        arguments_add(arguments, added, G_N_ELEMENTS(added));                                      \
    } while (0)

/* Adds a paragraph, which ends in a newline, between the options and the example. */
void arguments_add_help(Arguments *arguments, const char *paragraph);

/* Fills the targets; `argv[0]` is the command's name. --help prints and exits. There must be from
 * `least` to `most` operands (SIZE_MAX: any number), and no output may then overwrite one. */
gboolean arguments_parse(Arguments *arguments, int argc, char **argv, size_t least, size_t most,
                         GError **error);

gboolean arguments_given(const Arguments *arguments, const char *name);
/* How many options were added so far, and whether any that was added after so many was given. */
size_t arguments_added(const Arguments *arguments);
gboolean arguments_given_from(const Arguments *arguments, size_t first);
size_t arguments_count(const Arguments *arguments);
/* NULL past the last. */
const char *arguments_operand(const Arguments *arguments, size_t index);

#endif
