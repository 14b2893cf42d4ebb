test(
  'series',
  executable('test-series', 'test-series.c', dependencies: [report_dep, linseed_dep]),
  protocol: 'tap',
  suite: 'report',
)
