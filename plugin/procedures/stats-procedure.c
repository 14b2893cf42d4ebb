#include "config.h"

#include "plugin/procedures/procedure.h"

#include "plugin/dialog/stats-dialog.h"
#include "plugin/host/drawable.h"
#include "plugin/procedures/script-text.h"
#include "report/json.h"

#include <glib/gi18n-lib.h>

static gboolean
show_progress (double fraction, void *data)
{
  gimp_progress_update (fraction);
  return TRUE;
}

/* The selection over a part of the item, as the engine's mask. */
static Source
open_selection (HostItem item, GeglRectangle part)
{
  HostItem selection = (HostItem) gimp_image_get_selection (gimp_item_get_image (item));
  int x, y;

  host_drawable_get_offsets (item, &x, &y);
  part.x += x;
  part.y += y;
  return source_for_buffer (gimp_drawable_get_buffer (selection), &part,
                            pixel_format_for (babl_format ("Y u8")), NULL);
}

static LinseedStats *
measure_part (const Drawable *drawable, LinseedEngine *engine, gboolean selected, GError **error)
{
  Source part = drawable->source, selection = { 0 };

  if (selected)
    {
      part.extent = drawable->selected;
      selection = open_selection (drawable->item, part.extent);
    }

  G_GNUC_UNUSED g_autoptr (GeglBuffer) opened = selection.buffer;
  g_autoptr (LinseedImage) image = source_new_image (&part, error);
  g_autoptr (LinseedImage) mask = NULL;

  if (image == NULL || (selected && (mask = source_new_image (&selection, error)) == NULL))
    return NULL;
  return linseed_stats_measure (engine, image, mask, show_progress, NULL, error);
}

static char *
to_json (const Statistics *statistics, gboolean selected)
{
  g_autoptr (JsonObject) object = report_json_new ();

  json_object_set_boolean_member (object, "selection", selected);
  statistics_to_json (statistics, object);
  return report_json_to_string (object, FALSE);
}

gboolean
stats_procedure_run (const Procedure *procedure, const Call *call, GError **error)
{
  HostItem item = call->drawables[0];
  g_autofree char *device = NULL, *name = gimp_item_get_name (item);

  if (call->mode == GIMP_RUN_NONINTERACTIVE
      && !script_text_read_device (call->text, &device, error))
    return FALSE;

  g_autoptr (LinseedEngine) engine = linseed_engine_new (device, error);
  if (engine == NULL)
    return FALSE;

  g_autoptr (Drawable) drawable = drawable_open (item);
  gboolean selected = !gimp_selection_is_empty (gimp_item_get_image (item));
  if (gegl_rectangle_is_empty (&drawable->selected))
    {
      g_set_error (error, LINSEED_ERROR, LINSEED_ERROR_IMAGE,
                   _ ("the selection lies outside “%s”, so there is nothing to measure"), name);
      return FALSE;
    }

  gimp_progress_init (procedure->title);

  g_auto (Statistics)
      statistics = { measure_part (drawable, engine, selected, error),
                     drawable->source.format.sample, drawable->source.format.light };

  gimp_progress_end ();
  if (statistics.stats == NULL)
    return FALSE;

  if (call->mode != GIMP_RUN_NONINTERACTIVE)
    {
      /* TRANSLATORS: %s is a layer's name. */
      g_autofree char *subject =
          g_strdup_printf (selected ? _ ("The selected part of “%s”") : _ ("All of “%s”"), name);

      stats_dialog_run (procedure->title, subject, &statistics);
    }
  *call->result = to_json (&statistics, selected);
  return TRUE;
}
