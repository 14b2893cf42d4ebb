# The targets linseed-pot and linseed-update-po extract the template, and merge it into each file.
catalogues = import('i18n').gettext(
  meson.project_name(),
  # Read here, so that a new language configures the build again.
  languages: fs.read('LINGUAS').split(),
  args: [
    '--from-code=UTF-8',
    '--keyword=_',
    '--keyword=N_',
    '--keyword=C_:1c,2',
    '--keyword=NC_:1c,2',
    '--keyword=g_dngettext:2,3',
    '--add-comments=TRANSLATORS:',
    '--add-location=file',
    '--copyright-holder=The Linseed authors',
    '--package-version=' + meson.project_version(),
  ],
)[0]
