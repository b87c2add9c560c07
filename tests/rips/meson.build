rips_oracle = static_library('rips-oracle', 'oracle.c', 'shapes.c', 'trials.c', dependencies: test_deps)

foreach name : ['cases', 'exact', 'limits', 'slider']
  test(
    'rips-' + name,
    executable('test_' + name, 'test_' + name + '.c', link_with: rips_oracle, dependencies: test_deps),
    suite: 'rips',
    timeout: 600,
  )
endforeach
