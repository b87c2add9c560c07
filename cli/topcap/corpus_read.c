/* From a list of files to phones with features: each thread takes a whole recording at a time. */
#include "app/context.h"
#include "app/error.h"
#include "app/progress.h"
#include "topcap/corpus.h"
#include "topcap/recording.h"

#include <malloc.h>
#include <stdatomic.h>

typedef struct {
    Phones *phones;
    gboolean aligned;
    GError *error;
} Outcome;

typedef struct {
    const GPtrArray *paths;
    const Selection *selection;
    const tdafeat_topcap_model *method;
    Outcome *outcomes; /* one for each path */
    atomic_size_t next, done;
    atomic_bool failed;
} Job;

typedef struct {
    Job *job;
    tdafeat_context *context;
    tdafeat_topcap *topcap;
    GThread *thread;
} Worker;

static gboolean describe_phones(const Worker *worker, Recording *recording, GError **error)
{
    size_t count = recording->phones->len;
    g_autofree size_t *starts = g_new(size_t, count);
    g_autofree size_t *ends = g_new(size_t, count);
    g_autofree tdafeat_topcap_verdict *verdicts = g_new(tdafeat_topcap_verdict, count);
    g_autofree double *features = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const Excerpt *excerpt = recording_excerpt(recording, i);
        starts[i] = excerpt->offset;
        ends[i] = starts[i] + (phones_at(recording->phones, i)->status ? 0 : excerpt->length);
    }
    tdafeat_status status =
        tdafeat_topcap_batch(worker->topcap, recording->samples.items, recording->samples.count,
                             starts, ends, count, verdicts, features);
    if (!check(worker->context, status, error))
        return FALSE;
    for (size_t i = 0; i < count; i++) {
        Phone *phone = phones_at(recording->phones, i);
        if (phone->status)
            continue;
        phone->status = g_intern_static_string(tdafeat_topcap_verdict_text(verdicts[i]));
        memcpy(phone->features, &features[2 * i], sizeof phone->features);
        for (size_t quantity = 0; quantity < PHONE_DETAILS; quantity++)
            phone->details[quantity] = tdafeat_topcap_detail(worker->topcap, i, quantity);
    }
    return TRUE;
}

static gboolean describe_file(const Worker *worker, const char *path, Outcome *outcome)
{
    const Job *job = worker->job;
    size_t rate = tdafeat_topcap_model_rate(job->method);
    g_autoptr(Recording) recording = recording_read(path, job->selection, rate, &outcome->error);
    if (!recording)
        return FALSE;
    if (!describe_phones(worker, recording, &outcome->error)) {
        g_prefix_error(&outcome->error, "%s: ", path);
        return FALSE;
    }
    outcome->phones = g_array_ref(recording->phones);
    outcome->aligned = recording->aligned;
    return TRUE;
}

static gpointer work(gpointer data)
{
    const Worker *worker = data;
    Job *job = worker->job;
    for (size_t i = 0; !job->failed && (i = atomic_fetch_add(&job->next, 1)) < job->paths->len;) {
        if (!describe_file(worker, job->paths->pdata[i], &job->outcomes[i]))
            job->failed = TRUE;
        progress_report(NULL, atomic_fetch_add(&job->done, 1) + 1, job->paths->len);
    }
    return NULL;
}

/* Threads that the files leave over go to the phones within each file. */
static gboolean open_worker(Worker *worker, Job *job, tdafeat_context *parent, size_t n_workers,
                            GError **error)
{
    size_t threads = (tdafeat_context_threads(parent) + n_workers - 1) / n_workers;
    worker->job = job;
    worker->context = context_open_worker(parent, n_workers, error);
    if (!worker->context ||
        !check(worker->context, tdafeat_context_set_threads(worker->context, threads), error))
        return FALSE;
    if (job->paths->len == 1)
        tdafeat_context_set_progress(worker->context, progress_report, NULL);
    worker->topcap = method_new_handle(worker->context, job->method, error);
    return worker->topcap != NULL;
}

/* Each file frees a few megabytes that the next one needs again. Left to itself glibc returns them
 * to the system, and faulting them back in takes an eighth of the time. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

static gboolean run_workers(Job *job, tdafeat_context *context, GError **error)
{
    keep_freed_memory();
    size_t count = MIN(tdafeat_context_threads(context), job->paths->len);
    g_autofree Worker *workers = g_new0(Worker, count);
    gboolean ready = TRUE;
    for (size_t i = 0; ready && i < count; i++)
        ready = open_worker(&workers[i], job, context, count, error);
    /* If the system refuses a thread, the others do its share. */
    for (size_t i = 1; ready && i < count; i++)
        workers[i].thread = g_thread_try_new("topcap", work, &workers[i], NULL);
    if (ready && count > 0)
        work(&workers[0]);
    for (size_t i = 0; i < count; i++) {
        if (workers[i].thread)
            g_thread_join(workers[i].thread);
        tdafeat_topcap_free(workers[i].topcap);
        tdafeat_context_free(workers[i].context);
    }
    return ready;
}

static void note_unaligned(const Job *job)
{
    size_t count = 0;
    const char *example = NULL;
    for (size_t i = job->paths->len; i-- > 0;)
        if (!job->outcomes[i].aligned) {
            count++;
            example = job->paths->pdata[i];
        }
    if (count == 0 || job->selection->whole || job->selection->frame)
        return;
    if (count == 1)
        note("%s has no TextGrid, so the whole of it is one phone", example);
    else
        note("%zu files, such as %s, have no TextGrid, so each is one phone", count, example);
}

/* Files are started in order, so the failure reported is the first, however many threads ran. */
static gboolean add_recordings(Phones *phones, Job *job, tdafeat_context *context, GError **error)
{
    g_autofree Outcome *outcomes = job->outcomes = g_new0(Outcome, job->paths->len);
    progress_start("topcap");
    gboolean ok = run_workers(job, context, error);
    progress_clear();
    for (size_t i = 0; i < job->paths->len; i++) {
        if (ok && outcomes[i].error) {
            g_propagate_error(error, g_steal_pointer(&outcomes[i].error));
            ok = FALSE;
        }
        if (ok)
            g_array_append_vals(phones, outcomes[i].phones->data, outcomes[i].phones->len);
        g_clear_pointer(&outcomes[i].phones, g_array_unref);
        g_clear_error(&outcomes[i].error);
    }
    if (ok)
        note_unaligned(job);
    return ok;
}

static void note_outcomes(const Phones *phones, size_t n_files)
{
    g_autoptr(GArray) tallies = phones_tally(phones);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *advice = "";
    for (guint i = 0; i < tallies->len; i++) {
        const StatusTally *tally = &g_array_index(tallies, StatusTally, i);
        g_string_append_printf(text, "%s%zu %s", i ? ", " : "", tally->total, tally->status);
        if (tally->total == phones->len &&
            g_str_equal(tally->status, tdafeat_topcap_verdict_text(TDAFEAT_TOPCAP_SHORT)))
            advice = " (a quiet recording needs a lower --trim-threshold)";
        if (g_str_equal(tally->status, tdafeat_topcap_verdict_text(TDAFEAT_TOPCAP_LONG)))
            advice =
                " (--frame cuts a recording up; --max-points and --max-samples are the limits)";
    }
    if (phones->len == 0)
        advice = " (labels match whole and exactly; see --tier, --voiced and --voiceless)";
    note("%u phone%s in %zu file%s: %s%s", phones->len, plural(phones->len), n_files,
         plural(n_files), text->str, advice);
}

Phones *corpus_read(const Corpus *corpus, tdafeat_context *context, const Selection *selection,
                    const tdafeat_topcap_model *method, GError **error)
{
    g_autoptr(Phones) phones = phones_new();
    for (guint i = 0; i < corpus->tables->len; i++)
        if (!phones_read(phones, corpus->tables->pdata[i], error))
            return NULL;
    for (size_t i = 0; selection->speaker && i < phones->len; i++) {
        Phone *phone = phones_at(phones, i);
        phone->speaker = selection_find_speaker(selection, phone->file, error);
        if (!phone->speaker)
            return NULL;
    }
    Job job = {.paths = corpus->recordings, .selection = selection, .method = method};
    if (!add_recordings(phones, &job, context, error))
        return NULL;
    note_outcomes(phones, corpus->tables->len + corpus->recordings->len);
    return g_steal_pointer(&phones);
}
