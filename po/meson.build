extraction = [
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
]

# Also makes the targets linseed-pot and linseed-update-po, which write to this folder.
catalogues = import('i18n').gettext(
  meson.project_name(),
  # Read here, so that a new language configures the build again.
  languages: fs.read('LINGUAS').split(),
  args: extraction,
)[0]

# The same template, for the tests.
translatable = []
foreach path : fs.read('POTFILES').split()
  translatable += files('..' / path)
endforeach
template = custom_target(
  'messages.pot',
  input: 'POTFILES',
  output: 'messages.pot',
  command: ['xgettext', extraction, '-D', '@SOURCE_ROOT@', '-f', '@INPUT@', '-o', '@OUTPUT@'],
  depend_files: translatable,
  build_by_default: false,
)
