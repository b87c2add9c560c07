/* The sections of the HTML report that `train` and `predict` share. */
#include "topcap/evaluation.h"
#include "topcap/figures.h"

enum {
    BINS = 30
};

static const char *const class_names[] = {"voiceless", "voiced", "unlabelled"};
static const char *const feature_names[] = {"birth", "lifetime"};

static void add_accuracy(const Evaluation *evaluation, Report *report)
{
    report_heading(report, "Accuracy");
    figures_table(report, "The majority rate is the accuracy of always naming the larger class.",
                  "Split,Phones,Accuracy,Majority,AUC");
    for (size_t i = 0; i < evaluation->count; i++) {
        const Score *score = &evaluation->scores[i];
        report_row(report);
        report_cell(report, "%s", score->name);
        report_cell(report, "%zu", score->count);
        report_strong_cell(report, "%.1f%%", 100 * score->accuracy);
        report_cell(report, "%.1f%%", 100 * score->majority);
        figures_number_cell(report, score->auc);
    }
}

static void add_confusion(const Evaluation *evaluation, Report *report)
{
    report_heading(report, "Confusion matrix");
    report_paragraph(report, "How the phones of each class were predicted.");
    for (size_t i = 0; i < evaluation->count; i++) {
        const Score *score = &evaluation->scores[i];
        figures_table(report, score->name, "Class,As voiced,As voiceless");
        for (size_t voicing = VOICED + 1; voicing-- > 0;) {
            report_row(report);
            report_cell(report, "%s", class_names[voicing]);
            report_cell(report, "%zu", score->confusion[2 * voicing + VOICED]);
            report_cell(report, "%zu", score->confusion[2 * voicing + VOICELESS]);
        }
    }
}

static void add_roc(const Evaluation *evaluation, Report *report)
{
    report_heading(report, "ROC curve");
    Panel *panel = NULL;
    g_autoptr(Chart) chart =
        figures_chart(NULL, "voiceless taken for voiced (share)", "voiced found (share)", &panel);
    panel_segments(panel, (Pen){.colour = COLOUR_GREY, .dashed = TRUE}, (double[]){0, 0, 1, 1}, 1);
    for (size_t i = 0; i < evaluation->count; i++) {
        const Score *score = &evaluation->scores[i];
        if (isnan(score->auc))
            continue;
        g_autofree char *label = g_strdup_printf("%s %.3f", score->name, score->auc);
        g_autofree double *x = figures_column(score->curve, score->n_points, 2, 0);
        g_autofree double *y = figures_column(score->curve, score->n_points, 2, 1);
        panel_line(panel, (Pen){.label = label, .colour = (int)i}, x, y, score->n_points);
    }
    report_chart(report, chart, "The legend gives the area under each curve (AUC).");
}

/* Equal bins over the range of one feature, which both classes share. */
typedef struct {
    double low, width;
} Bins;

static Bins find_bins(const Examples *examples, size_t feature)
{
    double low = 0.0, high = 0.0;
    for (size_t i = 0; i < examples->count; i++) {
        low = MIN(low, examples->features[2 * i + feature]);
        high = MAX(high, examples->features[2 * i + feature]);
    }
    double width = high / BINS - low / BINS;
    return (Bins){low, width > 0 ? width : 1.0};
}

static size_t bin_of(Bins bins, double value)
{
    return (size_t)MIN((value - bins.low) / bins.width, BINS - 1);
}

static void add_histogram(const Examples *examples, size_t feature, Report *report)
{
    Bins bins = find_bins(examples, feature);
    double centres[BINS], counts[VOICED + 1][BINS] = {0};
    for (size_t bin = 0; bin < BINS; bin++)
        centres[bin] = bins.low + ((double)bin + 0.5) * bins.width;
    for (size_t i = 0; i < examples->count; i++)
        counts[examples->labels[i]][bin_of(bins, examples->features[2 * i + feature])]++;
    Panel *panel = NULL;
    g_autoptr(Chart) chart = figures_chart(NULL, feature_names[feature], "phones", &panel);
    for (int voicing = VOICED; voicing >= VOICELESS; voicing--)
        panel_bars(panel, (Pen){.label = class_names[voicing], .colour = VOICED - voicing}, centres,
                   counts[voicing], BINS, bins.width);
    report_chart(report, chart, NULL);
}

static void add_joint_histogram(const Examples *examples, Voicing voicing, Report *report)
{
    Bins births = find_bins(examples, 0), lifetimes = find_bins(examples, 1);
    double counts[BINS * BINS] = {0};
    for (size_t i = 0; i < examples->count; i++) {
        const double *pair = &examples->features[2 * i];
        if (examples->labels[i] == (int)voicing)
            counts[bin_of(lifetimes, pair[1]) * BINS + bin_of(births, pair[0])]++;
    }
    Panel *panel = NULL;
    g_autoptr(Chart) chart = figures_chart(class_names[voicing], "birth", "lifetime", &panel);
    panel_image(panel, counts, BINS, BINS,
                (double[]){births.low, lifetimes.low, births.low + BINS * births.width,
                           lifetimes.low + BINS * lifetimes.width});
    report_chart(report, chart, "A darker cell holds more phones.");
}

static void add_rejections(const Phones *phones, Report *report)
{
    report_heading(report, "Rejections");
    figures_table(report, "Only phones with the status ok are classified.",
                  "Status,Voiced,Voiceless,Unlabelled,All");
    g_autoptr(GArray) tallies = phones_tally(phones);
    for (guint i = 0; i < tallies->len; i++) {
        const StatusTally *tally = &g_array_index(tallies, StatusTally, i);
        report_row(report);
        report_cell(report, "%s", tally->status);
        report_cell(report, "%zu", tally->counts[VOICED]);
        report_cell(report, "%zu", tally->counts[VOICELESS]);
        report_cell(report, "%zu", tally->counts[UNLABELLED]);
        report_cell(report, "%zu", tally->total);
    }
}

void evaluation_report(const Evaluation *evaluation, const Phones *phones, Report *report)
{
    if (evaluation->count > 0) {
        add_accuracy(evaluation, report);
        add_confusion(evaluation, report);
        add_roc(evaluation, report);
        report_heading(report, "Birth and lifetime of each class");
        add_histogram(evaluation->examples, 0, report);
        add_histogram(evaluation->examples, 1, report);
        add_joint_histogram(evaluation->examples, VOICED, report);
        add_joint_histogram(evaluation->examples, VOICELESS, report);
    }
    add_rejections(phones, report);
}
