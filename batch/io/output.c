#include "io/output.h"

#include "io/bytes.h"
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/posix_acl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>

/* A temporary name is ".linseed-DIGEST-RANDOM.part", with a digest of the final name, since that
 * may already be as long as a name can be. */
#define PREFIX ".linseed-"
#define SUFFIX ".part"
#define RANDOM_PART "-XXXXXX" SUFFIX
#define ACCESS_LIST "system.posix_acl_access"

struct BatchOutput
{
  char *path;
  char *temporary; /* NULL for a stream, and once committed */
  int fd;
  gboolean replace;
  mode_t mode; /* the permissions that it will get */
};

static char *
get_temporary_stem (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, name, -1);

  return g_strdup_printf ("%s/" PREFIX "%.16s", folder, digest);
}

gboolean
batch_output_is_temporary (const char *name)
{
  return g_str_has_prefix (name, PREFIX) && g_str_has_suffix (name, SUFFIX);
}

gboolean
batch_fail_to_write (const char *path, int number, GError **error)
{
  return batch_fail (error, BATCH_ERROR_FAILED, _ ("cannot write %s: %s"),
                     g_str_equal (path, "-") ? _ ("standard output") : path, g_strerror (number));
}

gboolean
batch_output_fail (const BatchOutput *output, int number, GError **error)
{
  return batch_fail_to_write (output->path, number, error);
}

gboolean
batch_output_check (const char *path, gboolean replace, GError **error)
{
  struct stat status;

  if (g_str_equal (path, "-") || lstat (path, &status) != 0)
    return TRUE;
  if (!S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return batch_fail (error, BATCH_ERROR_FAILED, _ ("%s exists and is not a plain file"), path);
  return replace
         || batch_fail (error, BATCH_ERROR_FAILED,
                        _ ("%s exists; --overwrite replaces it, --skip-existing leaves it"), path);
}

/* The entries of a file's access list that its mode does not show, in the kernel's order. */
static GByteArray *
read_access_list (int fd, gboolean *denies_reading)
{
  enum
  {
    HEADER = 4,
    ENTRY = 8, /* a kind and permissions in two bytes each, and a user or a group */
  };
  g_autofree guint8 *data = g_malloc (XATTR_SIZE_MAX);
  gssize size = fgetxattr (fd, ACCESS_LIST, data, XATTR_SIZE_MAX);
  const BatchBytes list = { data, (gsize) MAX (size, 0), TRUE };
  GByteArray *entries = g_byte_array_new ();

  for (gsize at = HEADER; batch_bytes_cover (&list, at, ENTRY); at += ENTRY)
    if (batch_bytes_get (&list, at, 2) & (ACL_USER | ACL_GROUP_OBJ | ACL_GROUP))
      {
        g_byte_array_append (entries, data + at, ENTRY);
        if (denies_reading != NULL && !(batch_bytes_get (&list, at + 2, 2) & ACL_READ))
          *denies_reading = TRUE;
      }
  return entries;
}

/* In place of the list that the folder gave it. */
static void
copy_access_list (int from, int to)
{
  g_autofree guint8 *list = g_malloc (XATTR_SIZE_MAX);
  gssize size = fgetxattr (from, ACCESS_LIST, list, XATTR_SIZE_MAX);

  if (size <= 0 || fsetxattr (to, ACCESS_LIST, list, (gsize) size, 0) != 0)
    fremovexattr (to, ACCESS_LIST);
}

void
batch_output_restrict (BatchOutput *output, int model)
{
  struct stat own, other;

  if (output->temporary == NULL || fstat (model, &other) != 0 || !S_ISREG (other.st_mode)
      || fstat (output->fd, &own) != 0)
    return;

  gboolean group_reads = (other.st_mode & S_IRGRP) != 0, all_read = (other.st_mode & S_IROTH) != 0;
  gboolean denies = FALSE;
  g_autoptr (GByteArray) own_list = read_access_list (output->fd, NULL);
  g_autoptr (GByteArray) list = read_access_list (model, &denies);

  /* Under an access list, the group's bits are the limit for all whom it names. */
  if (own.st_gid != other.st_gid || own_list->len != list->len
      || (list->len > 0 && memcmp (own_list->data, list->data, list->len) != 0))
    group_reads = all_read = group_reads && all_read && !denies;
  output->mode &= S_IRWXU | (group_reads ? S_IRWXG : 0) | (all_read ? S_IRWXO : 0);
  /* Until it is sealed it must be writable, to take attributes. */
  fchmod (output->fd, output->mode | S_IWUSR);
}

static gboolean
open_temporary (BatchOutput *output, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (output->path);
  g_autofree char *stem = get_temporary_stem (output->path);
  g_autofree char *temporary = g_strconcat (stem, RANDOM_PART, NULL);
  struct stat status;
  gboolean replaces =
      output->replace && stat (output->path, &status) == 0 && S_ISREG (status.st_mode);

  if (g_mkdir_with_parents (folder, 0777) == 0)
    output->fd = g_mkstemp_full (temporary, O_RDWR | O_CLOEXEC, replaces ? 0600 : 0666);
  if (output->fd < 0)
    return batch_output_fail (output, errno, error);

  output->temporary = g_steal_pointer (&temporary);
  output->mode = replaces || fstat (output->fd, &status) == 0 ? status.st_mode & 0777 : 0600;
  if (replaces)
    {
      g_auto (BatchFd) old = open (output->path, O_RDONLY | O_CLOEXEC);
      /* Only root may give a file away, and not every file system has owners. */
      G_GNUC_UNUSED gboolean owned = fchown (output->fd, status.st_uid, status.st_gid) == 0
                                     || fchown (output->fd, (uid_t) -1, status.st_gid) == 0;

      output->mode &= old >= 0 ? 0777 : S_IRWXU;
      copy_access_list (old, output->fd);
      batch_output_restrict (output, old);
    }
  return TRUE;
}

BatchOutput *
batch_output_open (const char *path, gboolean replace, GError **error)
{
  g_autoptr (BatchOutput) output = g_new (BatchOutput, 1);
  *output = (BatchOutput){ .path = g_strdup (path), .fd = -1, .replace = replace };

  if (g_str_equal (path, "-"))
    output->fd = batch_open_nameless_file (error);
  else if (batch_output_check (path, replace, error))
    open_temporary (output, error);
  return output->fd >= 0 ? g_steal_pointer (&output) : NULL;
}

BatchOutput *
batch_output_open_stream (const char *path, GError **error)
{
  g_autoptr (BatchOutput) output = g_new (BatchOutput, 1);

  *output = (BatchOutput){ .path = g_strdup (path), .fd = batch_open_nameless_file (error) };
  return output->fd >= 0 ? g_steal_pointer (&output) : NULL;
}

BatchOutput *
batch_output_open_in_memory (GError **error)
{
  g_autoptr (BatchOutput) output = g_new (BatchOutput, 1);

  *output = (BatchOutput){ .path = g_strdup ("-"), .fd = memfd_create ("linseed", MFD_CLOEXEC) };
  return output->fd >= 0 || batch_output_fail (output, errno, error) ? g_steal_pointer (&output)
                                                                     : NULL;
}

int
batch_output_get_fd (const BatchOutput *output)
{
  return output->fd;
}

char *
batch_output_seal (BatchOutput *output, GError **error)
{
  /* Not every file system has modes. */
  if (!(output->mode & S_IWUSR))
    fchmod (output->fd, output->mode);
  /* Without the sync, a power cut could leave an empty file under the final name. */
  if (fsync (output->fd) == 0 && close (g_steal_fd (&output->fd)) == 0)
    return g_steal_pointer (&output->temporary);
  batch_output_fail (output, errno, error);
  return NULL;
}

gboolean
batch_output_publish (const char *part, const char *path, gboolean replace, GError **error)
{
  if (!replace && renameat2 (AT_FDCWD, part, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
    return TRUE;

  /* Either the name is taken, or the file system (NFS) cannot refuse to replace by itself. */
  if (batch_output_check (path, replace, error)
      && (rename (part, path) == 0 || batch_fail_to_write (path, errno, error)))
    return TRUE;
  unlink (part);
  return FALSE;
}

static gboolean
copy_to_stream (const BatchOutput *output, GError **error)
{
  /* Opened anew, a log would lose what has been said in it. */
  g_auto (BatchFd) stream = g_str_equal (output->path, "-") ? dup (STDOUT_FILENO)
                            : batch_path_is_open_as (output->path, STDERR_FILENO)
                                ? dup (STDERR_FILENO)
                                : open (output->path, O_WRONLY | O_TRUNC | O_CLOEXEC);

  return (stream >= 0 && lseek (output->fd, 0, SEEK_SET) == 0
          && batch_copy_all (output->fd, stream))
         || batch_output_fail (output, errno, error);
}

gboolean
batch_output_commit (BatchOutput *output, GError **error)
{
  if (output->temporary == NULL)
    return copy_to_stream (output, error);

  g_autofree char *part = batch_output_seal (output, error);
  return part != NULL && batch_output_publish (part, output->path, output->replace, error);
}

void
batch_output_free (BatchOutput *output)
{
  if (output->fd >= 0)
    close (output->fd);
  if (output->temporary != NULL)
    unlink (output->temporary);
  g_free (output->temporary);
  g_free (output->path);
  g_free (output);
}

static void
sweep_folder (const char *folder, GHashTable *stems)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      if (!batch_output_is_temporary (name))
        continue;
      g_autofree char *path = g_strconcat (folder, "/", name, NULL);
      g_autofree char *stem = g_strndup (path, strlen (path) - strlen (RANDOM_PART));
      if (g_hash_table_contains (stems, stem))
        unlink (path);
    }
}

void
batch_output_sweep (const GPtrArray *paths)
{
  g_autoptr (GHashTable) stems = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iter;
  void *folder;

  for (guint i = 0; i < paths->len; i++)
    {
      g_hash_table_add (stems, get_temporary_stem (paths->pdata[i]));
      g_hash_table_add (folders, g_path_get_dirname (paths->pdata[i]));
    }
  g_hash_table_iter_init (&iter, folders);
  while (g_hash_table_iter_next (&iter, &folder, NULL))
    sweep_folder (folder, stems);
}
