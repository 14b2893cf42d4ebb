/* Under a quota a process sees every processor. A thread for each would use up a period's time in
 * its first moments, and all would then stand still until the next. */
#include "devices/cpu/quota.h"

#include <math.h>

/* A file that cannot be read is an empty one. */
static char **
read_split (const char *folder, const char *name, const char *separator)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  return g_strsplit (g_file_get_contents (path, &text, NULL, NULL) ? text : "", separator, 0);
}

static double
read_number (const char *folder, const char *name, guint index)
{
  g_auto (GStrv) words = read_split (folder, name, " ");

  return index < g_strv_length (words) ? g_ascii_strtod (words[index], NULL) : 0;
}

/* No limit is written as "max" in version 2, and as -1 in version 1. */
static double
quota_in (const char *folder, gboolean unified)
{
  double time = read_number (folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
  double period = time <= 0 ? 0
                  : unified ? read_number (folder, "cpu.max", 1)
                            : read_number (folder, "cpu.cfs_period_us", 0);

  return period > 0 ? time / period : INFINITY;
}

static gboolean
lists_cpu (const char *controllers)
{
  g_auto (GStrv) names = g_strsplit (controllers, ",", 0);

  return g_strv_contains ((const char *const *) names, "cpu");
}

/* Lines are NUMBER:CONTROLLERS:PATH, and that of version 2 names no controller. */
static char *
find_group (const char *root, gboolean unified)
{
  g_auto (GStrv) lines = read_split (root, "proc/self/cgroup", "\n");

  for (char **line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) fields = g_strsplit (*line, ":", 3);

      if (g_strv_length (fields) == 3 && (unified ? *fields[1] == '\0' : lists_cpu (fields[1])))
        return g_strdup (fields[2]);
    }
  return NULL;
}

/* Each group on the way down from the mount point to the process's own may set a quota. A container
 * often has its own group, top, mounted there. */
static double
quota_under (const char *root, const char *mount_point, const char *top, gboolean unified)
{
  g_autofree char *group = find_group (root, unified);
  if (group == NULL || !g_str_has_prefix (group, top))
    return INFINITY;

  g_auto (GStrv) names = g_strsplit (group + strlen (top), "/", 0);
  g_autoptr (GString) folder = g_string_new (root);
  double least = quota_in (g_string_append (folder, mount_point)->str, unified);

  for (char **name = names; *name != NULL; name++)
    {
      g_string_append_printf (folder, "/%s", *name);
      least = fmin (least, quota_in (folder->str, unified));
    }
  return least;
}

guint
ls_processor_quota (const char *root)
{
  g_auto (GStrv) mounts = read_split (root, "proc/self/mountinfo", "\n");
  double least = G_MAXUINT;

  /* Lines are ID PARENT DEVICE TOP MOUNT-POINT OPTIONS [TAG...] - TYPE SOURCE OPTIONS. */
  for (char **mount = mounts; *mount != NULL; mount++)
    {
      g_auto (GStrv) fields = g_strsplit (*mount, " ", 0);
      guint count = g_strv_length (fields);
      if (count < 10)
        continue;

      gboolean unified = g_str_equal (fields[count - 3], "cgroup2");
      if (unified || (g_str_equal (fields[count - 3], "cgroup") && lists_cpu (fields[count - 1])))
        {
          g_autofree char *top = g_strcompress (fields[3]);
          g_autofree char *mount_point = g_strcompress (fields[4]);

          least = fmin (least, quota_under (root, mount_point, top, unified));
        }
    }
  return (guint) ceil (least);
}
