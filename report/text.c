#include "report/text.h"

#include <math.h>

GBytes *
text_decode (GBytes *file, GError **error)
{
  gsize size;
  const char *bytes = g_bytes_get_data (file, &size);

  if (size >= 3 && memcmp (bytes, "\xef\xbb\xbf", 3) == 0)
    return g_bytes_new_from_bytes (file, 3, size - 3);
  if (size < 2 || (memcmp (bytes, "\xff\xfe", 2) != 0 && memcmp (bytes, "\xfe\xff", 2) != 0))
    return g_bytes_ref (file);

  char *text = g_convert (bytes, (gssize) size, "UTF-8", "UTF-16", NULL, &size, error);
  return text != NULL ? g_bytes_new_take (text, size) : NULL;
}

static int
count_columns (gunichar c)
{
  return g_unichar_iszerowidth (c) ? 0 : 1 + g_unichar_iswide (c);
}

int
text_count_columns (const char *text)
{
  int columns = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    columns += count_columns (g_utf8_get_char (text));
  return columns;
}

gsize
text_fit (const char *text, int columns)
{
  const char *end = text;

  while (*end != '\0' && (columns -= count_columns (g_utf8_get_char (end))) >= 0)
    end = g_utf8_next_char (end);
  return end - text;
}

char *
format_number (double number)
{
  int decimals = number >= 100 || number == 0 ? 0
                 : number >= 10               ? 1
                 : number >= 1                ? 2
                 : number >= 0.1              ? 3
                                              : 4;

  return g_strdup_printf ("%.*f", decimals, number);
}

char *
format_figure (double number, gboolean is_estimate)
{
  /* An estimate has no more than three digits to give. */
  double unit = is_estimate && number >= 1000 ? pow (10, floor (log10 (number)) - 2) : 0;

  number = unit > 0 ? round (number / unit) * unit : number;

  g_autofree char *text = number >= 0 ? format_number (number) : NULL;

  return text == NULL ? g_strdup ("-") : g_strconcat (is_estimate ? "~" : "", text, NULL);
}
