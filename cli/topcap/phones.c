#include "topcap/phones.h"

#include "output/csv.h"

Phone phone_new(const char *file)
{
    const char *nothing = g_intern_static_string("");
    return (Phone){.file = g_intern_string(file),
                   .speaker = nothing,
                   .label = nothing,
                   .voicing = UNLABELLED,
                   .start = NAN,
                   .end = NAN,
                   .features = {NAN, NAN}};
}

Phones *phones_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Phone));
}

void phones_write_names(Output *output, gboolean with_details)
{
    static const char *const names[] = {"file", "speaker", "phone", "voiced",   "start",
                                        "end",  "status",  "birth", "lifetime", "first",
                                        "kept", "period",  "delay", "points"};
    for (size_t i = 0; i < G_N_ELEMENTS(names) - (with_details ? 0 : PHONE_DETAILS); i++)
        csv_text(output, names[i]);
}

void phone_write(Output *output, const Phone *phone, gboolean with_details)
{
    csv_text(output, phone->file);
    csv_text(output, phone->speaker);
    csv_text(output, phone->label);
    csv_number(output, phone->voicing == UNLABELLED ? NAN : (double)phone->voicing);
    csv_number(output, phone->start);
    csv_number(output, phone->end);
    csv_text(output, phone->status);
    csv_numbers(output, phone->features, G_N_ELEMENTS(phone->features));
    /* A step that was not reached has an empty cell. Every phone with a period has a delay. */
    size_t reached = phone->details[TDAFEAT_TOPCAP_DELAY] ? PHONE_DETAILS : TDAFEAT_TOPCAP_PERIOD;
    for (size_t i = 0; with_details && i < PHONE_DETAILS; i++)
        csv_number(output, i < reached ? (double)phone->details[i] : NAN);
}

GArray *phones_tally(const Phones *phones)
{
    GArray *tallies = g_array_new(FALSE, TRUE, sizeof(StatusTally));
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    StatusTally accepted = {.status = tdafeat_topcap_verdict_text(TDAFEAT_TOPCAP_ACCEPTED)};
    g_array_append_val(tallies, accepted);
    for (size_t i = 0; i < phones->len; i++) {
        const Phone *phone = phones_at(phones, i);
        guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, phone->status));
        if (place == 0 && !phone_is_accepted(phone)) {
            place = tallies->len;
            g_hash_table_insert(places, (gpointer)phone->status, GUINT_TO_POINTER(place));
            StatusTally fresh = {.status = phone->status};
            g_array_append_val(tallies, fresh);
        }
        g_array_index(tallies, StatusTally, place).counts[phone->voicing]++;
        g_array_index(tallies, StatusTally, place).total++;
    }
    return tallies;
}
