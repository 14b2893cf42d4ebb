/* The GEGL operations linseed:FILTER, which GIMP 3 keeps editable as layer effects. Every program
 * that uses GEGL loads this module, GIMP's other plug-ins included, so loading touches no device.
 */
#include "config.h"

#include "plugin/common/arguments.h"
#include "plugin/common/source.h"
#include "plugin/gegl/properties.h"

#include <gegl-plugin.h>
#include <glib/gi18n-lib.h>

/* GIMP drops a saved layer effect whose version differs from this, so it never changes. */
#define OPERATION_VERSION "1:0"

/* With a margin above SMALL_MARGIN, work is done in cells that many margins wide, and kept. */
#define SMALL_MARGIN 32
#define MARGINS_PER_CELL 4

#define CHECK_SIDE 16

typedef struct
{
  GeglOperationFilterClass parent;
  const LinseedFilter *filter;
  GArray *arguments; /* a property's number is its place here, plus one */
} OperationClass;

typedef struct
{
  GeglOperationFilter parent;
  double values[];
} Operation;

static const OperationClass *
get_class (const void *operation)
{
  return (const OperationClass *) G_OBJECT_GET_CLASS (operation);
}

static void
set_property (GObject *object, guint id, const GValue *value, GParamSpec *property)
{
  const Argument *argument = &g_array_index (get_class (object)->arguments, Argument, id - 1);

  ((Operation *) object)->values[id - 1] = property_read (argument, value);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *property)
{
  const Argument *argument = &g_array_index (get_class (object)->arguments, Argument, id - 1);

  property_write (argument, ((Operation *) object)->values[id - 1], value);
}

/* An operation has nobody to tell of a size that is out of range in its unit. */
static LinseedRecipe *
make_recipe (GeglOperation *operation)
{
  const OperationClass *class = get_class (operation);
  g_autofree double *values =
      g_memdup2 (((Operation *) operation)->values, class->arguments->len * sizeof (double));

  arguments_clamp (class->arguments, values);
  return arguments_to_recipe (class->filter, class->arguments, values, NULL);
}

/* The input's bounds, or an empty rectangle if it has none. */
static GeglRectangle
get_extent (GeglOperation *operation)
{
  const GeglRectangle *bounds = gegl_operation_source_get_bounding_box (operation, "input");

  return bounds && !gegl_rectangle_is_infinite_plane (bounds) ? *bounds : (GeglRectangle){ 0 };
}

static void
get_margin (GeglOperation *operation, const GeglRectangle *extent, int *across, int *down)
{
  g_autoptr (LinseedRecipe) recipe = make_recipe (operation);

  linseed_recipe_get_margin (recipe, extent->width, extent->height, across, down);
  *across = MIN (*across, extent->width);
  *down = MIN (*down, extent->height);
}

/* Both what a region needs of the input, and what a change to the input reaches. */
static GeglRectangle
add_margin (GeglOperation *operation, const char *pad, const GeglRectangle *region)
{
  GeglRectangle extent = get_extent (operation), grown;
  if (gegl_rectangle_is_empty (&extent) || gegl_rectangle_is_empty (region)
      || gegl_rectangle_is_infinite_plane (region))
    return *region;

  int across, down;
  get_margin (operation, &extent, &across, &down);
  gegl_rectangle_set (&grown, region->x - across, region->y - down, region->width + 2 * across,
                      region->height + 2 * down);
  return grown;
}

static void
round_out (int *start, int *length, int origin, int margin)
{
  if (margin <= SMALL_MARGIN)
    return;

  /* A power of two keeps the cells on GEGL's tiles. */
  int cell = 1 << g_bit_storage (MARGINS_PER_CELL * (gulong) margin - 1);
  int end = origin + (*start + *length - origin + cell - 1) / cell * cell;
  *start = origin + (*start - origin) / cell * cell;
  *length = end - *start;
}

/* GIMP asks for chunks as small as 128 pixels a side, whose margins would be most of the work. */
static GeglRectangle
get_cached_region (GeglOperation *operation, const GeglRectangle *region)
{
  GeglRectangle extent = get_extent (operation), cells;
  if (!gegl_rectangle_intersect (&cells, region, &extent))
    return *region;

  int across, down;
  get_margin (operation, &extent, &across, &down);
  round_out (&cells.x, &cells.width, extent.x, across);
  round_out (&cells.y, &cells.height, extent.y, down);
  gegl_rectangle_intersect (&cells, &cells, &extent);
  return cells;
}

static void
prepare (GeglOperation *operation)
{
  const Babl *native = gegl_operation_get_source_format (operation, "input");
  PixelFormat format = pixel_format_for (native ? native : babl_format ("RGBA float"));

  gegl_operation_set_format (operation, "input", format.babl);
  gegl_operation_set_format (operation, "output", format.babl);
}

/* One engine serves every operation, so that a GPU starts once, and not before it is needed. */
static LinseedEngine *
get_engine (void)
{
  static LinseedEngine *engine;
  int threads;

  if (g_once_init_enter (&engine))
    g_once_init_leave (&engine, linseed_engine_new ("auto", NULL));
  g_object_get (gegl_config (), "threads", &threads, NULL);
  linseed_engine_set_threads (engine, threads);
  return engine;
}

static gboolean
render (GeglOperation *operation, const Source *source, const GeglRectangle *region)
{
  LinseedEngine *engine = get_engine ();
  g_autoptr (GError) error = NULL;
  g_autoptr (LinseedRecipe) recipe = make_recipe (operation);
  g_autoptr (LinseedJob) job = source_new_job (source, engine, recipe, &error);
  gboolean done = job != NULL && source_render (source, job, region, NULL, NULL, &error);

  g_autofree char *notice = linseed_engine_take_notice (engine);
  if (notice != NULL)
    g_message ("%s", notice);
  if (!done)
    g_warning ("%s: %s", gegl_operation_get_name (operation), error->message);
  return done;
}

/* An operation has no way to fail. The input in its place would pass for a result, and would give
 * away what a blur was to hide, so the region gets opaque magenta and black checks. */
static void
mark_failed (GeglBuffer *output, const GeglRectangle *region)
{
  g_autoptr (GeglBuffer) checks = gegl_buffer_new (
      GEGL_RECTANGLE (0, 0, 2 * CHECK_SIDE, 2 * CHECK_SIDE), babl_format ("RGBA float"));
  g_autoptr (GObject) black = G_OBJECT (gegl_color_new ("black"));
  g_autoptr (GObject) magenta = G_OBJECT (gegl_color_new ("fuchsia"));

  for (int y = 0; y < 2; y++)
    for (int x = 0; x < 2; x++)
      gegl_buffer_set_color (
          checks, GEGL_RECTANGLE (x * CHECK_SIDE, y * CHECK_SIDE, CHECK_SIDE, CHECK_SIDE),
          GEGL_COLOR (x == y ? magenta : black));
  gegl_buffer_set_pattern (output, region, checks, 0, 0);
}

static gboolean
process (GeglOperation *operation, GeglBuffer *input, GeglBuffer *output,
         const GeglRectangle *wanted, int level)
{
  const GeglRectangle *bounds = gegl_operation_source_get_bounding_box (operation, "input");
  GeglRectangle region;
  if (input == NULL || bounds == NULL || !gegl_rectangle_intersect (&region, wanted, bounds))
    return TRUE;

  const Source source = source_for_buffer (
      input, bounds, pixel_format_for (gegl_operation_get_format (operation, "input")), output);
  if (!render (operation, &source, &region))
    mark_failed (output, &region);
  return TRUE;
}

static void
describe_operation (GeglOperationClass *class, const LinseedFilter *filter)
{
  g_autofree char *name = g_strconcat ("linseed:", linseed_filter_get_name (filter), NULL);
  g_autofree char *label = label_plain (linseed_filter_get_label (filter));
  /* TRANSLATORS: a filter's name, in lists that also hold GIMP's own filters. */
  g_autofree char *title = g_strdup_printf (_ ("Linseed %s"), label);
  g_autofree char *menu_label = label_for_menu (linseed_filter_get_label (filter));
  /* TRANSLATORS: a submenu of GIMP 3's non-destructive filters. */
  g_autofree char *menu_path = g_strconcat (MENU_PATH "/", _ ("Layer Effects"), NULL);

  gegl_operation_class_set_keys (class, "name", name, "title", title, "description",
                                 linseed_filter_get_help (filter), "categories", "artistic",
                                 "op-version", OPERATION_VERSION, "gimp:menu-label", menu_label,
                                 "gimp:menu-path", menu_path, NULL);
}

static void
init_class (void *type_class, void *filter)
{
  OperationClass *class = type_class;
  GObjectClass *object_class = type_class;
  GeglOperationClass *operation_class = type_class;

  class->filter = filter;
  class->arguments = arguments_new (filter);

  object_class->set_property = set_property;
  object_class->get_property = get_property;
  for (guint i = 0; i < class->arguments->len; i++)
    g_object_class_install_property (object_class, i + 1,
                                     property_new (&g_array_index (class->arguments, Argument, i),
                                                   G_OBJECT_CLASS_NAME (object_class)));

  operation_class->prepare = prepare;
  operation_class->get_required_for_output = add_margin;
  operation_class->get_invalidated_by_change = add_margin;
  operation_class->get_cached_region = get_cached_region;
  /* The engine has threads of its own, which share one margin. */
  operation_class->threaded = FALSE;
  class->parent.process = process;
  describe_operation (operation_class, filter);
}

/* Does nothing if GEGL knows the operation already. */
static void
register_operation (const LinseedFilter *filter)
{
  g_autofree char *name = g_strconcat ("LinseedOperation_", linseed_filter_get_name (filter), NULL);
  if (g_type_from_name (name) != G_TYPE_INVALID)
    return;

  g_autoptr (GArray) arguments = arguments_new (filter);
  const GTypeInfo info = {
    .class_size = sizeof (OperationClass),
    .class_init = init_class,
    .class_data = filter,
    .instance_size = sizeof (Operation) + arguments->len * sizeof (double),
  };
  g_type_register_static (GEGL_TYPE_OPERATION_FILTER, name, &info, 0);
}

/* The module ------------------------------------------------------------------------------------
 */

G_MODULE_EXPORT const char *g_module_check_init (GModule *module);
G_MODULE_EXPORT const GeglModuleInfo *gegl_module_query (GTypeModule *module);
G_MODULE_EXPORT gboolean gegl_module_register (GTypeModule *module);

/* GEGL unloads modules between uses, which the engine's threads would not survive. */
const char *
g_module_check_init (GModule *module)
{
  g_module_make_resident (module);
  return NULL;
}

const GeglModuleInfo *
gegl_module_query (GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

/* A filter that needs the whole image would be run again for every dab of a brush. */
static gboolean
is_local (const LinseedFilter *filter)
{
  g_autoptr (LinseedRecipe) defaults = default_recipe (filter);
  int across, down;

  linseed_recipe_get_margin (defaults, 1, 1, &across, &down);
  return MAX (across, down) < LINSEED_MAX_SIDE;
}

gboolean
gegl_module_register (GTypeModule *module)
{
  const LinseedFilter *filter;

  for (guint i = 0; (filter = linseed_filter_at (i)) != NULL; i++)
    if (is_local (filter))
      register_operation (filter);
  return TRUE;
}
