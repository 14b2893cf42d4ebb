batch_sources += files(
  '../../color/icc-curve.c',
  'chain.c',
  'color.c',
  'curve.c',
  'libvips.c',
  'note.c',
  'resize.c',
)
