project('consumer', 'c')

executable('main', 'main.c', dependencies: dependency('tdafeat', static: get_option('prefer_static')))
