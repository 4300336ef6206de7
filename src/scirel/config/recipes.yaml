# The built-in recipes. Each overrides its `base`, which is `paper` unless it says otherwise.

# The defaults in recipes.py are the paper's Table 2. The paper does not specify these keys: cross-validation chose them.
paper:
  batch_size: 16
  input_dropout: words
  flag_in_positions: true

encoder:
  family: encoder
  revision: e2da8e2f811d1448a5b465c236feacd80ffbac7b
  members: 1
  folds: 3
  context: 64
  loss: cross_entropy
  loss_reduction: mean
  class_weights: auto
  dropout: 0.1
  optimizer: adamw
  learning_rate: 3.0e-5
  schedule: linear
  batch_size: 16
  epochs: 4
  stopping: fixed

fast:
  members: 20
  folds: 3
  fold_members: 2
  vectors: acl-100
  context: 2
  reverse_order: true
  entity_swaps: 1
  input_dropout: words
  flag_in_positions: false
  filters: 300
  entity_pooling: true
  class_weights: auto
  learning_rate: 0.002
  batch_size: 50
  epochs: 10
  stopping: fixed
  averaged_epochs: 5

best: {mix: {best-roberta-deep: 1, best-roberta: 1, best-minilm: 1}}

best-minilm:
  base: encoder
  members: 5
  encoder: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  context: 4
  readout: spans
  frozen_layers: 1
  learning_rate: 2.0e-4
  epochs: 3

best-roberta:
  base: best-minilm
  members: 2
  encoder: FacebookAI/roberta-large
  revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
  frozen_layers: 12
  dropped_layers: 6
  learning_rate: 5.0e-5

best-roberta-deep: {base: best-roberta, frozen_layers: 8, dropped_layers: 4, learning_rate: 4.0e-5}

extract:
  family: extractor
  encoder: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
  members: 1
  threads: 2
  folds: 3
  context: 8
  term_swaps: 3
  word_dropout: 0.1
  dropout: 0.1
  loss_reduction: mean
  optimizer: adamw
  learning_rate: 3.0e-4
  head_rate_factor: 4
  schedule: linear
  batch_size: 16
  epochs: 3
  stopping: fixed

extract-best:
  base: extract
  members: 2
  threads: 1
  encoder: FacebookAI/roberta-large
  revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
  frozen_layers: 12
  dropped_layers: 6
  term_swaps: 1
  learning_rate: 8.0e-5
  head_rate_factor: 10
  epochs: 2

# Longer training on the gold data undoes much of the gain from distillation.
extract-small: {base: extract, teacher: extract-best, teacher_sentences: 30000, epochs: 2, term_swaps: 1}

subtask2:
  base: extract
  data: subtask2
  members: 2
  threads: 1
  encoder: FacebookAI/roberta-large
  revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
  frozen_layers: 12
  dropped_layers: 6
  finds_terms: false
  one_relation_a_term: true
  extra_pairs: labels_only
  earlier: scierc
  context: 4
  term_swaps: 0
  word_dropout: 0
  learning_rate: 8.0e-5
  head_rate_factor: 10
