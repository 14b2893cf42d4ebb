/* The two devices that run on the processor: "serial", and "cpu" with its threads and vectors. */
#include "devices/cpu/buffer-pool.h"
#include "devices/cpu/processor.h"
#include "devices/devices.h"

/* With fewer tiles than this for each thread, some would stand idle at the end of a pass. */
#define TILES_PER_THREAD 4
/* A lower tile would spend more on its margins than another thread wins. */
#define MIN_TILE_HEIGHT 32

typedef struct
{
  gboolean serial;
  LsLimits limits;
  guint threads;
  gsize scratch_size; /* for each thread */
  guint8 *scratch;
} Session;

typedef struct
{
  const Session *session;
  const LsRoutine *routine;
  const LsWork *work;
  LsRect rect;
  int tile_width, tile_height, columns;
} Tiles;

static const LsRoutine *
routine_of (const Session *session, const LsPass *pass)
{
  return session->serial ? pass->kernel->serial : pass->kernel->cpu[session->limits.isa];
}

static gboolean
is_fused (gpointer session, const LsPass *pass)
{
  return routine_of (session, pass) == NULL;
}

static gpointer
begin (const LinseedDevice *device, const LsPlan *plan, const LsLimits *limits)
{
  Session *session = g_new (Session, 1);

  *session = (Session){ device == ls_serial_device (), *limits, .scratch_size = 64 };
  for (guint i = 1; i < plan->passes->len; i++)
    {
      const LsPass *pass = plan->passes->pdata[i];
      LsWork work = ls_pass_describe (pass);
      LsTiling tiling = pass->kernel != NULL && !is_fused (session, pass)
                            ? routine_of (session, pass)->tiling (&work)
                            : (LsTiling){ 0 };

      session->scratch_size = MAX (session->scratch_size, (tiling.scratch + 63) / 64 * 64);
    }
  return session;
}

static void
end (gpointer session)
{
  ls_buffer_pool_give (((Session *) session)->scratch);
  g_free (session);
}

static guint
count_threads (const Session *session, LsBands bands)
{
  return CLAMP (bands.headroom / session->scratch_size, 1,
                session->serial ? 1 : session->limits.threads);
}

static guint64
overhead (gpointer data, LsBands bands)
{
  const Session *session = data;

  return (guint64) count_threads (session, bands) * session->scratch_size;
}

static void
prepare (gpointer data, LsBands bands)
{
  Session *session = data;
  guint threads = count_threads (session, bands);

  if (threads != session->threads)
    g_clear_pointer (&session->scratch, ls_buffer_pool_give);
  session->threads = threads;
}

static guint8 *
allocate (gpointer session, guint64 size, GError **error)
{
  return ls_buffer_pool_take (size, error);
}

static void
release (gpointer session, guint8 *pixels)
{
  ls_buffer_pool_give (pixels);
}

static gboolean
fetch (gpointer session, const LinseedImage *image, const LsPlane *plane, LsRect rect,
       GError **error)
{
  return ls_image_read (image, rect, ls_pixel_at (plane, rect.x, rect.y), plane->layout.stride,
                        error);
}

static void
run_tile (guint task, guint worker, gpointer data)
{
  const Tiles *tiles = data;
  int x = (int) task % tiles->columns * tiles->tile_width;
  int y = (int) task / tiles->columns * tiles->tile_height;
  LsRect tile = { tiles->rect.x + x, tiles->rect.y + y,
                  MIN (tiles->tile_width, tiles->rect.width - x),
                  MIN (tiles->tile_height, tiles->rect.height - y) };

  tiles->routine->run (tiles->work, tile,
                       tiles->session->scratch + worker * tiles->session->scratch_size);
}

static int
divide_up (int dividend, int divisor)
{
  return (dividend + divisor - 1) / divisor;
}

static void
cut_tiles (Tiles *tiles, LsTiling best)
{
  LsRect rect = tiles->rect;
  int threads = (int) tiles->session->threads;
  int wanted = threads > 1 ? TILES_PER_THREAD * threads : 1;
  int rows = divide_up (rect.height, MIN (best.height, tiles->session->limits.tile_height));
  int max_rows = MAX (rows, rect.height / MIN_TILE_HEIGHT);
  int width = MIN (best.width, tiles->session->limits.tile_width);

  /* Narrower tiles cost less than the margins of the very lowest ones. */
  while (best.narrowest > 0 && width >= 2 * best.narrowest
         && divide_up (rect.width, width) * divide_up (max_rows, 4) < wanted)
    width /= 2;
  tiles->tile_width = width;
  tiles->columns = divide_up (rect.width, width);
  rows = CLAMP (divide_up (wanted, tiles->columns), rows, max_rows);

  /* Of a few tiles, an odd one out would leave the other threads waiting. */
  for (int more = rows; more <= MIN (rows + 3, max_rows); more++)
    if (more * tiles->columns % threads == 0)
      {
        rows = more;
        break;
      }
  tiles->tile_height = divide_up (rect.height, rows);
}

static gboolean
run (gpointer data, const LsPass *pass, const LsWork *work, LsRect rect, LsProgress *progress,
     GError **error)
{
  Session *session = data;
  Tiles tiles = { session, routine_of (session, pass), work, rect };
  int threads = (int) session->threads;

  if (session->scratch == NULL
      && (session->scratch = ls_buffer_pool_take (threads * session->scratch_size, error)) == NULL)
    return FALSE;

  cut_tiles (&tiles, tiles.routine->tiling (work));

  guint count = tiles.columns * divide_up (rect.height, tiles.tile_height);

  return ls_run_tasks (count, threads, run_tile, &tiles, progress,
                       ls_pass_count_work (pass, rect) / count, error);
}

static const LsDeviceTable table = {
  .shares_memory = TRUE,
  .begin = begin,
  .end = end,
  .is_fused = is_fused,
  .overhead = overhead,
  .prepare = prepare,
  .allocate = allocate,
  .release = release,
  .fetch = fetch,
  .run = run,
};

static gpointer
describe_devices (gpointer unused)
{
  static LinseedDevice devices[] = { { "serial", .table = &table }, { "cpu", .table = &table } };
  guint threads = linseed_count_processors ();

  devices[0].description = _ ("plain C on one thread, the yardstick for the others");
  devices[1].description = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u thread, %s vectors", "%u threads, %s vectors", threads),
      threads, ls_isa_name (ls_best_isa ()));
  return devices;
}

const LinseedDevice *
ls_serial_device (void)
{
  static GOnce devices = G_ONCE_INIT;

  return g_once (&devices, describe_devices, NULL);
}

const LinseedDevice *
ls_cpu_device (void)
{
  return ls_serial_device () + 1;
}
