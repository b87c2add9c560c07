/* The parts are read off the columns' names, which are BLOCK_hK_DESCRIPTOR. */
#include <string.h>
#include <tdafeat/study.h>

#include "core/memory.h"

typedef struct part_name {
    char text[TDAFEAT_COLUMN_NAME_SIZE];
} part_name;

struct tdafeat_ablation {
    tdafeat_context *context;
    TDF_ARRAY(part_name) parts;
    size_t n_columns;
    size_t *part_of_column;
    unsigned char *keep;
};

/* A descriptor's parameters and points follow its name, and each holds a digit. */
static size_t descriptor_length(const char *text)
{
    size_t length = strcspn(text, "_");
    while (text[length] == '_') {
        size_t word = strcspn(text + length + 1, "_");
        if (strcspn(text + length + 1, "0123456789") < word)
            break;
        length += word + 1;
    }
    return length;
}

static part_name part_in(const char *column_name, tdafeat_ablation_kind kind)
{
    const char *homology = strstr(column_name, "_h") + 1;
    const char *descriptor = strchr(homology, '_') + 1;
    part_name part = {0};
    if (kind == TDAFEAT_ABLATE_BLOCK)
        memcpy(part.text, column_name, (size_t)(homology - column_name) - 1);
    else if (kind == TDAFEAT_ABLATE_HOMOLOGY)
        memcpy(part.text, homology, (size_t)(descriptor - homology) - 1);
    else
        memcpy(part.text, descriptor, descriptor_length(descriptor));
    return part;
}

static tdafeat_status find_parts(tdafeat_ablation *ablation, const tdafeat_extractor *extractor,
                                 tdafeat_ablation_kind kind)
{
    for (size_t column = 0; column < ablation->n_columns; column++) {
        char name[TDAFEAT_COLUMN_NAME_SIZE];
        TDF_TRY(tdafeat_extractor_column_name(extractor, column, name, sizeof name));
        part_name part = part_in(name, kind);
        size_t place = ablation->parts.count;
        while (place > 0 && strcmp(ablation->parts.items[place - 1].text, part.text) != 0)
            place--;
        if (place == 0)
            TDF_TRY(TDF_APPEND(ablation->context, ablation->parts, part));
        ablation->part_of_column[column] = (place ? place : ablation->parts.count) - 1;
    }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_ablation_new(tdafeat_context *context, const tdafeat_extractor *extractor,
                                    tdafeat_ablation_kind kind, tdafeat_ablation **out)
{
    *out = NULL;
    if ((unsigned)kind > TDAFEAT_ABLATE_HOMOLOGY)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown kind of ablation %d", (int)kind);
    tdafeat_ablation *ablation = tdf_allocate(context, 1, sizeof *ablation);
    if (!ablation)
        return TDAFEAT_ERR_MEMORY;
    size_t n_columns = tdafeat_extractor_columns(extractor);
    *ablation = (tdafeat_ablation){.context = context, .n_columns = n_columns};
    ablation->part_of_column = tdf_allocate(context, n_columns, sizeof(size_t));
    ablation->keep = tdf_allocate(context, n_columns, 1);
    tdafeat_status status = ablation->part_of_column && ablation->keep
                                ? find_parts(ablation, extractor, kind)
                                : TDAFEAT_ERR_MEMORY;
    if (status == TDAFEAT_OK)
        *out = ablation;
    else
        tdafeat_ablation_free(ablation);
    return status;
}

void tdafeat_ablation_free(tdafeat_ablation *ablation)
{
    if (!ablation)
        return;
    tdf_release(ablation->context, ablation->parts.items);
    tdf_release(ablation->context, ablation->part_of_column);
    tdf_release(ablation->context, ablation->keep);
    tdf_release(ablation->context, ablation);
}

size_t tdafeat_ablation_variants(const tdafeat_ablation *ablation)
{
    return ablation->parts.count > 1 ? ablation->parts.count + 1 : 1;
}

const char *tdafeat_ablation_name(const tdafeat_ablation *ablation, size_t variant)
{
    if (variant >= tdafeat_ablation_variants(ablation))
        return NULL;
    return variant == 0 ? "none" : ablation->parts.items[variant - 1].text;
}

const unsigned char *tdafeat_ablation_columns(tdafeat_ablation *ablation, size_t variant)
{
    if (variant >= tdafeat_ablation_variants(ablation))
        return NULL;
    for (size_t column = 0; column < ablation->n_columns; column++)
        ablation->keep[column] = ablation->part_of_column[column] + 1 != variant;
    return ablation->keep;
}
