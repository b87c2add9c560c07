/* The libFuzzer entry for the TextGrid and model parsers, which each see every input. */
#include <stdbool.h>
#include <stdlib.h>

#include "topcap/method.h"
#include "topcap/selection.h"

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void try_textgrid(Span text)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(TextGrid) grid = textgrid_parse(text, "input", &error);
    require((grid == NULL) == (error != NULL));
    const Tier *tier = NULL;
    if (!grid || !selection_find_tier(&(Selection){0}, grid, "input", &tier, NULL) || !tier)
        return;
    const Interval *intervals = (const Interval *)tier->intervals->data;
    for (guint i = 0; i < tier->intervals->len; i++)
        require(intervals[i].label && intervals[i].start <= intervals[i].end &&
                (i == 0 || intervals[i - 1].start <= intervals[i].start));
}

/* A model that loads must save as text that loads and saves to the same text. */
static void try_model(tdafeat_context *context, Span text)
{
    g_autoptr(tdafeat_topcap_model) model = NULL;
    require(tdafeat_topcap_model_new(context, &model) == TDAFEAT_OK);
    if (tdafeat_topcap_model_load(model, text.start, span_length(text)) != TDAFEAT_OK)
        return;
    char saved[2][1024] = {{0}};
    for (size_t i = 0, size = 0; i < 2; i++)
        require(tdafeat_topcap_model_save(model, saved[i], sizeof saved[i], &size) == TDAFEAT_OK &&
                tdafeat_topcap_model_load(model, saved[i], size) == TDAFEAT_OK);
    require(memcmp(saved[0], saved[1], sizeof saved[0]) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Span text = {(const char *)bytes, (const char *)bytes + size};
    tdafeat_context *context = NULL;
    require(tdafeat_context_new(&context) == TDAFEAT_OK);
    try_textgrid(text);
    try_model(context, text);
    tdafeat_context_free(context);
    return 0;
}
