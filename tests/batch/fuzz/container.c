/* The command's own reading of containers and metadata stays within the bytes that it is given. */
#include "fuzz.h"

#include "formats/magick.h"
#include "formats/probe.h"
#include "metadata/metadata.h"

static void
clean_as_metadata (const guint8 *data, gsize size)
{
  static gboolean started;
  BatchNotes notes = 0;

  started = started || batch_libvips_start (NULL);
  VipsImage *image = vips_image_new ();
  batch_image_set_block (image, VIPS_META_XMP_NAME, data, size);
  batch_image_set_block (image, VIPS_META_IPTC_NAME, data, size);
  batch_metadata_clean (image, batch_format_for_extension (size % 2 ? "jpg" : "tif"), &notes);
  g_object_unref (image);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  int fd = make_file (data, size);
  const BatchFormat *format = batch_format_sniff (fd, NULL);
  g_autoptr (GBytes) file = g_bytes_new_static (data, size);
  BatchProbe probe;

  close (fd);
  if (format == NULL)
    clean_as_metadata (data, size);
  /* HEIF is libheif's to read. */
  else if (format->id != BATCH_AVIF && format->id != BATCH_HEIC)
    {
      batch_probe (&probe, format, file, NULL);
      batch_magick_prepare (format, &file, &probe.white, NULL);
      batch_probe_clear (&probe);
    }
  return 0;
}
