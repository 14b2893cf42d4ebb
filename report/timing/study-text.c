/* Reads the values of the flags that the command and GIMP's scripts share. */
#include "config.h"

#include "report/timing/study.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define MAX_SIDE 1000000
#define MAX_GIGAPIXELS 4
#define MAX_RUNS 100000
#define MAX_BLOCK 1000000

#define SIZE_SWEEP "1000,3000,10000,30000,100000,300000,1000000,3000000,10000000,30000000,100000000"
#define BLOCK_SWEEP "16,32,64,128,256,512"

/* A count comes out with the height 0. */
static gboolean
read_item (const char *text, guint64 most, guint64 *width, guint64 *height)
{
  g_auto (GStrv) sides = g_strsplit_set (text, "xX", 2);

  *height = 0;
  if (g_strv_length (sides) != 2)
    return g_ascii_string_to_unsigned (text, 10, 1, most, width, NULL);
  return g_ascii_string_to_unsigned (sides[0], 10, 1, MAX_SIDE, width, NULL)
         && g_ascii_string_to_unsigned (sides[1], 10, 1, MAX_SIDE, height, NULL)
         && *width * *height <= most;
}

static char **
split (const char *text, const char *sweep)
{
  g_autoptr (GRegex) word = g_regex_new ("(^|,)\\s*\\Ksweep(?=\\s*(,|$))", G_REGEX_RAW, 0, NULL);
  g_autofree char *list = g_regex_replace_literal (word, text, -1, 0, sweep, 0, NULL);

  return g_strsplit (list, ",", -1);
}

static void
append_once (GArray *array, gconstpointer item)
{
  gsize size = g_array_get_element_size (array);

  for (guint i = 0; i < array->len; i++)
    if (memcmp (array->data + i * size, item, size) == 0)
      return;
  g_array_append_vals (array, item, 1);
}

gboolean
study_read_sizes (const char *text, GArray *sizes, GError **error)
{
  g_auto (GStrv) items = split (text, SIZE_SWEEP);

  for (char **item = items; *item != NULL; item++)
    {
      guint64 width, height;

      if (!read_item (g_strstrip (*item), MAX_GIGAPIXELS * G_GUINT64_CONSTANT (1000000000), &width,
                      &height))
        {
          g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                       _ ("--sizes takes sizes such as 640x480, counts of pixels up to %d "
                          "gigapixels, or sweep, not '%s'"),
                       MAX_GIGAPIXELS, *item);
          return FALSE;
        }
      if (height == 0)
        {
          guint64 count = width;

          width = (guint64) ceil (sqrt ((double) count));
          height = (count + width / 2) / width;
        }
      append_once (sizes, &(StudySize){ (int) width, (int) height });
    }
  return TRUE;
}

gboolean
study_read_blocks (const char *text, GArray *blocks, GError **error)
{
  g_auto (GStrv) items = split (text, BLOCK_SWEEP);

  for (char **item = items; *item != NULL; item++)
    {
      guint64 width, height;

      if (!read_item (g_strstrip (*item), MAX_BLOCK, &width, &height))
        {
          g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                       _ ("--blocks takes counts of threads such as 128, sizes such as 16x16, or "
                          "sweep, not '%s'"),
                       *item);
          return FALSE;
        }
      append_once (blocks, &(guint){ (guint) (width * MAX (height, 1)) });
    }
  return TRUE;
}

gboolean
study_read_runs (const char *text, guint *runs, GError **error)
{
  guint64 count;

  if (!g_ascii_string_to_unsigned (text, 10, 1, MAX_RUNS, &count, NULL))
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
                   _ ("%s takes a whole number from 1 to %u, not '%s'"), "--runs", MAX_RUNS, text);
      return FALSE;
    }
  *runs = (guint) count;
  return TRUE;
}

gboolean
study_read_longest (const char *text, double *seconds, GError **error)
{
  char *end;

  *seconds = g_ascii_strtod (text, &end);
  if (*end == '\0' && *seconds > 0 && isfinite (*seconds))
    return TRUE;
  g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_USAGE,
               _ ("--longest takes seconds above 0, such as 2.5, not '%s'"), text);
  return FALSE;
}
