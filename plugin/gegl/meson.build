gegl_module = shared_module(
  'linseed',
  files('operations.c', 'properties.c'),
  name_prefix: '',
  dependencies: plugin_common_dep,
  gnu_symbol_visibility: 'hidden',
  # The engine inside must not stand in for a liblinseed that the same program uses.
  link_args: '-Wl,--exclude-libs,ALL',
  install: true,
  install_dir: install_folders['gegl'],
)
