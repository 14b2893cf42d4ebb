/* Pictures that are not read, known well enough to be named. */
#include "formats/format.h"

#include "io/bytes.h"
#include "io/input.h"
#include "metadata/tiff-directory.h"

static const struct
{
  const char *name;
  guint offset;
  const char *magic;
} by_content[] = {
  { "JPEG 2000", 4, "jP  \r\n" },
  { "JPEG 2000", 0, "\xff\x4f\xff\x51" },
  { "JPEG XR", 0, "II\xbc" },
  { "Photoshop", 0, "8BPS" },
  { "XCF", 0, "gimp xcf " },
  { "OpenEXR", 0, "v/1\x01" },
  { "Radiance", 0, "#?RADIANCE" },
  { "Radiance", 0, "#?RGBE" },
  { "PFM", 0, "PF\n" },
  { "PFM", 0, "Pf\n" },
  { "QOI", 0, "qoif" },
  { "DDS", 0, "DDS |" },
  { "DPX", 0, "SDPX" },
  { "DPX", 0, "XPDS" },
  { "FITS", 0, "SIMPLE  =" },
  { "DICOM", 128, "DICM" },
  { "XPM", 0, "/* XPM */" },
  { "MNG", 0, "\x8aMNG" },
  { "Sun raster", 0, "\x59\xa6\x6a\x95" },
  { "Krita", 38, "application/x-krita" },
  { "OpenRaster", 38, "image/openraster" },
  { BATCH_CAMERA_RAW, 0, "FUJIFILMCCD-RAW" },
  { BATCH_CAMERA_RAW, 4, "ftypcrx " },
  { BATCH_CAMERA_RAW, 6, "HEAPCCDR" },
  { BATCH_CAMERA_RAW, 0, "IIRO" },
  { BATCH_CAMERA_RAW, 0, "FOVb" },
};

/* These have no signature, or one that other files begin with too. */
static const struct
{
  const char *name;
  const char *extension;
} by_extension[] = {
  { "TGA", "tga" },
  { "PCX", "pcx" },
  { "ICO", "ico" },
  { "ICNS", "icns" },
  { "SGI", "sgi" },
  { "XBM", "xbm" },
  { "SVG", "svg" },
  { "PICT", "pict" },
  { BATCH_CAMERA_RAW, "rw2" },
  { BATCH_CAMERA_RAW, "orf" },
  { BATCH_CAMERA_RAW, "mrw" },
};

const char *
batch_format_name_unread (int fd, const char *name)
{
  g_autoptr (GBytes) file = batch_input_map (fd, NULL);
  BatchBytes bytes = batch_bytes_of (file);
  const char *extension = name != NULL ? batch_path_get_extension (name) : NULL;
  BatchTiff tiff;

  if (batch_tiff_open (&tiff, bytes) && batch_tiff_is_camera_raw (&tiff))
    return _ (BATCH_CAMERA_RAW);
  for (gsize i = 0; i < G_N_ELEMENTS (by_content); i++)
    if (batch_bytes_have (&bytes, by_content[i].offset, by_content[i].magic))
      return _ (by_content[i].name);
  for (gsize i = 0; extension != NULL && i < G_N_ELEMENTS (by_extension); i++)
    if (g_ascii_strcasecmp (extension, by_extension[i].extension) == 0)
      return _ (by_extension[i].name);
  return NULL;
}
