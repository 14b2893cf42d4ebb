#include "chain.h"

#include <dlfcn.h>
#include <gmodule.h>

enum
{
  STRIP_ROWS = 16,
  /* Larger images are held in a temporary file. */
  MOST_HELD_BYTES = 256 << 20,
};

static void
ignore_message (const char *domain, GLogLevelFlags level, const char *message, void *data)
{
}

gboolean
batch_libvips_start (GError **error)
{
  /* Its warnings name no file. What matters among them is a failure or a note of ours. */
  g_log_set_handler ("VIPS", G_LOG_LEVEL_WARNING, ignore_message, NULL);
  /* It would load every module under its home, those for PDF and JPEG XL too, which takes a third
   * of the time for a small photo. */
  g_setenv ("VIPSHOME", "/dev/null", FALSE);
  if (VIPS_INIT ("linseed") != 0)
    return batch_libvips_fail (error, _ ("libvips cannot start"));

  /* One worker asks for rows in order; the parallel work is the engine's, and across files. */
  vips_concurrency_set (1);
  vips_cache_set_max (0);
  return TRUE;
}

void
batch_libvips_need (const char *loader)
{
  G_LOCK_DEFINE_STATIC (modules);
  Dl_info library;

  G_LOCK (modules);
  if (vips_type_find ("VipsOperation", loader) == 0 && dladdr (vips_version_string (), &library))
    {
      /* The modules lie beside the library, and each is named as its operations begin. */
      g_autofree char *real = realpath (library.dli_fname, NULL);
      g_autofree char *folder = g_path_get_dirname (real != NULL ? real : library.dli_fname);
      int length = (int) (strstr (loader, "load") - loader);
      g_autofree char *path = g_strdup_printf ("%s/vips-modules-%d.%d/vips-%.*s.so", folder,
                                               vips_version (0), vips_version (1), length, loader);

      g_module_open (path, G_MODULE_BIND_LAZY);
    }
  G_UNLOCK (modules);
}

gboolean
batch_libvips_fail (GError **error, const char *what)
{
  g_autofree char *words = vips_error_buffer_copy ();
  words[strcspn (words, "\n")] = '\0';
  const char *after_domain = strstr (words, ": ");

  if (*words == '\0')
    return batch_fail (error, BATCH_ERROR_LIBVIPS, "%s", what);
  return batch_fail (error, BATCH_ERROR_LIBVIPS, "%s (%s)", what,
                     after_domain != NULL ? after_domain + 2 : words);
}

BatchChain
batch_chain_start (VipsImage *image)
{
  return (BatchChain){ .image = g_object_ref (image) };
}

void
batch_chain_clear (BatchChain *chain)
{
  g_clear_object (&chain->image);
}

void
batch_chain_advance (BatchChain *chain, gboolean failed)
{
  chain->failed = failed;
  if (!failed)
    g_set_object (&chain->image, chain->next);
  g_clear_object (&chain->next);
}

double
batch_full_range (VipsBandFormat format)
{
  /* Signed samples keep their numbers, as they do in other programs. */
  return vips_band_format_isint (format) ? (double) ((1ULL << 8 * vips_format_sizeof (format)) - 1)
                                         : 1;
}

void
batch_chain_scale (BatchChain *chain, double factor, VipsBandFormat format)
{
  /* Float would misround 16-bit samples that lie near a half. */
  BATCH_STEP (chain, vips_cast, VIPS_FORMAT_DOUBLE);
  BATCH_STEP (chain, vips_linear1, factor, 0);
  if (vips_band_format_isint (format))
    BATCH_STEP (chain, vips_rint);
  BATCH_STEP (chain, vips_cast, format);
}

void
batch_chain_label (BatchChain *chain)
{
  static const VipsInterpretation labels[][2] = {
    { VIPS_INTERPRETATION_B_W, VIPS_INTERPRETATION_sRGB },
    { VIPS_INTERPRETATION_GREY16, VIPS_INTERPRETATION_RGB16 },
  };
  gboolean is_deep = chain->image->BandFmt == VIPS_FORMAT_USHORT;

  BATCH_STEP (chain, vips_copy, "interpretation", labels[is_deep][chain->image->Bands >= 3]);
}

void
batch_chain_hold (BatchChain *chain)
{
  if (chain->failed)
    return;
  chain->next = VIPS_IMAGE_SIZEOF_IMAGE (chain->image) > MOST_HELD_BYTES
                    ? vips_image_new_temp_file ("%s.v")
                    : vips_image_new_memory ();
  batch_chain_advance (chain,
                       chain->next == NULL || vips_image_write (chain->image, chain->next) != 0);
}

gboolean
batch_chain_check (const BatchChain *chain, GError **error)
{
  return !chain->failed || batch_libvips_fail (error, _ ("cannot convert the pixels"));
}

VipsImage *
batch_image_generate (VipsImage *like, int width, int height, VipsGenerateFn generate, void *data)
{
  g_auto (BatchChain) chain = { .image = vips_image_new () };

  chain.failed = vips_image_pipelinev (chain.image, VIPS_DEMAND_STYLE_THINSTRIP, like, NULL) != 0;
  chain.image->Xsize = width;
  chain.image->Ysize = height;
  /* Whole rows, even if the other image is tiled. */
  chain.image->dhint = VIPS_DEMAND_STYLE_THINSTRIP;
  chain.failed =
      chain.failed || vips_image_generate (chain.image, NULL, generate, NULL, data, NULL);
  BATCH_STEP (&chain, vips_sequential, "tile_height", STRIP_ROWS);
  return chain.failed ? NULL : g_steal_pointer (&chain.image);
}

GBytes *
batch_image_get_block (VipsImage *image, const char *name)
{
  const void *data;
  size_t size;

  if (vips_image_get_typeof (image, name) != VIPS_TYPE_BLOB
      || vips_image_get_blob (image, name, &data, &size) != 0 || size == 0)
    return NULL;
  return g_bytes_new (data, size);
}

void
batch_image_set_block (VipsImage *image, const char *name, const void *data, gsize size)
{
  if (size > 0)
    vips_image_set_blob_copy (image, name, data, size);
  else
    vips_image_remove (image, name);
}
