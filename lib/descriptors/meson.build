sources += files(
  'alignment.c',
  'bar_tree.c',
  'bars.c',
  'bottleneck.c',
  'catalog.c',
  'descriptors.c',
  'distance.c',
  'samplers.c',
  'sliced.c',
  'sublevel.c',
  'syntax.c',
  'transport.c',
  'vectorizer.c',
)

foreach isa, flags : instruction_sets
  kernels += static_library(
    'descriptors-' + isa,
    'kernels.c',
    'lane_sort.c',
    'tree_searches.c',
    # Nothing reads the exception flags, and without them a choice between values needs no branch.
    c_args: flags + ['-DTDF_ISA=' + isa, '-fno-trapping-math'],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
