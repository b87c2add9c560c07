sources += files(
  'model.c',
  'model_text.c',
  'period.c',
  'phones.c',
  'settings.c',
  'steps.c',
  'variations.c',
)

foreach isa, flags : instruction_sets
  kernels += static_library(
    'topcap-' + isa,
    'correlation.c',
    c_args: flags + ['-DTDF_ISA=' + isa],
    include_directories: [public_include, private_include],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
