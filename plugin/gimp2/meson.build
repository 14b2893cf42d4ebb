plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c', 'rival.c', 'tiles.c'),
  c_args: '-DGEGL_OPERATIONS_FOLDER="@0@"'.format(gegl_dep.get_variable('pluginsdir')),
  dependencies: host_dep,
  install: true,
  install_dir: install_folders['gimp2'] / 'linseed',
)
