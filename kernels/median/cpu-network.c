/* Small medians by sorting networks, on interleaved samples in lanes of their own size. A vector
 * walks down a few rows and makes two results at a step, which share all their rows but one. Each
 * row is sorted once, and each pair of rows merged once.
 * Cost for a vector: about 20, 70 and 200 minima and maxima at radius 1, 2 and 3. */
#include "median/cpu.h"
#include "median/network.h"

/* The rows of a walk, which are even. Few suit the memory, and many a large network. */
#define BATCH(radius) (4 * (radius))
#define MAX_BATCH BATCH (LS_MAX_NETWORK_RADIUS)
#define MAX_ROWS (MAX_BATCH + 2 * LS_MAX_NETWORK_RADIUS)
/* How far along its rows a walk fetches, in bytes. */
#define AHEAD 512

typedef struct
{
  const uint8_t *in[MAX_ROWS]; /* from the first square's corner */
  uint8_t *out[MAX_BATCH];
  int bytes; /* of results in a row, at least a vector's */
  int height, spacing;
} Batch;

#define FORMAT_OF(size) ((LsFormat){ (size) / 2 })

LS_INLINE void
sort_row (LsWords *sorted, const uint8_t *row, ptrdiff_t spacing, int side, int size)
{
  __builtin_prefetch ((const void *) ((uintptr_t) row + AHEAD));
  LS_UNROLLED (i, side)
    sorted[i] = ls_median_key (ls_load (row + i * spacing), FORMAT_OF (size));
  ls_merge_runs (sorted, side, 1, size);
}

LS_INLINE void
store_middle (uint8_t *out, const LsWords *row, const LsWords *others, int side, int size)
{
  __builtin_prefetch ((const void *) ((uintptr_t) out + AHEAD), 1);
  ls_store (out, ls_median_sample (ls_pick_middle (row, others, side, size), FORMAT_OF (size)));
}

/* Two rows in one run, and the lower of them, which is later the top of a square. */
typedef struct
{
  LsWords both[2 * LS_MAX_NETWORK_SIDE], lower[LS_MAX_NETWORK_SIDE];
} Pair;

LS_INLINE void
make_pair (Pair *pair, const LsWords *upper, const uint8_t *lower, ptrdiff_t spacing, int side,
           int size)
{
  sort_row (pair->lower, lower, spacing, side, size);
  LS_UNROLLED (i, side)
    {
      pair->both[i] = upper[i];
      pair->both[side + i] = pair->lower[i];
    }
  ls_merge (pair->both, side, 2 * side, size);
}

LS_INLINE void
walk_down (const Batch *batch, ptrdiff_t x, int radius, int size)
{
  const uint8_t *const *in = batch->in;
  ptrdiff_t spacing = batch->spacing;
  int side = 2 * radius + 1;
  Pair pairs[LS_MAX_NETWORK_RADIUS];
  LsWords top[LS_MAX_NETWORK_SIDE], bottom[LS_MAX_NETWORK_SIDE];

  sort_row (top, *in++ + x, spacing, side, size);
  sort_row (bottom, *in++ + x, spacing, side, size);
  LS_UNROLLED (k, radius - 1)
    {
      make_pair (&pairs[k], bottom, *in++ + x, spacing, side, size);
      sort_row (bottom, *in++ + x, spacing, side, size);
    }

  for (int y = 0; y < batch->height; y += 2)
    {
      LsWords shared[LS_MAX_NETWORK_RADIUS * 2 * LS_MAX_NETWORK_SIDE];

      make_pair (&pairs[radius - 1], bottom, *in++ + x, spacing, side, size);
      LS_UNROLLED (k, radius)
        LS_UNROLLED (i, 2 * side)
          shared[2 * side * k + i] = pairs[k].both[i];
      ls_merge_runs (shared, radius, 2 * side, size);
      store_middle (batch->out[y] + x, top, shared, side, size);
      sort_row (bottom, *in++ + x, spacing, side, size);
      store_middle (batch->out[y + 1] + x, bottom, shared, side, size);

      LS_UNROLLED (i, side)
        top[i] = pairs[0].lower[i];
      LS_UNROLLED (k, radius - 1)
        LS_UNROLLED (i, side)
          {
            pairs[k].both[i] = pairs[k + 1].both[i];
            pairs[k].both[side + i] = pairs[k + 1].both[side + i];
            pairs[k].lower[i] = pairs[k + 1].lower[i];
          }
    }
}

#define DEFINE_WALK(radius, size)                                                                  \
  static void walk_##radius##_##size (const Batch *restrict batch)                                 \
  {                                                                                                \
    LS_EACH_VECTOR (x, batch->bytes, LS_VECTOR_SIZE)                                               \
      walk_down (batch, x, radius, size);                                                          \
  }
#define LIST_WALK(radius, size) walk_##radius##_##size,
#define EACH_SIZE(f, radius) f (radius, 1) f (radius, 2) f (radius, 4)

EACH_SIZE (DEFINE_WALK, 1)
EACH_SIZE (DEFINE_WALK, 2)
EACH_SIZE (DEFINE_WALK, 3)

static void (*const walks[LS_MAX_NETWORK_RADIUS][3]) (const Batch *) = {
  { EACH_SIZE (LIST_WALK, 1) },
  { EACH_SIZE (LIST_WALK, 2) },
  { EACH_SIZE (LIST_WALK, 3) },
};

/* Where all squares lie within the picture's sides. The partner of a last odd row goes to waste. */
static void
run_in_place (const LsWork *work, LsRect rect, int radius, uint8_t *waste)
{
  LsFormat format = work->out.layout.format;
  Batch batch = { .bytes = rect.width * ls_pixel_stride (format),
                  .height = rect.height,
                  .spacing = ls_pixel_stride (format) };

  for (int i = 0; i < BATCH (radius) + 2 * radius; i++)
    batch.in[i] = ls_pixel_at (&work->in[0], rect.x - radius,
                               rect.y + ls_min (i - radius, rect.height - 1 + radius));
  for (int i = 0; i < BATCH (radius); i++)
    batch.out[i] = i < rect.height ? ls_pixel_at (&work->out, rect.x, rect.y + i) : waste;
  walks[radius - 1][format.sample](&batch);
}

/* For what is left: less than a vector, and the radius on each side. */
static void
run_on_copy (const LsWork *work, LsRect rect, int radius)
{
  LsFormat format = work->out.layout.format;
  int spacing = ls_pixel_stride (format), bytes = rect.width * spacing;
  uint8_t in[MAX_ROWS][LS_VECTOR_SIZE + 4 * LS_MAX_NETWORK_RADIUS * 16] = { 0 };
  uint8_t out[MAX_BATCH][sizeof *in];
  Batch batch = { .bytes = ls_max (bytes, LS_VECTOR_SIZE),
                  .height = rect.height,
                  .spacing = spacing };

  for (int i = 0; i < MAX_ROWS; i++)
    batch.in[i] = in[i];
  for (int i = 0; i < MAX_BATCH; i++)
    batch.out[i] = out[i];
  for (int i = 0; i < rect.height + 2 * radius; i++)
    for (int x = 0; x < rect.width + 2 * radius; x++)
      memcpy (in[i] + x * spacing,
              ls_pixel_at (&work->in[0], rect.x - radius + x, rect.y - radius + i), spacing);
  walks[radius - 1][format.sample](&batch);
  for (int i = 0; i < rect.height; i++)
    memcpy (ls_pixel_at (&work->out, rect.x, rect.y + i), out[i], bytes);
}

void
ls_run_network (const LsWork *work, LsRect tile, void *scratch)
{
  int radius = ((const LsMedian *) work->settings)->radius;
  int end = tile.x + tile.width;
  int first_inner = ls_max (tile.x, radius);
  int end_inner = ls_min (end, work->out.layout.width - radius);

  if ((end_inner - first_inner) * ls_pixel_stride (work->out.layout.format) < LS_VECTOR_SIZE)
    first_inner = end_inner = end;
  for (int y = tile.y; y < tile.y + tile.height; y += BATCH (radius))
    {
      int height = ls_min (BATCH (radius), tile.y + tile.height - y);

      if (first_inner > tile.x)
        run_on_copy (work, (LsRect){ tile.x, y, first_inner - tile.x, height }, radius);
      if (end_inner > first_inner)
        run_in_place (work, (LsRect){ first_inner, y, end_inner - first_inner, height }, radius,
                      scratch);
      if (end > end_inner)
        run_on_copy (work, (LsRect){ end_inner, y, end - end_inner, height }, radius);
    }
}
