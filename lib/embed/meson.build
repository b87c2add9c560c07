sources += files(
  'embedding.c',
  'suggest.c',
  'suggest_information.c',
  'suggest_neighbours.c',
  'suggest_rhythm.c',
)
