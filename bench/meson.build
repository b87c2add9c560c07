# Built on request: ninja benchmarks.
driver_dep = declare_dependency(
  link_with: static_library('driver', 'driver.c', dependencies: tdafeat_dep, build_by_default: false),
  dependencies: [tdafeat_dep, libm],
)

drivers = []
foreach name : ['launch', 'descriptors', 'diagram', 'features', 'topcap']
  drivers += executable(name, name + '.c', dependencies: driver_dep, build_by_default: false)
endforeach
if have_baselines
  drivers += executable('baselines', 'baselines.c', build_by_default: false,
                        dependencies: [driver_dep, tdafeat_baselines_dep])
endif
alias_target('benchmarks', drivers)
