test(
  'results',
  executable('test-results', 'test-results.c', dependencies: [report_dep, linseed_dep]),
  protocol: 'tap',
  suite: 'report',
)
