plugin = executable(
  'linseed',
  plugin_sources + files('host.c', 'main.c'),
  dependencies: host_dep,
  install: true,
  install_dir: get_option('libdir') / 'gimp/3.0/plug-ins/linseed',
)
