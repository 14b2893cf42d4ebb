/* Linked where gimp2/direct-tiles.c is not. */
#include "plugin/host/host.h"

gboolean
host_open_direct_tiles (HostItem item, Source *source)
{
  return FALSE;
}
