batch_sources += files(
  'adapt.c',
  'reader.c',
  'stream.c',
  'text-grid.c',
  'writer.c',
)
