#include "convert/text-grid.h"

/* The step's setting that has a default for numbers, or NULL. */
static const LinseedSetting *
find_measure (const LinseedRecipe *recipe, guint step)
{
  const LinseedFilter *filter = linseed_recipe_filter_at (recipe, step);
  const LinseedSetting *setting = NULL;

  for (guint i = 0; filter != NULL && (setting = linseed_filter_setting_at (filter, i)) != NULL;
       i++)
    if (linseed_setting_get_numeric_default (setting) != NULL)
      break;
  return setting;
}

gboolean
batch_recipe_measures (const LinseedRecipe *recipe)
{
  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    if (find_measure (recipe, step) != NULL)
      return TRUE;
  return FALSE;
}

LinseedRecipe *
batch_grid_suit_recipe (const LinseedRecipe *recipe, const BatchFormat *input,
                        const BatchFormat *output)
{
  LinseedRecipe *copy = linseed_recipe_copy (recipe);

  if (!batch_format_is_text_grid (input) && !batch_format_is_text_grid (output))
    return copy;
  for (guint step = 0; linseed_recipe_filter_at (recipe, step) != NULL; step++)
    {
      const LinseedSetting *measure = find_measure (recipe, step);

      if (measure != NULL
          && !linseed_recipe_is_set (recipe, step, linseed_setting_get_name (measure)))
        linseed_recipe_set (copy, step, linseed_setting_get_name (measure),
                            linseed_setting_get_numeric_default (measure), NULL);
    }
  return copy;
}

static gboolean
is_black_to_white (VipsImage *image)
{
  double least, most;

  return vips_min (image, &least, NULL) == 0 && vips_max (image, &most, NULL) == 0 && least >= 0
         && most <= 1;
}

static void
suit_grid (BatchReader *reader, BatchChain *chain, const LinseedRecipe *recipe,
           const BatchFormat *output)
{
  gboolean is_mask = find_measure (recipe, 0) != NULL;

  if (is_mask)
    {
      BATCH_APPLY (chain, vips_more_const1, 0);
      BATCH_APPLY (chain, vips_sign);
      BATCH_APPLY (chain, vips_cast, VIPS_FORMAT_FLOAT);
    }
  if (output->bits == 32 || !(is_mask || is_black_to_white (chain->image)))
    return;
  reader->stored = output->bits >= 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR;
  reader->page.bits = output->bits >= 16 ? 16 : 8;
  reader->light = LINSEED_LIGHT_ENCODED;
  batch_chain_scale (chain, batch_full_range (reader->stored), reader->stored);
}

gboolean
batch_grid_suit_page (BatchReader *reader, const LinseedRecipe *recipe, const BatchFormat *output,
                      GError **error)
{
  g_auto (BatchChain) chain = batch_chain_start (reader->page.image);
  VipsBandFormat given = chain.image->BandFmt;

  if (batch_format_is_text_grid (reader->source.format))
    suit_grid (reader, &chain, recipe, output);
  else if (batch_format_is_text_grid (output) && given != VIPS_FORMAT_FLOAT)
    {
      /* At the samples' own depth, so that the same pixels are inside as in a picture. */
      if (chain.image->Bands >= 3 && reader->light == LINSEED_LIGHT_ENCODED)
        batch_chain_to_brightness (&chain);
      batch_chain_scale (&chain, 1 / batch_full_range (given), VIPS_FORMAT_FLOAT);
    }
  else
    return TRUE;

  batch_chain_label (&chain);
  return batch_reader_take (reader, &chain, error);
}
