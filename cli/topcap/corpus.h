/* The files that a command's operands name, and the phones in them. */
#ifndef CLI_TOPCAP_CORPUS_H
#define CLI_TOPCAP_CORPUS_H

#include "topcap/method.h"
#include "topcap/selection.h"

typedef struct {
    GPtrArray *recordings, *tables; /* paths */
} Corpus;

void corpus_clear(Corpus *corpus);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Corpus, corpus_clear)

typedef enum {
    TEXT_IS_SERIES,
    TEXT_IS_TABLE
} TextRole;

/* Lists the operands, a folder as all the audio below it, and protects them and their TextGrids
 * from being overwritten: so call it before opening outputs. */
gboolean corpus_find(Corpus *corpus, const Arguments *arguments, Selection *selection,
                     TextRole role, GError **error);

/* The rows of the tables, then the phones of the recordings, described on the context's threads
 * with the settings of `method`. A note says how many were accepted. */
Phones *corpus_read(const Corpus *corpus, tdafeat_context *context, const Selection *selection,
                    const tdafeat_topcap_model *method, GError **error);

#endif
