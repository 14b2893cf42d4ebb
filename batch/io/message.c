#include "io/message.h"

#include <stdio.h>

GQuark
batch_error_quark (void)
{
  return g_quark_from_static_string ("linseed-batch-error");
}

gboolean
batch_fail (GError **error, BatchError code, const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (BATCH_ERROR, (int) code, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
batch_fail_errno (GError **error, int number, const char *name)
{
  if (name == NULL)
    return batch_fail (error, BATCH_ERROR_FAILED, "%s", g_strerror (number));
  return batch_fail (error, BATCH_ERROR_FAILED, "%s: %s", name, g_strerror (number));
}

gboolean
batch_fail_truncated (GError **error)
{
  return batch_fail (error, BATCH_ERROR_FAILED, _ ("the file is damaged or ends early"));
}

static gboolean
is_plain_text (gunichar c)
{
  gboolean breaks_or_reorders = (c >= 0x2028 && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
  return g_unichar_validate (c) && !g_unichar_iscntrl (c) && !breaks_or_reorders;
}

static void G_GNUC_PRINTF (3, 0)
    print_line (FILE *stream, const char *prefix, const char *format, va_list arguments)
{
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  g_autoptr (GString) line = g_string_new (prefix);

  for (const char *p = text; *p != '\0';)
    {
      gunichar c = g_utf8_get_char_validated (p, -1);
      if (is_plain_text (c))
        {
          g_string_append_unichar (line, c);
          p = g_utf8_next_char (p);
        }
      else
        g_string_append_printf (line, "\\x%02x", (guchar) *p++);
    }
  g_string_append_c (line, '\n');
  fputs (line->str, stream);
}

void
batch_print (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  print_line (stdout, "", format, arguments);
  va_end (arguments);
}

void
batch_say (const char *format, ...)
{
  va_list arguments;
  va_start (arguments, format);
  print_line (stderr, "linseed: ", format, arguments);
  va_end (arguments);
}

gboolean
batch_error_is_usage (const GError *error)
{
  return g_error_matches (error, BATCH_ERROR, BATCH_ERROR_USAGE)
         || g_error_matches (error, LINSEED_ERROR, LINSEED_ERROR_USAGE);
}

char *
batch_error_explain (const GError *error)
{
  return g_error_matches (error, LINSEED_ERROR, LINSEED_ERROR_MEMORY)
             ? g_strdup_printf (_ ("%s; --memory sets the budget"), error->message)
             : g_strdup (error->message);
}

BatchExit
batch_complain (const GError *error)
{
  g_autofree char *message = batch_error_explain (error);

  batch_say ("%s", message);
  return batch_error_is_usage (error) ? BATCH_EXIT_USAGE : BATCH_EXIT_FAILED;
}

void
batch_json_print (JsonObject *object)
{
  g_autofree char *text = report_json_to_string (object, TRUE);
  puts (text);
}

void
batch_json_set_text (JsonObject *object, const char *key, const char *bytes)
{
  g_autofree char *text = g_utf8_make_valid (bytes, -1);
  json_object_set_string_member (object, key, text);
}

/* JSON holds only Unicode, and a file's name can be any bytes. */
void
batch_json_set_path (JsonObject *object, const char *key, const char *path)
{
  batch_json_set_text (object, key, path);
  if (g_utf8_validate (path, -1, NULL))
    return;

  g_autofree char *exact_key = g_strconcat (key, "_base64", NULL);
  g_autofree char *exact = g_base64_encode ((const guchar *) path, strlen (path));
  json_object_set_string_member (object, exact_key, exact);
}
