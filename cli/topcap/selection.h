/* The options that say which stretches of a recording are phones, and whose they are. */
#ifndef CLI_TOPCAP_SELECTION_H
#define CLI_TOPCAP_SELECTION_H

#include "app/arguments.h"
#include "topcap/phones.h"
#include "topcap/textgrid.h"

/* All zero is the default. */
typedef struct {
    const char *channel, *textgrid, *tier, *speaker;
    TextList phones, voiced, voiceless;
    gboolean whole;
    size_t frame;
    /* Set by commands, not by options: this stretch, in place of the TextGrid's. */
    const Interval *stretch;
    /* private */
    GRegex *speaker_pattern;
} Selection;

void selection_clear(Selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Selection, selection_clear)

/* Those that find one phone: the channel, the TextGrid, its tier and the labels. */
void selection_options_add_source(Selection *selection, Arguments *arguments);
/* All of them. */
void selection_options_add(Selection *selection, Arguments *arguments);

/* The labels of the voiced class, unless --voiced replaces them. */
TextList selection_paper_voiced(void);

/* Checks the options, once they are parsed. */
gboolean selection_prepare(Selection *selection, GError **error);

/* Whether phones with this label are wanted, and if so their class. */
gboolean selection_wants(const Selection *selection, const char *label, Voicing *voicing);

/* The tier of intervals to read. With none to choose from, or none that matters, *tier is NULL. */
gboolean selection_find_tier(const Selection *selection, const TextGrid *grid, const char *name,
                             const Tier **tier, GError **error);

/* An interned name, which is empty without --speaker; or NULL on failure. */
const char *selection_find_speaker(const Selection *selection, const char *path, GError **error);

#endif
