#include "stats/reduce.h"

/* Enough to occupy every thread, and to hide the calls that queue a GPU's work. */
#define BAND_SIZE (16 << 20)
/* The tally travels as an 8-bit picture of this width. */
#define TALLY_WIDTH 32

static const LsKernel kernel = { .settings_size = sizeof (LsStats), LS_ROUTINES (ls_stats) };

typedef struct
{
  LsReduction *reduction;
  const LsDeviceTable *table;
  gpointer session;
  const LsPass *pass;
  const LinseedImage *inputs[LS_MAX_INPUTS];
  guint n_inputs;
  LsWork work;
  int band;
} Run;

static gboolean
is_in_place (const Run *run, guint input)
{
  return run->table->shares_memory && run->inputs[input]->read == NULL;
}

/* A GPU takes in one band while it counts the one before. */
static LsLayout
ring_layout (const Run *run, guint input)
{
  LsShape shape = run->inputs[input]->shape;

  return (LsLayout){ shape.format, shape.width, shape.height,
                     .rows = MIN (run->band * (run->table->shares_memory ? 1 : 2), shape.height),
                     .stride = ls_round_up (shape.width * ls_pixel_stride (shape.format), 64) };
}

static guint64
size_of (LsLayout layout)
{
  return (guint64) layout.rows * layout.stride;
}

static LsBands
bands_of (const Run *run)
{
  return (LsBands){
    MAX ((guint64) run->band * ring_layout (run, 0).stride, size_of (run->work.out.layout)),
    run->reduction->limits.memory / 2,
  };
}

/* Finds the tallest band that the budget allows. */
static gboolean
fit_band (Run *run, GError **error)
{
  guint64 budget = run->reduction->limits.memory;
  LsLayout image = ring_layout (run, 0);

  run->band = CLAMP (BAND_SIZE / image.stride, 1, image.height);
  /* Where nothing is copied, bands would only make the threads wait. */
  if (is_in_place (run, 0) && is_in_place (run, run->n_inputs - 1))
    run->band = image.height;

  for (run->band = MIN (run->band, run->reduction->limits.tile_height);; run->band /= 2)
    {
      guint64 memory = run->table->overhead (run->session, bands_of (run));

      for (guint i = 0; i < run->n_inputs; i++)
        memory += is_in_place (run, i) ? 0 : size_of (ring_layout (run, i));
      if (memory <= budget)
        return TRUE;
      if (run->band == 1)
        return ls_refuse_memory (memory, budget, error);
    }
}

static gboolean
allocate (const Run *run, LsPlane *plane, GError **error)
{
  plane->pixels = run->table->allocate (run->session, size_of (plane->layout), error);
  return plane->pixels != NULL;
}

static gboolean
place_planes (Run *run, GError **error)
{
  run->table->prepare (run->session, bands_of (run));
  for (guint i = 0; i < run->n_inputs; i++)
    {
      const LinseedImage *input = run->inputs[i];

      run->work.in[i] = is_in_place (run, i)
                            ? ls_whole_plane (input->shape, (gpointer) input->pixels, input->stride)
                            : (LsPlane){ NULL, ring_layout (run, i) };
      if (!is_in_place (run, i) && !allocate (run, &run->work.in[i], error))
        return FALSE;
    }
  return run->table->shares_memory || allocate (run, &run->work.out, error);
}

static void
release_planes (Run *run)
{
  for (guint i = 0; i < run->n_inputs; i++)
    if (!is_in_place (run, i) && run->work.in[i].pixels != NULL)
      run->table->release (run->session, run->work.in[i].pixels);
  if (!run->table->shares_memory && run->work.out.pixels != NULL)
    run->table->release (run->session, run->work.out.pixels);
}

static gboolean
count_bands (Run *run, GError **error)
{
  LsShape shape = run->inputs[0]->shape;
  LsProgress *progress = &run->reduction->progress;

  progress->total = (double) shape.width * shape.height;
  for (int y = 0; y < shape.height; y += run->band)
    {
      LsRect band = { 0, y, shape.width, MIN (run->band, shape.height - y) };

      for (guint i = 0; i < run->n_inputs; i++)
        {
          LsPlane *plane = &run->work.in[i];

          plane->layout.top = y - y % plane->layout.rows;
          if (!is_in_place (run, i)
              && !run->table->fetch (run->session, run->inputs[i], plane, band, error))
            return FALSE;
        }
      if (!run->table->run (run->session, run->pass, &run->work, band, progress, error))
        return FALSE;
    }
  return TRUE;
}

/* The tally stays on a GPU from the first band to the last. */
static gboolean
count (Run *run, GError **error)
{
  guint8 *tally = (guint8 *) &run->reduction->tally;
  LinseedImage zeros = { run->pass->out, tally, TALLY_WIDTH };
  LsRect whole = { 0, 0, zeros.shape.width, zeros.shape.height };

  if (run->table->shares_memory)
    {
      run->work.out.pixels = tally;
      return count_bands (run, error);
    }
  return run->table->fetch (run->session, &zeros, &run->work.out, whole, error)
         && count_bands (run, error)
         && run->table->deliver (run->session, &run->work.out, whole, tally, TALLY_WIDTH, error);
}

static LsPlan *
plan_reduction (const LsReduction *reduction)
{
  g_autoptr (LinseedRecipe) nothing = linseed_recipe_new ();
  LsFormat format = reduction->image->shape.format;
  int size = (int) (offsetof (LsTally, parts)
                    + sizeof (guint64) * ls_part_index (format, format.channels, 0, 0));
  LsShape tally = { { LS_U8, 1 }, TALLY_WIDTH, size / TALLY_WIDTH };
  LsPlan *plan = ls_plan_new (nothing, reduction->image->shape);
  LsPass *pass = ls_plan_add (plan, &kernel, &(LsStats){ reduction->mask != NULL }, tally,
                              ls_input_around (ls_plan_last (plan), 0, 0));

  /* A mask is read wherever the image is. */
  if (reduction->mask != NULL)
    pass->in[1] = pass->in[0];
  return plan;
}

gboolean
ls_reduce (LsReduction *reduction, const LinseedDevice *device, GError **error)
{
  g_autoptr (LsPlan) plan = plan_reduction (reduction);
  const LsPass *pass = ls_plan_last (plan);
  Run run = { reduction,
              device->table,
              device->table->begin (device, plan, &reduction->limits),
              pass,
              { reduction->image, reduction->mask },
              reduction->mask != NULL ? 2 : 1,
              { .out = ls_whole_plane (pass->out, NULL, TALLY_WIDTH),
                .settings = pass->settings } };

  gboolean done = fit_band (&run, error) && place_planes (&run, error) && count (&run, error);

  if (run.table->finish != NULL)
    done = run.table->finish (run.session, reduction->milliseconds, done ? error : NULL) && done;
  release_planes (&run);
  run.table->end (run.session);
  return done;
}
