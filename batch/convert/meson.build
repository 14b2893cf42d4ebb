batch_sources += files(
  'adapt.c',
  'bands.c',
  'focus-map.c',
  'reader.c',
  'stream.c',
  'text-grid.c',
)
