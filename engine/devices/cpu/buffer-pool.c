#include "devices/cpu/buffer-pool.h"

#include <stdlib.h>

#define MOST_BYTES (64 << 20)
/* Holds the size, and keeps the alignment. */
#define HEADER 64

G_LOCK_DEFINE_STATIC (spares);
static GSList *spares;
static guint64 spare_bytes;

static guint64
size_of (gconstpointer block)
{
  return *(const guint64 *) block;
}

static int
differs_in_size (gconstpointer block, gconstpointer size)
{
  return size_of (block) != size_of (size);
}

guint8 *
ls_spares_take (guint64 size, GError **error)
{
  GSList *unwanted = NULL;

  G_LOCK (spares);

  GSList *found = g_slist_find_custom (spares, &size, differs_in_size);
  guint8 *block = found != NULL ? found->data : NULL;

  if (found != NULL)
    spares = g_slist_delete_link (spares, found);
  else
    unwanted = g_steal_pointer (&spares);
  spare_bytes = found != NULL ? spare_bytes - size : 0;
  G_UNLOCK (spares);

  g_slist_free_full (unwanted, free);
  if (block == NULL && (block = ls_allocate (size + HEADER, error)) == NULL)
    return NULL;
  *(guint64 *) block = size;
  return block + HEADER;
}

void
ls_spares_give (guint8 *memory)
{
  if (memory == NULL)
    return;

  guint8 *block = memory - HEADER;

  G_LOCK (spares);
  if (spare_bytes + size_of (block) <= MOST_BYTES)
    {
      spare_bytes += size_of (block);
      spares = g_slist_prepend (spares, g_steal_pointer (&block));
    }
  G_UNLOCK (spares);
  free (block);
}
