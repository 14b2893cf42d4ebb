formulas = static_library('formulas', 'formulas.c', dependencies: linseed_private_dep)

foreach name : [
  'accuracy',
  'box',
  'devices',
  'filters',
  'floats',
  'jobs',
  'lines',
  'margin',
  'noise',
  'presets',
  'processors',
  'recipes',
  'stats',
  'strokes',
  'timing',
]
  test(
    name,
    executable(
      'test-' + name,
      'test-' + name + '.c',
      c_args: '-D_GNU_SOURCE',
      link_with: formulas,
      dependencies: linseed_private_dep,
    ),
    protocol: 'tap',
    suite: 'engine',
    timeout: 600,
  )
endforeach

executable('fingerprints', 'fingerprints.c', dependencies: linseed_private_dep)
