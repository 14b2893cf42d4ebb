/* linseed devices: what was found, what was not, why, and what to do. */
#include "commands/cards.h"
#include "commands/commands.h"

#include <stdio.h>

static gboolean
has_working_gpu (void)
{
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    if (linseed_device_is_gpu (device) && linseed_device_get_problem (device) == NULL)
      return TRUE;
  return FALSE;
}

static void
print_json (const GArray *cards)
{
  g_autoptr (JsonObject) json = report_json_new ();
  JsonArray *devices = report_json_add_array (json, "devices");
  JsonArray *seen = report_json_add_array (json, "cards");
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    {
      const char *problem = linseed_device_get_problem (device);
      JsonObject *object = report_json_add_object (devices);

      json_object_set_string_member (object, "name", linseed_device_get_name (device));
      json_object_set_string_member (object, "description",
                                     linseed_device_get_description (device));
      json_object_set_boolean_member (object, "available", problem == NULL);
      json_object_set_string_member (object, "problem", problem);
      json_object_set_boolean_member (object, "gpu", linseed_device_is_gpu (device));
    }
  for (guint i = 0; i < cards->len; i++)
    {
      const BatchCard *card = &g_array_index (cards, BatchCard, i);
      JsonObject *object = report_json_add_object (seen);

      json_object_set_string_member (object, "address", card->address);
      json_object_set_string_member (object, "maker", card->maker);
      json_object_set_string_member (object, "driver", card->driver);
      json_object_set_string_member (object, "advice", has_working_gpu () ? NULL : card->advice);
    }
  batch_json_print (json);
}

static void
print_table (void)
{
  const LinseedDevice *device;

  for (guint i = 0; (device = linseed_device_at (i)) != NULL; i++)
    {
      const char *name = linseed_device_get_name (device);
      const char *problem = linseed_device_get_problem (device);

      if (problem != NULL)
        /* TRANSLATORS: a device's name, and the reason. */
        batch_print (_ ("%-9s not available: %s"), name, problem);
      else
        batch_print ("%-9s %s", name, linseed_device_get_description (device));
    }
}

/* On standard error, so that standard output stays one line for each device. */
static void
advise (const GArray *cards)
{
  fflush (stdout);
  batch_say ("%s", _ ("no GPU can be used, so the processor does the work; the pictures are the "
                      "same"));
  if (cards->len == 0)
    batch_say ("%s", _ ("no graphics card by AMD, Intel or NVIDIA is in sight; a virtual machine "
                        "or a container has one only if it is passed in"));
  for (guint i = 0; i < cards->len; i++)
    {
      const BatchCard *card = &g_array_index (cards, BatchCard, i);

      /* TRANSLATORS: the maker, an address on the PCI bus, and advice. */
      batch_say (_ ("there is a card by %s at %s: %s"), card->maker, card->address, card->advice);
    }
}

BatchExit
batch_list_devices (const BatchOptions *options)
{
  g_autoptr (GArray) cards = batch_cards_find ("/");

  if (options->json)
    print_json (cards);
  else
    {
      print_table ();
      if (!has_working_gpu ())
        advise (cards);
    }
  return BATCH_EXIT_DONE;
}
