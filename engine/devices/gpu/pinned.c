#include "devices/gpu/pinned.h"

#include <stdlib.h>

typedef struct
{
  LsGpu *gpu;
  LsBuffer *buffer;
} Loan;

static GList *loans;
G_LOCK_DEFINE_STATIC (loans);

gpointer
ls_pixels_new (LsGpu *gpu, gsize size, GError **error)
{
  LsBuffer *buffer = gpu != NULL ? ls_gpu_take_buffer (gpu, TRUE, MAX (size, 1), NULL) : NULL;

  if (buffer == NULL)
    return ls_allocate (size, error);

  Loan loan = { ls_gpu_ref (gpu), buffer };

  G_LOCK (loans);
  loans = g_list_prepend (loans, g_memdup2 (&loan, sizeof loan));
  G_UNLOCK (loans);
  return buffer->pixels;
}

static Loan *
find_loan (gconstpointer pixels, gsize size)
{
  for (const GList *link = loans; link != NULL; link = link->next)
    {
      Loan *loan = link->data;
      guintptr offset = (guintptr) pixels - (guintptr) loan->buffer->pixels;

      if (offset < loan->buffer->size && size <= loan->buffer->size - offset)
        return loan;
    }
  return NULL;
}

gboolean
ls_pixels_are_pinned (const LsGpu *gpu, const guint8 *pixels, gsize size)
{
  G_LOCK (loans);
  const Loan *loan = find_loan (pixels, size);
  gboolean pinned = loan != NULL && loan->gpu == gpu;
  G_UNLOCK (loans);

  return pinned;
}

void
linseed_pixels_free (void *pixels)
{
  G_LOCK (loans);
  g_autofree Loan *loan = find_loan (pixels, 1);
  loans = g_list_remove (loans, loan);
  G_UNLOCK (loans);

  if (loan == NULL)
    {
      free (pixels);
      return;
    }
  ls_gpu_give_buffer (loan->gpu, loan->buffer);
  ls_gpu_unref (loan->gpu);
}
