# libjpeg and the three after it are libraries that libvips itself is built on.
batch_deps = [
  dependency('vips', version: '>= 8.13', include_type: 'system'),
  dependency('gmodule-no-export-2.0'),
  dl_dep,
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('libjpeg'),
  dependency('lcms2'),
  dependency('libheif'),
  dependency('zlib'),
  report_dep,
]

# All but main(), for the programs that share it.
batch_archive = static_library(
  'batch',
  files(
    'cli/commands.c',
    'cli/complete.c',
    'cli/describe.c',
    'cli/flags.c',
    'cli/help.c',
    'cli/parse.c',
    'commands/bench.c',
    'commands/cards.c',
    'commands/devices.c',
    'commands/listing.c',
    'commands/selftest.c',
    'commands/stats.c',
    'convert/adapt.c',
    'convert/reader.c',
    'convert/stream.c',
    'convert/writer.c',
    'formats/format.c',
    'formats/jpeg.c',
    'formats/magick.c',
    'formats/png.c',
    'formats/probe.c',
    'formats/tiff.c',
    'image/chain.c',
    'image/libvips.c',
    'image/note.c',
    'image/profile.c',
    'io/file.c',
    'io/input.c',
    'io/message.c',
    'io/output.c',
    'metadata/metadata.c',
    'metadata/tiff-directory.c',
    'metadata/tiff-tags.c',
    'run/convert.c',
    'run/engines.c',
    'run/gather.c',
    'run/progress.c',
    'run/run-report.c',
    'run/run.c',
    'run/task.c',
    'run/worklist.c',
    'text-grid/grid.c',
    'text-grid/pixels.c',
    'text-grid/printer.c',
    'text-grid/row.c',
  ),
  c_args: '-D_GNU_SOURCE',
  dependencies: [linseed_dep, math_dep, batch_deps],
)
batch_dep = declare_dependency(
  link_with: batch_archive,
  include_directories: include_directories('.'),
  compile_args: '-D_GNU_SOURCE',
  dependencies: [linseed_dep, math_dep, batch_deps],
)

# Under any prefix but /usr the library is not found unaided, or not until ldconfig has run.
library_path = get_option('prefix') == '/usr' ? '' : get_option('prefix') / get_option('libdir')
linseed_command = executable(
  'linseed',
  'main.c',
  dependencies: batch_dep,
  install: true,
  install_rpath: library_path,
)
write_manual = executable('write-manual', 'cli/write-manual.c', dependencies: batch_dep)
