#include "convert/text-grid.h"

#include "text-grid/grid.h"

#define MEASURING_FILTER "distance"

VipsImage *
batch_grid_load (GBytes *file, GError **error)
{
  BatchGrid *grid = batch_grid_parse (file, error);
  if (grid == NULL)
    return NULL;

  g_auto (BatchChain) chain = {
    .image = vips_image_new_from_memory (grid->cells, (gsize) grid->width * grid->height,
                                         grid->width, grid->height, 1, VIPS_FORMAT_UCHAR),
  };

  g_object_set_data_full (G_OBJECT (chain.image), "chart", grid, (GDestroyNotify) batch_grid_free);
  BATCH_APPLY (&chain, vips_cast, VIPS_FORMAT_FLOAT);
  batch_chain_label (&chain);
  return batch_chain_check (&chain, error) ? g_steal_pointer (&chain.image) : NULL;
}

/* Rounded at the samples' own depth, so that the same pixels are inside as in a picture. */
static void
reduce_to_brightness (BatchChain *chain)
{
  static const double weights[] = { 77 / 256.0, 150 / 256.0, 29 / 256.0, 0, 0, 0, 0, 1 };
  int bands = chain->image->Bands;
  VipsImage *matrix =
      vips_image_new_matrix_from_array (bands, bands - 2, weights, bands * (bands - 2));

  BATCH_APPLY (chain, vips_recomb, matrix);
  g_object_unref (matrix);
  BATCH_APPLY (chain, vips_linear1, 1, 0.5);
  BATCH_APPLY (chain, vips_floor);
}

gboolean
batch_grid_suit_reader (BatchReader *reader, const BatchFormat *output, GError **error)
{
  g_auto (BatchChain) chain = batch_chain_start (reader->image);
  VipsBandFormat given = reader->image->BandFmt;

  if (output->id == BATCH_TEXT_GRID && given != VIPS_FORMAT_FLOAT)
    {
      if (chain.image->Bands >= 3 && reader->light == LINSEED_LIGHT_ENCODED)
        reduce_to_brightness (&chain);
      batch_chain_scale (&chain, 1 / batch_full_range (given), VIPS_FORMAT_FLOAT);
      reader->sample = LINSEED_SAMPLE_FLOAT;
    }
  else if (reader->format->id == BATCH_TEXT_GRID && output->bits < 32)
    {
      reader->stored = output->bits >= 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
      reader->sample = output->bits >= 16 ? LINSEED_SAMPLE_U16 : LINSEED_SAMPLE_U8;
      reader->light = LINSEED_LIGHT_ENCODED;
      batch_chain_scale (&chain, batch_full_range (reader->stored), reader->stored);
    }
  else
    return TRUE;

  batch_chain_label (&chain);
  g_set_object (&reader->image, chain.image);
  return batch_chain_check (&chain, error);
}

static gboolean
measures (const LinseedRecipe *recipe, guint step)
{
  return linseed_recipe_filter_at (recipe, step) == linseed_filter_find (MEASURING_FILTER);
}

gboolean
batch_recipe_measures (const LinseedRecipe *recipe)
{
  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    if (measures (recipe, step))
      return TRUE;
  return FALSE;
}

LinseedRecipe *
batch_grid_suit_recipe (const LinseedRecipe *recipe, const BatchFormat *input,
                        const BatchFormat *output)
{
  LinseedRecipe *copy = linseed_recipe_copy (recipe);

  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    if ((input->id == BATCH_TEXT_GRID || output->id == BATCH_TEXT_GRID) && measures (recipe, step)
        && !linseed_recipe_is_set (recipe, step, "scale"))
      linseed_recipe_set (copy, step, "scale", "pixels", NULL);
  return copy;
}
