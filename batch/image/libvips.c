#include "image/libvips.h"

#include <dlfcn.h>
#include <errno.h>
#include <gmodule.h>

static void
ignore_message (const char *domain, GLogLevelFlags level, const char *message, void *data)
{
}

/* The folder of modules beside the library, or NULL if libvips is laid out otherwise. */
static char *
find_modules (void)
{
  Dl_info library;
  g_autofree char *real =
      dladdr (vips_version_string (), &library) ? realpath (library.dli_fname, NULL) : NULL;
  if (real == NULL)
    return NULL;

  g_autofree char *parent = g_path_get_dirname (real);
  g_autofree char *folder =
      g_strdup_printf ("%s/vips-modules-%d.%d", parent, vips_version (0), vips_version (1));
  return g_file_test (folder, G_FILE_TEST_IS_DIR) ? g_steal_pointer (&folder) : NULL;
}

gboolean
batch_libvips_start (GError **error)
{
  g_autofree char *modules = find_modules ();

  /* Its warnings name no file. What matters among them is a failure or a note of ours. */
  g_log_set_handler ("VIPS", G_LOG_LEVEL_WARNING, ignore_message, NULL);
  /* It would load every module under its home, those for PDF and JPEG XL too, which takes a third
   * of the time for a small photo. It is left to do so only if we could not find them later. */
  if (modules != NULL)
    g_setenv ("VIPSHOME", "/dev/null", FALSE);
  if (VIPS_INIT ("linseed") != 0)
    return batch_libvips_fail (error, _ ("libvips cannot start"));

  /* One worker asks for rows in order; the parallel work is the engine's, and across files. */
  vips_concurrency_set (1);
  vips_cache_set_max (0);
  return TRUE;
}

gboolean
batch_libvips_need (const char *loader, GError **error)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (loader == NULL || vips_type_find ("VipsOperation", loader) != 0)
    return TRUE;

  /* Each module is named as its operations begin. */
  int length = (int) (strstr (loader, "load") - loader);
  g_autofree char *name = g_strdup_printf ("vips-%.*s.so", length, loader);
  g_autofree char *modules = find_modules ();
  g_autofree char *path = g_build_filename (modules != NULL ? modules : "", name, NULL);

  return (modules != NULL && g_module_open (path, G_MODULE_BIND_LAZY) != NULL)
         || batch_fail (error, BATCH_ERROR_FAILED,
                        /* TRANSLATORS: a file's name, and the system's reason. */
                        _ ("this format needs libvips's module %s, which cannot be loaded: %s"),
                        name, modules != NULL ? g_module_error () : g_strerror (ENOENT));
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

int
batch_image_get_int (VipsImage *image, const char *name, int otherwise)
{
  int value;
  return vips_image_get_typeof (image, name) != 0 && vips_image_get_int (image, name, &value) == 0
             ? value
             : otherwise;
}

gboolean
batch_image_has_profile (VipsImage *image)
{
  return vips_image_get_typeof (image, VIPS_META_ICC_NAME) != 0;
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
