#include "io/file.h"

#include <errno.h>
#include <sys/stat.h>

gboolean
batch_write_all (int fd, const void *bytes, gsize count)
{
  for (gsize done = 0; done < count;)
    {
      gssize written = TEMP_FAILURE_RETRY (write (fd, (const char *) bytes + done, count - done));
      if (written < 0)
        return FALSE;
      done += (gsize) written;
    }
  return TRUE;
}

gboolean
batch_copy_all (int from, int to)
{
  char buffer[1 << 16];
  gssize count;

  while ((count = TEMP_FAILURE_RETRY (read (from, buffer, sizeof buffer))) > 0)
    if (!batch_write_all (to, buffer, (gsize) count))
      return FALSE;
  return count == 0;
}

BatchFd
batch_open_nameless_file (GError **error)
{
  g_autofree char *path = NULL;
  int fd = g_file_open_tmp ("linseed-XXXXXX", &path, error);

  if (fd >= 0)
    unlink (path);
  return fd;
}

gboolean
batch_path_is_open_as (const char *path, int fd)
{
  struct stat named, opened;

  return stat (path, &named) == 0 && fstat (fd, &opened) == 0 && named.st_dev == opened.st_dev
         && named.st_ino == opened.st_ino && (!S_ISCHR (opened.st_mode) || isatty (fd));
}

gboolean
batch_path_is_folder (const char *path)
{
  return !g_str_equal (path, "-") && g_file_test (path, G_FILE_TEST_IS_DIR);
}

gboolean
batch_path_is_taken (const char *path)
{
  struct stat status;

  return !g_str_equal (path, "-") && lstat (path, &status) == 0;
}
