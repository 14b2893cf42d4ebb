#include "io/input.h"

#include "io/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

BatchFd
batch_input_open (const char *path, GError **error)
{
  gboolean is_stdin = g_str_equal (path, "-");
  g_auto (BatchFd) fd = is_stdin ? dup (STDIN_FILENO) : open (path, O_RDONLY | O_CLOEXEC);
  struct stat status;

  if (fd < 0 || fstat (fd, &status) != 0)
    {
      batch_fail_errno (error, errno, NULL);
      return -1;
    }
  if (S_ISREG (status.st_mode) && !is_stdin)
    return g_steal_fd (&fd);

  g_auto (BatchFd) copy = batch_open_nameless_file (error);
  if (copy < 0 || !(batch_copy_all (fd, copy) || batch_fail_errno (error, errno, NULL)))
    return -1;
  return g_steal_fd (&copy);
}

GBytes *
batch_input_map (int fd, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (fd, FALSE, error);
  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}

char *
batch_input_decode (GBytes *file, gsize *length, GError **error)
{
  BatchBytes bytes = batch_bytes_of (file);
  char *text = linseed_text_decode (bytes.data, bytes.size, length);

  if (text == NULL)
    batch_fail (error, BATCH_ERROR_FAILED, _ ("the text is damaged; save it again as UTF-8"));
  return text;
}

/* Spaces and quotes around a name are an editor's or a file manager's, unless a file really has
 * them. */
static char *
trim_name (char *name)
{
  if (g_file_test (name, G_FILE_TEST_EXISTS))
    return name;

  gsize length = strlen (g_strstrip (name));

  if (length > 2 && name[0] == '"' && name[length - 1] == '"'
      && !g_file_test (name, G_FILE_TEST_EXISTS))
    {
      memmove (name, name + 1, length - 2);
      name[length - 2] = '\0';
    }
  return name;
}

GPtrArray *
batch_input_read_list (const char *path, GError **error)
{
  g_auto (BatchFd) fd = batch_input_open (path, error);
  g_autoptr (GBytes) file = fd >= 0 ? batch_input_map (fd, error) : NULL;
  gsize size;
  g_autofree char *text = file != NULL ? batch_input_decode (file, &size, error) : NULL;

  if (text == NULL)
    {
      g_prefix_error (error, "%s: ", path);
      return NULL;
    }

  /* In a list from "find -print0" a line end is part of a name. */
  const char *separators = strlen (text) < size ? "" : "\r\n";
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);

  for (gsize start = 0, length; start < size; start += length + 1)
    {
      const char *name = text + start;
      length = strcspn (name, separators);
      if (strspn (name, " \t") < length)
        g_ptr_array_add (names, trim_name (g_strndup (name, length)));
    }
  return names;
}
