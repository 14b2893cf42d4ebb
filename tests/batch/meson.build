localhost_shim = shared_module('localhost', 'localhost.c', build_by_default: false)

foreach name : [
  'bench',
  'charts',
  'commands',
  'corpus',
  'damage',
  'filters',
  'formats',
  'gpus',
  'languages',
  'lines',
  'memory',
  'metadata',
  'oilify',
  'runs',
  'slurm',
  'stats',
]
  test(
    name,
    python,
    args: pytest + [files('test_' + name + '.py')],
    env: name == 'gpus' ? gpu_environment : test_environment,
    suite: 'batch',
    # Meson puts a library that a test depends on in its search path.
    depends: [linseed_command, catalogues, localhost_shim, name == 'gpus' ? stand_in : []],
    timeout: 600,
  )
endforeach

test(
  'cards',
  executable('test-cards', 'test-cards.c', dependencies: batch_dep),
  protocol: 'tap',
  suite: 'batch',
)

# For tools/fuzz.
if cc.has_argument('-fsanitize=fuzzer-no-link')
  foreach name : ['recipe', 'container', 'chart']
    executable(
      'fuzz-' + name,
      'fuzz-' + name + '.c',
      dependencies: batch_dep,
      link_args: '-fsanitize=fuzzer',
      build_by_default: false,
    )
  endforeach
endif
