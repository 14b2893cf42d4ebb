#include "convert/bands.h"

#include <errno.h>

struct BatchBands
{
  gsize row_size;
  int height, band_height;
  BatchBandFunc make_band;
  void *data;
  int room; /* for so many bands, which take turns in the pixels */
  guint8 *pixels;
  GThread *thread;

  GMutex lock;
  GCond changed;
  int made, in_use; /* a count of bands, and the number of one */
  GError *failure;  /* of the band after those that are made */
  gboolean is_ending;
};

static guint8 *
locate_row (const BatchBands *bands, int y)
{
  return bands->pixels + y % (bands->room * bands->band_height) * bands->row_size;
}

/* The caller holds the lock, which is let go meanwhile. */
static void
make_next (BatchBands *bands)
{
  int y = bands->made * bands->band_height;
  GError *error = NULL;

  g_mutex_unlock (&bands->lock);
  gboolean ok = bands->make_band (bands->data, y, MIN (bands->band_height, bands->height - y),
                                  locate_row (bands, y), &error);
  g_mutex_lock (&bands->lock);
  bands->made += ok;
  bands->failure = error;
  g_cond_signal (&bands->changed);
}

static void *
work_ahead (void *data)
{
  BatchBands *bands = data;

  g_mutex_lock (&bands->lock);
  while (!bands->is_ending && bands->failure == NULL
         && bands->made * bands->band_height < bands->height)
    if (bands->made < bands->in_use + bands->room)
      make_next (bands);
    else
      g_cond_wait (&bands->changed, &bands->lock);
  g_mutex_unlock (&bands->lock);
  return NULL;
}

BatchBands *
batch_bands_new (gsize row_size, int height, int band_height, gboolean works_ahead,
                 BatchBandFunc make_band, void *data, GError **error)
{
  int room = works_ahead ? 2 : 1;
  guint8 *pixels = g_try_malloc_n ((gsize) room * band_height, row_size);

  if (pixels == NULL)
    {
      batch_fail_errno (error, ENOMEM, NULL);
      return NULL;
    }

  BatchBands *bands = g_new (BatchBands, 1);

  *bands = (BatchBands){ row_size, height, band_height, make_band, data, room, pixels };
  g_mutex_init (&bands->lock);
  g_cond_init (&bands->changed);
  return bands;
}

const guint8 *
batch_bands_get_row (BatchBands *bands, int y, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&bands->lock);
  int band = y / bands->band_height;

  g_assert (band >= bands->in_use);
  if (band > bands->in_use)
    g_cond_signal (&bands->changed);
  bands->in_use = band;
  /* Where no thread is to be had, the bands are made here. */
  if (bands->room > 1 && bands->made == 0 && bands->thread == NULL)
    bands->thread = g_thread_try_new ("linseed-bands", work_ahead, bands, NULL);
  while (bands->made <= band && bands->failure == NULL)
    if (bands->thread != NULL)
      g_cond_wait (&bands->changed, &bands->lock);
    else
      make_next (bands);

  if (bands->made > band)
    return locate_row (bands, y);
  g_propagate_error (error, g_error_copy (bands->failure));
  return NULL;
}

void
batch_bands_free (BatchBands *bands)
{
  g_mutex_lock (&bands->lock);
  bands->is_ending = TRUE;
  g_cond_signal (&bands->changed);
  g_mutex_unlock (&bands->lock);
  if (bands->thread != NULL)
    g_thread_join (bands->thread);
  g_mutex_clear (&bands->lock);
  g_cond_clear (&bands->changed);
  g_clear_error (&bands->failure);
  g_free (bands->pixels);
  g_free (bands);
}
