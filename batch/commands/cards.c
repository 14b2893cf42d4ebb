#include "commands/cards.h"

#include <glob.h>
#include <unistd.h>

#define DISPLAY_CLASS 0x03
#define NVIDIA 0x10de

typedef struct
{
  guint64 number;
  const char *name;
  const char *packages; /* Debian's, for computing on the card */
} Maker;

static const Maker makers[] = {
  { NVIDIA, "NVIDIA", "nvidia-driver libcuda1" },
  { 0x1002, "AMD", "mesa-opencl-icd" },
  { 0x8086, "Intel", "intel-opencl-icd" },
};

static guint64
read_number (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? g_ascii_strtoull (text, NULL, 16) : 0;
}

static GStrv
list (const char *folder, const char *pattern)
{
  g_autofree char *whole = g_build_filename (folder, pattern, NULL);
  glob_t found;

  if (glob (whole, 0, NULL, &found) != 0)
    return g_new0 (char *, 1);
  GStrv paths = g_strdupv (found.gl_pathv);
  globfree (&found);
  return paths;
}

static char *
find_driver (const char *folder)
{
  g_autofree char *link = g_build_filename (folder, "driver", NULL);
  g_autofree char *target = g_file_read_link (link, NULL);

  return target != NULL ? g_path_get_basename (target) : NULL;
}

static char *
find_closed_node (const char *root, const char *folder)
{
  g_auto (GStrv) nodes = list (folder, "drm/renderD*");
  if (nodes[0] == NULL)
    return NULL;

  g_autofree char *name = g_path_get_basename (nodes[0]);
  g_autofree char *path = g_build_filename (root, "dev/dri", name, NULL);
  return access (path, R_OK | W_OK) != 0 ? g_steal_pointer (&path) : NULL;
}

static char *
advise (const char *root, const char *folder, const Maker *maker, const char *driver)
{
  if (maker->number == NVIDIA && g_strcmp0 (driver, "nvidia") == 0)
    return g_strdup (_ ("if it is listed above, the reason is there. Otherwise see that libcuda1 "
                        "is installed, that nvidia-smi works and that CUDA_VISIBLE_DEVICES does "
                        "not hide it; after a driver update, restart the computer"));
  if (maker->number == NVIDIA)
    /* TRANSLATORS: %s is a list of package names. */
    return g_strdup_printf (_ ("install NVIDIA's own driver (on Debian: %s), and restart the "
                               "computer"),
                            maker->packages);
  if (driver == NULL)
    return g_strdup (_ ("the kernel has no driver for it; it may need firmware or a newer kernel"));

  g_autofree char *node = find_closed_node (root, folder);
  if (node != NULL)
    /* TRANSLATORS: %s is a device file. "render" is a group's name. */
    return g_strdup_printf (_ ("%s cannot be opened; join the group \"render\" and log in again, "
                               "or pass that file into the container"),
                            node);
  /* TRANSLATORS: %s is a package's name. */
  return g_strdup_printf (_ ("install an OpenCL driver for it (on Debian: %s)"), maker->packages);
}

static void
clear_card (gpointer data)
{
  BatchCard *card = data;

  g_free (card->address);
  g_free (card->driver);
  g_free (card->advice);
}

GArray *
batch_cards_find (const char *root)
{
  GArray *cards = g_array_new (FALSE, FALSE, sizeof (BatchCard));
  g_auto (GStrv) folders = list (root, "sys/bus/pci/devices/*");

  g_array_set_clear_func (cards, clear_card);
  for (char **folder = folders; *folder != NULL; folder++)
    {
      if (read_number (*folder, "class") >> 16 != DISPLAY_CLASS)
        continue;
      for (const Maker *maker = makers; maker < makers + G_N_ELEMENTS (makers); maker++)
        if (maker->number == read_number (*folder, "vendor"))
          {
            BatchCard card = { g_path_get_basename (*folder), maker->name, find_driver (*folder) };
            card.advice = advise (root, *folder, maker, card.driver);
            g_array_append_val (cards, card);
          }
    }
  return cards;
}
