#include "metadata/xmp.h"

#include "metadata/hidden-pictures.h"

#include <libxml/parser.h>
#include <libxml/xmlsave.h>
#include <libxml/xpath.h>

#define ADOBE "http://ns.adobe.com/"
#define APPLE "http://ns.apple.com/"
#define GOOGLE "http://ns.google.com/photos/"
#define TIFF ADOBE "tiff/1.0/"

/* Above this, a packet's padding could keep it out of a JPEG. */
#define MAX_PADDED_BYTES 60000

G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlDoc, xmlFreeDoc)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (xmlBuffer, xmlBufferFree)

/* Patterns for a namespace and a name in it, and the least turn that makes such a property go. */
static const struct
{
  const char *space, *name;
  BatchTurn turn;
} stale[] = {
  { ADOBE "xap/1.0/", "Thumbnails" },
  { ADOBE "xap/1.0/", "PageInfo" },
  { ADOBE "xap/1.0/g/img/", "*" },
  { ADOBE "xmp/note/", "HasExtendedXMP" },
  { ADOBE "hdr-gain-map/*", "*" },
  { APPLE "HDRGainMap/*", "*" },
  { APPLE "pixeldatainfo/*", "*" },
  { GOOGLE "1.0/container/*", "*" },
  { GOOGLE "1.0/image/", "*" },
  { GOOGLE "1.0/depthmap/", "*" },
  { GOOGLE "dd/*", "*" },
  { GOOGLE "1.0/camera/", "MotionPhoto*" },
  { GOOGLE "1.0/camera/", "MicroVideo*" },
  { TIFF, "Orientation", BATCH_TURN_UPRIGHT },
  { TIFF, "?Resolution", BATCH_TURN_SIDEWAYS },
  { TIFF, "ImageWidth", BATCH_TURN_SIDEWAYS },
  { TIFF, "ImageLength", BATCH_TURN_SIDEWAYS },
  { ADOBE "exif/1.0/", "Pixel?Dimension", BATCH_TURN_SIDEWAYS },
};

typedef struct
{
  BatchTurn turn;
  BatchNotes *notes;
  BatchXmpTest is_unwanted; /* may be NULL */
  gboolean has_changed;
} Cleaner;

/* With no name, whether all of the namespace is stale. */
static gboolean
is_stale (const Cleaner *cleaner, const xmlNs *space, const xmlChar *name)
{
  for (gsize i = 0; space != NULL && space->href != NULL && i < G_N_ELEMENTS (stale); i++)
    if (cleaner->turn >= stale[i].turn
        && g_pattern_match_simple (stale[i].name, name != NULL ? (const char *) name : "")
        && g_pattern_match_simple (stale[i].space, (const char *) space->href))
      return TRUE;
  return cleaner->is_unwanted != NULL && name != NULL
         && cleaner->is_unwanted (space != NULL && space->href != NULL ? (const char *) space->href
                                                                       : "",
                                  (const char *) name);
}

static gboolean
is_opaque (const Cleaner *cleaner, const xmlNode *node)
{
  const xmlChar *text = node->type != XML_ELEMENT_NODE ? node->content : NULL;

  if (text == NULL || !batch_bytes_hold_picture ((BatchBytes){ text, xmlStrlen (text) }))
    return FALSE;
  *cleaner->notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
  return TRUE;
}

static gboolean
has_opaque_value (const Cleaner *cleaner, const xmlNode *children)
{
  for (const xmlNode *child = children; child != NULL; child = child->next)
    if (child->type != XML_COMMENT_NODE && is_opaque (cleaner, child))
      return TRUE;
  return FALSE;
}

static void
clean_attributes (Cleaner *cleaner, xmlNode *element)
{
  for (xmlAttr *attribute = element->properties, *next; attribute != NULL; attribute = next)
    {
      next = attribute->next;
      if (is_stale (cleaner, attribute->ns, attribute->name)
          || has_opaque_value (cleaner, attribute->children))
        {
          xmlRemoveProp (attribute);
          cleaner->has_changed = TRUE;
        }
    }
}

/* Viewers look for a gain map by its namespace alone. Nothing may still be in these. */
static void
clean_namespaces (Cleaner *cleaner, xmlNode *element)
{
  for (xmlNs **link = &element->nsDef, *space; (space = *link) != NULL;)
    if (is_stale (cleaner, space, NULL))
      {
        *link = space->next;
        xmlFreeNs (space);
        cleaner->has_changed = TRUE;
      }
    else
      link = &space->next;
}

/* The parser limits the depth. */
static void
clean_nodes (Cleaner *cleaner, xmlNode *first)
{
  for (xmlNode *node = first, *next; node != NULL; node = next)
    {
      gboolean is_element = node->type == XML_ELEMENT_NODE;

      next = node->next;
      if (is_element ? is_stale (cleaner, node->ns, node->name)
                           || has_opaque_value (cleaner, node->children)
                     : is_opaque (cleaner, node))
        {
          xmlUnlinkNode (node);
          xmlFreeNode (node);
          cleaner->has_changed = TRUE;
        }
      else if (is_element)
        {
          clean_attributes (cleaner, node);
          clean_nodes (cleaner, node->children);
          clean_namespaces (cleaner, node);
        }
    }
}

static void
ignore_message (void *data, const char *format, ...)
{
}

/* XMP has no document type, which could define entities. */
static xmlDoc *
parse (BatchBytes packet, int options)
{
  xmlInitParser ();
  xmlSetGenericErrorFunc (NULL, ignore_message);

  g_autoptr (xmlDoc) document =
      xmlReadMemory ((const char *) packet.data, (int) MIN (packet.size, G_MAXINT), NULL, NULL,
                     options | XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING);

  return document != NULL && document->intSubset == NULL && xmlDocGetRootElement (document) != NULL
             ? g_steal_pointer (&document)
             : NULL;
}

static GBytes *
save (xmlDoc *document)
{
  g_autoptr (xmlBuffer) buffer = xmlBufferCreate ();
  xmlSaveCtxt *saver = xmlSaveToBuffer (buffer, "UTF-8", XML_SAVE_NO_DECL);

  xmlSaveDoc (saver, document);
  xmlSaveClose (saver);
  return g_bytes_new (xmlBufferContent (buffer), xmlBufferLength (buffer));
}

static GBytes *
clean_packet (BatchBytes packet, BatchTurn turn, BatchXmpTest is_unwanted, BatchNotes *notes)
{
  Cleaner cleaner = { turn, notes, is_unwanted, .has_changed = packet.size > MAX_PADDED_BYTES };
  gsize length = strnlen ((const char *) packet.data, packet.size);

  /* Zeros follow many packets. One among the first bytes means UTF-16, which outputs do not take.
   */
  if (length >= 4)
    packet.size = length;
  else
    cleaner.has_changed = TRUE;

  g_autoptr (xmlDoc) document = parse (packet, 0);
  if (document == NULL)
    {
      *notes |= BATCH_NOTED (BATCH_NOTE_METADATA);
      cleaner.has_changed = TRUE;
      document = parse (packet, XML_PARSE_RECOVER);
    }
  if (document == NULL)
    return NULL;

  clean_nodes (&cleaner, document->children);
  if (xmlDocGetRootElement (document) == NULL)
    return NULL;
  return cleaner.has_changed ? save (document) : g_bytes_new (packet.data, packet.size);
}

GBytes *
batch_xmp_clean (BatchBytes packet, BatchTurn turn, BatchNotes *notes)
{
  return clean_packet (packet, turn, NULL, notes);
}

GBytes *
batch_xmp_remove (BatchBytes packet, BatchXmpTest is_unwanted, BatchNotes *notes)
{
  return packet.size > 0 ? clean_packet (packet, BATCH_TURN_NONE, is_unwanted, notes) : NULL;
}

/* A property may be an element or an attribute. NULL if there is none. */
static char *
get_text (xmlDoc *document, const char *space, const char *name)
{
  g_autofree char *path = g_strdup_printf (
      "normalize-space((//*|//@*)[local-name()='%s' and namespace-uri()='%s'])", name, space);
  xmlXPathContext *context = xmlXPathNewContext (document);
  xmlXPathObject *found = xmlXPathEval ((const xmlChar *) path, context);
  char *text =
      found != NULL && *found->stringval != 0 ? g_strdup ((char *) found->stringval) : NULL;

  xmlXPathFreeObject (found);
  xmlXPathFreeContext (context);
  return text;
}

/* A number or a fraction; 0 if there is none. */
static double
get_tiff_number (xmlDoc *document, const char *name)
{
  g_autofree char *text = get_text (document, TIFF, name);
  char *end = "";
  double number = text != NULL ? g_ascii_strtod (text, &end) : 0;
  double divisor = *end == '/' ? g_ascii_strtod (end + 1, NULL) : 1;

  return divisor > 0 && number > 0 && number / divisor < G_MAXUINT32 ? number / divisor : 0;
}

BatchResolution
batch_xmp_get_resolution (BatchBytes packet)
{
  g_autoptr (xmlDoc) document = packet.size > 0 ? parse (packet, 0) : NULL;
  if (document == NULL)
    return (BatchResolution){ 0 };

  guint64 unit = (guint64) get_tiff_number (document, "ResolutionUnit");
  return batch_resolution_make (unit != 0 ? unit : BATCH_UNIT_INCH,
                                get_tiff_number (document, "XResolution"),
                                get_tiff_number (document, "YResolution"));
}

char *
batch_xmp_get_date (BatchBytes packet)
{
  static const char *const properties[][2] = {
    { ADOBE "exif/1.0/", "DateTimeOriginal" },
    { ADOBE "photoshop/1.0/", "DateCreated" },
    { ADOBE "xap/1.0/", "CreateDate" },
  };
  g_autoptr (xmlDoc) document = packet.size > 0 ? parse (packet, 0) : NULL;
  char *date = NULL;

  for (gsize i = 0; document != NULL && date == NULL && i < G_N_ELEMENTS (properties); i++)
    date = get_text (document, properties[i][0], properties[i][1]);
  return date;
}
