#include "formats/format.h"

#include "text-grid/grid.h"

#include <errno.h>
#include <unistd.h>

static const BatchFormat *const formats[] = {
  &batch_jpeg, &batch_png, &batch_tiff, &batch_webp, &batch_avif, &batch_heic,
  &batch_jxl,  &batch_gif, &batch_pnm,  &batch_ppm,  &batch_pgm,  &batch_pbm,
  &batch_pam,  &batch_bmp, &batch_txt,  &batch_csv,  &batch_tsv,
};

const char *
batch_path_get_extension (const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *name = slash != NULL ? slash + 1 : path;
  const char *dot = strrchr (name, '.');

  return dot != NULL && dot != name && dot[1] != '\0' ? dot + 1 : NULL;
}

const BatchFormat *
batch_format_at (guint index)
{
  return index < G_N_ELEMENTS (formats) ? formats[index] : NULL;
}

const BatchFormat *
batch_format_for_extension (const char *extension)
{
  for (gsize i = 0; extension != NULL && i < G_N_ELEMENTS (formats); i++)
    for (const char *const *known = formats[i]->extensions; *known != NULL; known++)
      if (g_ascii_strcasecmp (extension, *known) == 0)
        return formats[i];
  return NULL;
}

const BatchFormat *
batch_format_for_writing (const char *extension, GError **error)
{
  const BatchFormat *format = batch_format_for_extension (extension);
  if (format != NULL && format->bits > 0)
    return format;

  g_autoptr (GString) known = g_string_new (NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->bits > 0)
      g_string_append_printf (known, "%s%s", i > 0 ? ", " : "", formats[i]->extensions[0]);
  batch_fail (error, BATCH_ERROR_USAGE, _ ("cannot write '%s' files; the formats are %s"),
              extension, known->str);
  return NULL;
}

static const BatchFormat *
sniff (int fd, const char *name, GError **error)
{
  guint8 head[BATCH_HEAD_BYTES + 1] = { 0 };
  gssize length = pread (fd, head, BATCH_HEAD_BYTES, 0);
  const BatchFormat *format = NULL;

  for (gsize i = 0; format == NULL && i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->probe != NULL && formats[i]->probe (&(BatchBytes){ head, BATCH_HEAD_BYTES }))
      format = formats[i];

  const char *unread =
      /* Most raw files begin as a TIFF does. */
      format == NULL || format == &batch_tiff
          ? batch_format_name_unread (fd, format == NULL ? name : NULL)
          : NULL;
  if (length < 0)
    batch_fail_errno (error, errno, NULL);
  else if (length == 0)
    batch_fail (error, BATCH_ERROR_FAILED, _ ("the file is empty"));
  else if (g_strcmp0 (unread, _ (BATCH_CAMERA_RAW)) == 0)
    batch_fail (error, BATCH_ERROR_FAILED,
                _ ("this is a camera raw file; develop it to TIFF or JPEG first"));
  else if (unread != NULL)
    batch_fail (error, BATCH_ERROR_FAILED,
                /* TRANSLATORS: %s is a file format. */
                _ ("%s pictures cannot be read; convert it to PNG or TIFF first"), unread);
  else if (format == NULL)
    batch_fail (error, BATCH_ERROR_FAILED,
                _ ("not a JPEG, PNG, TIFF, WebP, AVIF, HEIC, JPEG XL, GIF, PNM or BMP image"));
  else
    return format;
  return NULL;
}

const BatchFormat *
batch_format_sniff (int fd, GError **error)
{
  return sniff (fd, NULL, error);
}

const BatchFormat *
batch_format_identify (int fd, const char *name, GError **error)
{
  const BatchFormat *named =
      batch_format_for_extension (name != NULL ? batch_path_get_extension (name) : NULL);
  g_autoptr (GError) failure = NULL;
  const BatchFormat *format = sniff (fd, name, &failure);

  if (format != NULL)
    return format;
  if (named != NULL ? batch_format_is_text_grid (named) : batch_grid_sniff (fd))
    return &batch_txt;
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}
