/* What a column's name says about it. */
#ifndef CLI_SERIES_NAMES_H
#define CLI_SERIES_NAMES_H

#include <glib.h>

typedef enum {
    ROLE_NONE,
    ROLE_TIME,
    ROLE_INDEX,
    ROLE_SYMBOL,
    /* The prices. From the close on, in the order in which they stand for the close. */
    ROLE_OPEN,
    ROLE_HIGH,
    ROLE_LOW,
    ROLE_CLOSE,
    ROLE_LAST,
    ROLE_ADJUSTED,
    ROLE_PRICE,
    ROLE_QUOTE /* a bid or an ask, which never does */
} Role;

typedef struct {
    Role role;
    gboolean loose; /* only a hint: one word of a longer name, or a name with other uses */
} Meaning;

Meaning name_meaning(const char *name);

/* Whether two names are the same but for letter case, spacing and punctuation. */
gboolean names_match(const char *a, const char *b);

#endif
