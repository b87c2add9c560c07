sources += files(
  'bars.c',
  'boxes.c',
  'cells.c',
  'certificates.c',
  'chain.c',
  'classify.c',
  'cocycles.c',
  'columns.c',
  'dense.c',
  'edge_lists.c',
  'flow.c',
  'input_distances.c',
  'input_points.c',
  'landmarks.c',
  'ledger.c',
  'link.c',
  'matching.c',
  'options.c',
  'packing.c',
  'pool.c',
  'reducer.c',
  'ring.c',
  'rips.c',
  'route.c',
  'slider.c',
  'space.c',
  'sparse.c',
  'survey.c',
  'sweep.c',
  'tracker.c',
)

foreach name, flags : instruction_sets
  kernels += static_library(
    'rips-kernels-' + name,
    'kernels.c',
    # Without traps, the compiler may turn a comparison of floats into a vector mask.
    c_args: ['-DTDF_ISA=' + name, '-fno-trapping-math', flags],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
