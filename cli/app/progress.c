#include "app/progress.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 24,
    REDRAW_MICROSECONDS = 200000
};

static struct {
    GMutex lock;
    char label[28];
    gint64 started, drawn;
    gboolean on_terminal, visible;
} bar;

void progress_start(const char *label)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    g_strlcpy(bar.label, label, sizeof bar.label);
    for (char *at = bar.label; *at; at++)
        if (!g_ascii_isprint(*at))
            *at = '?';
    bar.started = bar.drawn = g_get_monotonic_time();
    bar.on_terminal = isatty(STDERR_FILENO);
}

static void draw(double fraction, double elapsed_seconds)
{
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < fraction * BAR_WIDTH ? '#' : '.';
    long left = (long)(elapsed_seconds * (1 - fraction) / fraction);
    fprintf(stderr, "\r%s [%s] %3d%%  %ld:%02ld left\033[K", bar.label, cells,
            (int)(100 * fraction), left / 60, left % 60);
    bar.visible = TRUE;
}

void progress_report(void *user G_GNUC_UNUSED, size_t done, size_t total)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    if (!bar.on_terminal || done == 0 || done > total)
        return;
    gint64 now = g_get_monotonic_time();
    if (now - bar.drawn < REDRAW_MICROSECONDS)
        return;
    bar.drawn = now;
    draw((double)done / (double)total, (double)(now - bar.started) / G_USEC_PER_SEC);
}

void progress_clear(void)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&bar.lock);
    if (bar.visible)
        fputs("\r\033[K", stderr);
    bar.visible = FALSE;
}
