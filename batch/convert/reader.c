#include "convert/reader.h"

#include "convert/text-grid.h"
#include "formats/magick.h"
#include "image/profile.h"
#include "io/bytes.h"
#include "io/input.h"

/* The loader gets a descriptor, never a name, in which it would look for options. With 0 pages it
 * reads the main one. */
static VipsImage *
call_loader (const BatchReader *reader, int fd, int pages)
{
  const char *loader = reader->format->loader;
  /* A warning about a JPEG is for jpeg.c to judge. */
  VipsFailOn fail_on =
      reader->format->id == BATCH_JPEG ? VIPS_FAIL_ON_TRUNCATED : VIPS_FAIL_ON_WARNING;
  BatchBytes bytes = batch_bytes_of (reader->file);
  VipsImage *image = NULL;

  if (g_str_has_suffix (loader, "_buffer"))
    {
      VipsBlob *blob = vips_blob_new (NULL, bytes.data, bytes.size);
      vips_call (loader, blob, &image, "fail_on", fail_on, pages != 0 ? "n" : NULL, pages, NULL);
      vips_area_unref (VIPS_AREA (blob));
      return image;
    }

  lseek (fd, 0, SEEK_SET);
  VipsSource *source = reader->probe.patches != NULL
                           ? vips_source_new_from_memory (bytes.data, bytes.size)
                           : vips_source_new_from_descriptor (fd);
  if (source != NULL)
    vips_call (loader, source, &image, "access", VIPS_ACCESS_SEQUENTIAL, "fail_on", fail_on,
               pages != 0 ? "n" : NULL, pages, NULL);
  g_clear_object (&source);
  return image;
}

static gboolean
refuse_header (const BatchReader *reader, GError **error)
{
  if (reader->probe.unusual_samples != NULL)
    /* TRANSLATORS: a version, a format, and a kind of samples such as "12-bit samples". */
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("libvips %s cannot read %s files with %s"),
                       vips_version_string (), reader->format->name, reader->probe.unusual_samples);

  g_autofree char *what = g_strdup_printf (
      _ ("this %s file is damaged, ends early or is of a kind that cannot be read"),
      reader->format->name);
  return batch_libvips_fail (error, what);
}

/* The changes are to a private mapping, never to the file. */
static gboolean
apply_patches (BatchReader *reader, int fd, GError **error)
{
  const GArray *patches = reader->probe.patches;
  g_autoptr (GMappedFile) copy = g_mapped_file_new_from_fd (fd, TRUE, error);

  if (copy == NULL)
    return FALSE;
  if (g_mapped_file_get_length (copy) != g_bytes_get_size (reader->file))
    return batch_fail_cut (error);

  for (guint i = 0; i < patches->len; i++)
    {
      const BatchPatch *patch = &g_array_index (patches, BatchPatch, i);
      memcpy (g_mapped_file_get_contents (copy) + patch->offset, patch->bytes, patch->size);
    }
  g_bytes_unref (reader->file);
  reader->file = g_mapped_file_get_bytes (copy);
  return TRUE;
}

static gboolean
load (BatchReader *reader, int fd, GError **error)
{
  if (!batch_libvips_need (reader->format->loader, error)
      || (reader->probe.patches != NULL && !apply_patches (reader, fd, error))
      || !batch_magick_prepare (reader->format, &reader->file, &reader->probe.white, error))
    return FALSE;

  if (reader->format->id == BATCH_TEXT_GRID)
    reader->loaded = batch_grid_load (reader->file, error);
  else if ((reader->loaded = call_loader (reader, fd, 0)) == NULL)
    refuse_header (reader, error);
  if (reader->loaded == NULL)
    return FALSE;

  reader->width = reader->loaded->Xsize;
  reader->height = reader->loaded->Ysize;
  reader->frames =
      reader->probe.pages > 0 ? reader->probe.pages : vips_image_get_n_pages (reader->loaded);
  if (reader->frames == 1)
    return TRUE;

  VipsImage *all = call_loader (reader, fd, reader->frames);
  if (all != NULL)
    {
      g_object_unref (reader->loaded);
      reader->loaded = all;
      return TRUE;
    }
  if (reader->format->id != BATCH_AVIF && reader->format->id != BATCH_HEIC)
    {
      g_autofree char *what = g_strdup_printf (
          _ ("its %d pages differ in size or kind, or are damaged"), reader->frames);
      return batch_libvips_fail (error, what);
    }

  /* Pictures of other sizes are the main one's tiles or previews. */
  vips_error_clear ();
  reader->frames = 1;
  reader->notes |= BATCH_NOTED (BATCH_NOTE_EXTRA_IMAGES);
  return TRUE;
}

static gboolean
check_limits (const BatchReader *reader, GError **error)
{
  const VipsImage *image = reader->loaded;

  if (MAX (reader->width, reader->height) <= BATCH_MAX_SIDE
      && (gint64) image->Xsize * image->Ysize <= BATCH_MAX_PIXELS)
    return TRUE;
  return batch_fail (error, BATCH_ERROR_FAILED,
                     _ ("%d x %d pixels is past the limit of %d gigapixels and %d pixels a side"),
                     image->Xsize, image->Ysize, BATCH_MAX_GIGAPIXELS, BATCH_MAX_SIDE);
}

static int
count_colors (const BatchReader *reader, const VipsImage *image)
{
  if (image->Type == VIPS_INTERPRETATION_CMYK)
    return 4;
  return image->Bands >= 3 && !reader->probe.is_gray ? 3 : 1;
}

/* Viewers ignore a profile that is broken or is for other channels, such as an RGB one that an
 * editor left on a gray picture. */
static void
drop_unfit_profile (const BatchReader *reader, BatchChain *chain)
{
  g_autoptr (GBytes) profile = batch_image_get_block (chain->image, VIPS_META_ICC_NAME);

  if (profile == NULL
      || batch_profile_count_channels (profile) == count_colors (reader, chain->image))
    return;
  BATCH_APPLY (chain, vips_copy);
  vips_image_remove (chain->image, VIPS_META_ICC_NAME);
}

static void
convert_to_rgb (BatchReader *reader, BatchChain *chain)
{
  VipsInterpretation space = chain->image->Type;

  if (space == VIPS_INTERPRETATION_CMYK)
    {
      gboolean has_profile = batch_image_has_profile (chain->image);
      reader->notes |= BATCH_NOTED (has_profile ? BATCH_NOTE_CMYK : BATCH_NOTE_CMYK_ASSUMED);
      BATCH_APPLY (chain, vips_icc_transform, "srgb", "embedded", TRUE, "input_profile", "cmyk",
                   "intent", VIPS_INTENT_RELATIVE, "black_point_compensation", TRUE, "depth",
                   chain->image->BandFmt == VIPS_FORMAT_UCHAR ? 8 : 16);
    }
  else if (space == VIPS_INTERPRETATION_XYZ)
    {
      /* A LogLuv TIFF has white at 1, and libvips at 100. */
      BATCH_APPLY (chain, vips_linear1, 100, 0);
      BATCH_APPLY (chain, vips_colourspace, VIPS_INTERPRETATION_scRGB);
    }
  else if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABQ
           || space == VIPS_INTERPRETATION_LABS)
    {
      reader->notes |= BATCH_NOTED (BATCH_NOTE_SRGB);
      BATCH_APPLY (chain, vips_colourspace,
                   space == VIPS_INTERPRETATION_LABQ ? VIPS_INTERPRETATION_sRGB
                                                     : VIPS_INTERPRETATION_RGB16);
    }
}

static void
drop_extra_channels (BatchReader *reader, BatchChain *chain)
{
  int most = count_colors (reader, chain->image) + !reader->probe.lacks_alpha;

  if (chain->image->Bands <= most)
    return;
  reader->notes |= BATCH_NOTED (BATCH_NOTE_CHANNELS);
  BATCH_APPLY (chain, vips_extract_band, 0, "n", most);
}

static void
divide_by_alpha (BatchChain *chain)
{
  VipsBandFormat stored = chain->image->BandFmt;
  /* Some versions of libvips take any alpha under 0.01 for none. */
  double gain = stored == VIPS_FORMAT_FLOAT ? 65536 : 1;

  batch_chain_scale (chain, gain, VIPS_FORMAT_DOUBLE);
  BATCH_APPLY (chain, vips_unpremultiply, "max_alpha", gain * batch_full_range (stored));
  batch_chain_scale (chain, 1 / gain, stored);
}

/* The sample that means white. libvips leaves a PNM's numbers as they are, and shifts those of a
 * deep HEIF without filling the low bits. */
static double
find_white (VipsImage *image)
{
  int heif_bits = batch_image_get_int (image, BATCH_META_HEIF_BITS, 8);
  int pnm_white = batch_image_get_int (image, "ppm-max-value", 0);

  if (heif_bits > 8)
    return 65536 - (65536 >> heif_bits);
  return pnm_white > 0 ? pnm_white : batch_full_range (image->BandFmt);
}

static void
convert_samples (BatchReader *reader, BatchChain *chain)
{
  VipsBandFormat stored = chain->image->BandFmt;
  VipsBandFormat wanted =
      stored == VIPS_FORMAT_UCHAR || stored == VIPS_FORMAT_USHORT ? stored : VIPS_FORMAT_FLOAT;
  double factor = batch_full_range (wanted) / find_white (chain->image);

  if (wanted != stored || factor != 1)
    batch_chain_scale (chain, factor, wanted);
  if (wanted != stored && vips_format_sizeof (stored) >= 4)
    reader->notes |= BATCH_NOTED (BATCH_NOTE_PRECISION);

  reader->stored = stored;
  reader->sample = wanted == VIPS_FORMAT_UCHAR    ? LINSEED_SAMPLE_U8
                   : wanted == VIPS_FORMAT_USHORT ? LINSEED_SAMPLE_U16
                                                  : LINSEED_SAMPLE_FLOAT;
}

static LinseedLight
find_light (const BatchReader *reader)
{
  g_autoptr (GBytes) profile = batch_image_get_block (reader->image, VIPS_META_ICC_NAME);
  gboolean is_linear = profile != NULL ? batch_profile_is_linear (profile)
                                       : vips_band_format_isfloat (reader->stored);

  return is_linear ? LINSEED_LIGHT_LINEAR : LINSEED_LIGHT_ENCODED;
}

static void
attach (VipsImage *image, const char *name, GBytes *block)
{
  if (block != NULL)
    batch_image_set_block (image, name, g_bytes_get_data (block, NULL), g_bytes_get_size (block));
}

static gboolean
prepare_pixels (BatchReader *reader, int fd, GError **error)
{
  g_auto (BatchChain) chain = batch_chain_start (reader->loaded);

  if (reader->format->id == BATCH_JPEG)
    {
      reader->jpeg = batch_jpeg_open (fd, error);
      if (reader->jpeg == NULL)
        return FALSE;
      chain.next = batch_jpeg_decode (reader->jpeg, reader->loaded);
      batch_chain_advance (&chain, chain.next == NULL);
    }
  if (reader->probe.white > 0)
    batch_chain_scale (&chain, batch_full_range (chain.image->BandFmt) / reader->probe.white,
                       chain.image->BandFmt);
  drop_unfit_profile (reader, &chain);
  drop_extra_channels (reader, &chain);
  if (reader->probe.premultiplied)
    divide_by_alpha (&chain);
  convert_to_rgb (reader, &chain);
  convert_samples (reader, &chain);
  batch_chain_label (&chain);
  if (!batch_chain_check (&chain, error))
    return FALSE;

  reader->image = g_steal_pointer (&chain.image);
  attach (reader->image, VIPS_META_ICC_NAME, reader->probe.profile);
  attach (reader->image, VIPS_META_EXIF_NAME, reader->probe.exif);
  attach (reader->image, VIPS_META_IPTC_NAME, reader->probe.iptc);
  attach (reader->image, VIPS_META_XMP_NAME, reader->probe.xmp);
  reader->orientation = vips_image_get_orientation (reader->image);
  reader->light = find_light (reader);
  return TRUE;
}

BatchReader *
batch_reader_open (int fd, const char *name, GError **error)
{
  g_autoptr (BatchReader) reader = g_new0 (BatchReader, 1);

  reader->format = batch_format_identify (fd, name, error);
  reader->file = reader->format != NULL ? batch_input_map (fd, error) : NULL;
  if (reader->file == NULL || !batch_probe (&reader->probe, reader->format, reader->file, error))
    return NULL;

  reader->notes = reader->probe.notes;
  if (!load (reader, fd, error) || !check_limits (reader, error)
      || !prepare_pixels (reader, fd, error))
    return NULL;
  return g_steal_pointer (&reader);
}

gboolean
batch_reader_fail (const BatchReader *reader, GError **error)
{
  const GError *known = reader->jpeg != NULL ? batch_jpeg_get_error (reader->jpeg) : NULL;

  if (known == NULL)
    return batch_libvips_fail (error, _ ("the file is damaged or ends early"));
  g_propagate_error (error, g_error_copy (known));
  return FALSE;
}

gboolean
batch_reader_copy (const BatchReader *reader, VipsImage *image, VipsRect rect, guint8 *pixels,
                   gsize stride, GError **error)
{
  /* libvips keeps as many rows as the largest request, so a band is read in small ones. */
  const int max_rows = 16;
  gsize row_size = rect.width * VIPS_IMAGE_SIZEOF_PEL (image);
  VipsRegion *region = vips_region_new (image);
  gboolean ok = TRUE;

  for (int y = rect.top; ok && y < VIPS_RECT_BOTTOM (&rect);)
    {
      int rows = MIN (max_rows - y % max_rows, VIPS_RECT_BOTTOM (&rect) - y);
      ok = vips_region_prepare (region, &(VipsRect){ rect.left, y, rect.width, rows }) == 0;
      for (; ok && rows > 0; rows--, y++)
        memcpy (pixels + (y - rect.top) * stride, VIPS_REGION_ADDR (region, rect.left, y),
                row_size);
    }
  g_object_unref (region);
  return ok || batch_reader_fail (reader, error);
}

gboolean
batch_reader_hold (BatchReader *reader, GError **error)
{
  BatchChain chain = { .image = reader->image };

  batch_chain_hold (&chain);
  reader->image = chain.image;
  return !chain.failed || batch_reader_fail (reader, error);
}

void
batch_reader_free (BatchReader *reader)
{
  g_clear_object (&reader->image);
  g_clear_object (&reader->loaded);
  g_clear_pointer (&reader->jpeg, batch_jpeg_free);
  g_bytes_unref (reader->file);
  batch_probe_clear (&reader->probe);
  g_free (reader);
}
