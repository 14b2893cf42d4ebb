#include "devices/gpu/copy.h"

#include "devices/cpu/processor.h"

/* More threads than this only contend for the memory, and less than this is not worth a thread. */
#define MAX_COPYING_THREADS 8
#define MIN_COPY_SIZE (512 << 10)

typedef struct
{
  LsRows to, from;
  gsize row_size, rows, parts;
} Rows;

static void
copy_part (guint part, guint worker, gpointer data)
{
  const Rows *rows = data;

  for (gsize y = rows->rows * part / rows->parts; y < rows->rows * (part + 1) / rows->parts; y++)
    memcpy (rows->to.pixels + y * rows->to.stride, rows->from.pixels + y * rows->from.stride,
            rows->row_size);
}

void
ls_copy_rows (LsRows to, LsRows from, gsize row_size, gsize rows, guint threads)
{
  Rows all = { to, from, row_size, rows, CLAMP (row_size * rows / MIN_COPY_SIZE, 1, rows) };

  ls_run_tasks (all.parts, MIN (threads, MAX_COPYING_THREADS), copy_part, &all, NULL, 0, NULL);
}
