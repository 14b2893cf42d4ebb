batch_sources += files(
  'file.c',
  'input.c',
  'message.c',
  'output.c',
)
