/* Finds the catalogues: those of the build folder until Linseed is installed. */
#include "base/common.h"
#include "folders.h"

#include <dlfcn.h>
#include <stdlib.h>

static gboolean
runs_from_build_folder (void)
{
  static const char landmark;
  Dl_info file;

  if (dladdr (&landmark, &file) == 0)
    return FALSE;

  g_autofree char *path = realpath (file.dli_fname, NULL);

  return path != NULL && g_str_has_prefix (path, LS_BUILD_FOLDER "/");
}

void
ls_bind_translations (void)
{
  bindtextdomain (GETTEXT_PACKAGE,
                  runs_from_build_folder () ? LS_BUILD_FOLDER "/po" : LS_LOCALE_FOLDER);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}
