#include "auto/row-cache.h"

#include <stdlib.h>

typedef struct
{
  LsRect rect;
  guint8 *pixels; /* rows back to back */
} Chunk;

struct LsReplay
{
  LinseedImage image;
  const LinseedImage *source;
  GQueue chunks; /* of the same columns, each starting where the one before ends */
  gboolean source_failed;
};

static void
free_chunk (gpointer chunk)
{
  free (((Chunk *) chunk)->pixels);
  g_free (chunk);
}

static int
bottom_of (LsRect rect)
{
  return rect.y + rect.height;
}

static gboolean
read_chunk (LsReplay *replay, LsRect rect, GError **error)
{
  gsize row_size = rect.width * linseed_image_get_pixel_size (replay->source);
  Chunk chunk = { rect, ls_allocate ((guint64) row_size * rect.height, error) };

  if (chunk.pixels == NULL || !ls_image_read (replay->source, rect, chunk.pixels, row_size, error))
    {
      free (chunk.pixels);
      replay->source_failed = TRUE;
      return FALSE;
    }
  g_queue_push_tail (&replay->chunks, g_memdup2 (&chunk, sizeof chunk));
  return TRUE;
}

static void
drop_unless_continued (LsReplay *replay, LsRect rect)
{
  const Chunk *first = g_queue_peek_head (&replay->chunks);
  const Chunk *last = g_queue_peek_tail (&replay->chunks);

  if (first != NULL
      && (rect.x != first->rect.x || rect.width != first->rect.width || rect.y < first->rect.y
          || rect.y > bottom_of (last->rect)))
    g_queue_clear_full (&replay->chunks, free_chunk);
}

static gboolean
read_rows (int x, int y, int width, int height, void *pixels, gsize stride, void *data,
           GError **error)
{
  LsReplay *replay = data;
  gsize row_size = width * linseed_image_get_pixel_size (replay->source);

  drop_unless_continued (replay, (LsRect){ x, y, width, height });

  const Chunk *last = g_queue_peek_tail (&replay->chunks);
  int held = last != NULL ? bottom_of (last->rect) : y;

  if (held < y + height
      && !read_chunk (replay, (LsRect){ x, held, width, y + height - held }, error))
    return FALSE;

  for (const GList *link = replay->chunks.head; link != NULL; link = link->next)
    {
      const Chunk *chunk = link->data;

      for (int row = MAX (y, chunk->rect.y); row < MIN (y + height, bottom_of (chunk->rect)); row++)
        memcpy ((guint8 *) pixels + (row - y) * stride,
                chunk->pixels + (row - chunk->rect.y) * row_size, row_size);
    }
  return TRUE;
}

LsReplay *
ls_replay_new (const LinseedImage *source)
{
  LsReplay *replay = g_new0 (LsReplay, 1);

  replay->image = (LinseedImage){ source->shape, .read = read_rows, .data = replay };
  replay->source = source;
  return replay;
}

void
ls_replay_free (LsReplay *replay)
{
  g_queue_clear_full (&replay->chunks, free_chunk);
  g_free (replay);
}

const LinseedImage *
ls_replay_get_image (const LsReplay *replay)
{
  return &replay->image;
}

void
ls_replay_expect (LsReplay *replay, LsRect needed)
{
  const Chunk *first;

  replay->source_failed = FALSE;
  drop_unless_continued (replay, needed);
  while ((first = g_queue_peek_head (&replay->chunks)) != NULL
         && bottom_of (first->rect) <= needed.y)
    free_chunk (g_queue_pop_head (&replay->chunks));
}

gboolean
ls_replay_source_failed (const LsReplay *replay)
{
  return replay->source_failed;
}
