title: What each idea gave a small CNN, under cross-validation

recipes:
  idea-forward: {base: fast, reverse_order: false}
  idea-context-20: {base: fast, context: 20}
  idea-unaveraged: {base: fast, averaged_epochs: 0}
  idea-50-dimensions: {base: fast, vectors: acl}
  idea-cross-entropy: {base: fast, loss: cross_entropy}
  idea-unswapped: {base: fast, entity_swaps: 0, epochs: 20, averaged_epochs: 10}
  idea-unweighted: {base: fast, class_weights: 0}
  idea-900-filters: {base: fast, filters: 900}
  idea-20-epochs: {base: fast, epochs: 20, averaged_epochs: 15}

rows:
  - {row: Fast, recipe: fast}
  - {row: Words always in text order, recipe: idea-forward, against: Fast}
  - {row: 20 words of context, recipe: idea-context-20, against: Fast}
  - {row: No weight averaging, recipe: idea-unaveraged, against: Fast}
  - {row: 50-dimensional vectors, recipe: idea-50-dimensions, against: Fast}
  - {row: Cross-entropy loss, recipe: idea-cross-entropy, against: Fast}
  - {row: Twice the epochs in place of swaps, recipe: idea-unswapped, against: Fast}
  - {row: No class weights, recipe: idea-unweighted, against: Fast}
  - {row: 900 filters, recipe: idea-900-filters, against: Fast}
  - {row: 20 epochs, recipe: idea-20-epochs, against: Fast}
