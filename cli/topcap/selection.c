#include "topcap/selection.h"

#include "app/error.h"

/* The TopCap paper's consonants, in IPA and in ARPAbet. */
static const char *const paper_voiced[] = {"ŋ", "m", "n", "j", "l", "v",  "ʒ", "NG",
                                           "M", "N", "Y", "L", "V", "ZH", NULL};
static const char *const paper_voiceless[] = {"f", "k",  "θ", "t", "s",  "tʃ", "F",
                                              "K", "TH", "T", "S", "CH", NULL};

TextList selection_paper_voiced(void)
{
    return (TextList){paper_voiced, G_N_ELEMENTS(paper_voiced) - 1};
}

void selection_clear(Selection *selection)
{
    g_clear_pointer(&selection->speaker_pattern, g_regex_unref);
}

void selection_options_add_source(Selection *selection, Arguments *arguments)
{
    ARGUMENTS_ADD(
        arguments,
        option_text("channel", &selection->channel, "N",
                    "The audio channel, from 1 (the mean of all)"),
        option_text("column", &selection->channel, "NAME|NUMBER",
                    "The same, or the column of a series in a text file"),
        option_text("textgrid", &selection->textgrid, "FILE",
                    "The alignment (the TextGrid with the recording's name)"),
        option_text("tier", &selection->tier, "NAME|NUMBER", "Its tier (the one for phones)"),
        option_texts("phones", &selection->phones, "LABELS", "Take these labels, and only these"),
        option_flag("whole", &selection->whole, "Ignore any TextGrid"));
}

void selection_options_add(Selection *selection, Arguments *arguments)
{
    selection_options_add_source(selection, arguments);
    ARGUMENTS_ADD(arguments,
                  option_texts("voiced", &selection->voiced, "LABELS",
                               "The voiced class (NG,M,N,Y,L,V,ZH and their IPA)"),
                  option_texts("voiceless", &selection->voiceless, "LABELS",
                               "The voiceless class (F,K,TH,T,S,CH and their IPA)"),
                  option_size("frame", &selection->frame, "N",
                              "Ignore any TextGrid, and cut into frames of N samples"),
                  option_text("speaker", &selection->speaker, "REGEX",
                              "The speaker is its first group, or its match, in the path"));
}

static gboolean lists(TextList list, const char *label)
{
    return list.items && g_strv_contains(list.items, label);
}

gboolean selection_prepare(Selection *selection, GError **error)
{
    for (size_t i = 0; i < selection->voiced.count; i++)
        if (lists(selection->voiceless, selection->voiced.items[i]))
            return fail_usage(error, "\"%s\" is in both --voiced and --voiceless",
                              selection->voiced.items[i]);
    if (!selection->speaker)
        return TRUE;
    g_autoptr(GError) failure = NULL;
    /* Raw, because a path need not be UTF-8. */
    selection->speaker_pattern = g_regex_new(selection->speaker, G_REGEX_RAW, 0, &failure);
    return selection->speaker_pattern || fail_usage(error, "--speaker: %s", failure->message);
}

/* A class that the user lists replaces the paper's, and takes labels from the paper's other one. */
static Voicing voicing_of(const Selection *selection, const char *label)
{
    if (lists(selection->voiced, label))
        return VOICED;
    if (lists(selection->voiceless, label))
        return VOICELESS;
    if (!selection->voiced.items && g_strv_contains(paper_voiced, label))
        return VOICED;
    if (!selection->voiceless.items && g_strv_contains(paper_voiceless, label))
        return VOICELESS;
    return UNLABELLED;
}

gboolean selection_wants(const Selection *selection, const char *label, Voicing *voicing)
{
    *voicing = voicing_of(selection, label);
    return selection->phones.items ? lists(selection->phones, label) : *voicing != UNLABELLED;
}

typedef gboolean TierTest(const Selection *selection, const Tier *tier);

static gboolean has_chosen_name(const Selection *selection, const Tier *tier)
{
    return g_ascii_strcasecmp(tier->name, selection->tier) == 0;
}

static gboolean is_named_for_phones(const Selection *selection G_GNUC_UNUSED, const Tier *tier)
{
    g_autofree char *name = g_ascii_strdown(tier->name, -1);
    return strstr(name, "phon") != NULL;
}

static gboolean has_wanted_label(const Selection *selection, const Tier *tier)
{
    Voicing voicing = UNLABELLED;
    for (guint i = 0; i < tier->intervals->len; i++)
        if (selection_wants(selection, g_array_index(tier->intervals, Interval, i).label, &voicing))
            return TRUE;
    return FALSE;
}

/* How many tiers of intervals pass the test; *tier becomes one of them. */
static size_t count_tiers(const Selection *selection, const TextGrid *grid, TierTest *test,
                          const Tier **tier)
{
    size_t count = 0;
    for (guint i = 0; i < grid->tiers->len; i++) {
        const Tier *candidate = &g_array_index(grid->tiers, Tier, i);
        if (candidate->intervals && test(selection, candidate)) {
            *tier = candidate;
            count++;
        }
    }
    return count;
}

static size_t count_chosen_tiers(const Selection *selection, const TextGrid *grid,
                                 const Tier **tier)
{
    size_t count = count_tiers(selection, grid, has_chosen_name, tier);
    guint64 number = 0;
    if (count > 0 || grid->tiers->len == 0 ||
        !g_ascii_string_to_unsigned(selection->tier, 10, 1, grid->tiers->len, &number, NULL))
        return count;
    *tier = &g_array_index(grid->tiers, Tier, number - 1);
    return (*tier)->intervals != NULL;
}

static gboolean fail_tier(const TextGrid *grid, const char *name, const char *fault, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    for (guint i = 0; i < grid->tiers->len; i++) {
        const Tier *tier = &g_array_index(grid->tiers, Tier, i);
        g_string_append_printf(choices, "%s%u \"%s\"%s", i ? ", " : "", i + 1, tier->name,
                               tier->intervals ? "" : " (points)");
    }
    return fail_data(error, "%s: %s; choose with --tier from: %s", name, fault,
                     choices->len ? choices->str : "none");
}

gboolean selection_find_tier(const Selection *selection, const TextGrid *grid, const char *name,
                             const Tier **tier, GError **error)
{
    *tier = NULL;
    size_t count = selection->tier ? count_chosen_tiers(selection, grid, tier)
                                   : count_tiers(selection, grid, is_named_for_phones, tier);
    if (count == 0 && selection->tier)
        return fail_tier(grid, name, "no tier of intervals has that name or number", error);
    if (count == 0)
        count = count_tiers(selection, grid, has_wanted_label, tier);
    return count <= 1 || fail_tier(grid, name, "several tiers may hold the phones", error);
}

const char *selection_find_speaker(const Selection *selection, const char *path, GError **error)
{
    if (!selection->speaker_pattern)
        return g_intern_static_string("");
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *speaker = NULL;
    if (g_regex_match(selection->speaker_pattern, path, 0, &match))
        speaker =
            g_match_info_fetch(match, g_regex_get_capture_count(selection->speaker_pattern) > 0);
    if (speaker && *speaker)
        return g_intern_string(speaker);
    fail_data(error, "--speaker finds no speaker in the path %s", path);
    return NULL;
}
