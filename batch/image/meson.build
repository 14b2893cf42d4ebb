batch_sources += files(
  'chain.c',
  'color.c',
  'curve.c',
  'libvips.c',
  'note.c',
)
