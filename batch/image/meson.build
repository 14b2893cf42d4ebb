batch_sources += files(
  'chain.c',
  'libvips.c',
  'note.c',
  'profile.c',
)
