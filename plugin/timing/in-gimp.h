/* Timings of filtering as a user of GIMP waits for it: Linseed's from the click on OK to the
 * result, and GIMP's own nearest filter. Each run works on a copy of the drawable, in an image of
 * its own that is never shown. */
#pragma once

#include "plugin/host/host.h"
#include "report/timing/study.h"

typedef struct
{
  HostItem item;
  const LinseedRecipe *recipe;
  const char *device;
  LinseedEngine *engine;
} InGimp;

#define IN_GIMP_MAX_EXTRAS 2

/* Wants the item and the recipe set. Returns how many extras it has filled in. */
guint in_gimp_list_extras (InGimp *work, StudyExtra *extras);
void in_gimp_clear (InGimp *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (InGimp, in_gimp_clear)
