title: What the paper leaves open

recipes:
  start:
    {folds: 3, fold_members: 4, batch_size: 50, epochs: 20, input_dropout: none, initial_range: 0.1, flag_scale: 1, flag_in_positions: false}
  batch-16: {base: start, batch_size: 16}
  small-positions: {base: batch-16, initial_range: 0.02}
  large-flag: {base: batch-16, flag_scale: 10}
  flag-in-positions: {base: batch-16, flag_in_positions: true}
  dropped-words: {base: flag-in-positions, input_dropout: words}
  epochs-40: {base: dropped-words, epochs: 40}

rows:
  - {row: Start, recipe: start}
  - {row: Batch 16, recipe: batch-16, against: Start}
  - {row: Smaller initial positions, recipe: small-positions, against: Batch 16}
  - {row: A flag of 10, recipe: large-flag, against: Batch 16}
  - {row: The flag in the positions too, recipe: flag-in-positions, against: Batch 16}
  - {row: Dropout on the words, recipe: dropped-words, against: The flag in the positions too}
  - {row: And 40 epochs, recipe: epochs-40, against: The flag in the positions too}
