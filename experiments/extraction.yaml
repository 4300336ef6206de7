title: What each idea gave a small extractor, under cross-validation

recipes:
  screen: {base: extract, term_swaps: 2, epochs: 2}
  screen-neighbours: {base: screen, neighbours: 20}
  screen-typed: {base: screen, typed_pairs: true}
  screen-predicted: {base: screen, predicted_pairs: true}
  screen-both-directions: {base: screen, both_directions: true}
  screen-pair-layers: {base: screen, pair_layers: 4}
  screen-five: {base: screen, fold_members: 5}

rows:
  - {row: MiniLM, recipe: screen}
  - {row: Neighbouring sentences, recipe: screen-neighbours, against: MiniLM}
  - {row: Types in the pair model, recipe: screen-typed, against: MiniLM}
  - {row: Pairs from predicted terms, recipe: screen-predicted, against: MiniLM}
  - {row: Both directions of each pair, recipe: screen-both-directions, against: MiniLM}
  - {row: Four layers for each pair, recipe: screen-pair-layers, against: MiniLM}
  - {row: Five members, recipe: screen-five, against: MiniLM}
