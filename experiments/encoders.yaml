title: Larger encoders for an extractor, on SciERC's dev set

recipes:
  brief-minilm: {base: extract, threads: 1, term_swaps: 1, epochs: 2}
  brief-roberta:
    base: brief-minilm
    encoder: FacebookAI/roberta-large
    revision: 722cf37b1afa9454edce342e7895e588b6ff1d59
    frozen_layers: 12
    dropped_layers: 6
    learning_rate: 8.0e-5
    head_rate_factor: 10
  brief-roberta-deep: {base: brief-roberta, frozen_layers: 6, dropped_layers: 4, learning_rate: 6.0e-5}
  brief-modernbert:
    base: brief-roberta
    encoder: answerdotai/ModernBERT-large
    revision: 45bb4654a4d5aaff24dd11d4781fa46d39bf8c13
    frozen_layers: 12
    dropped_layers: 4

rows:
  - {set: dev, row: MiniLM, recipe: brief-minilm}
  - {set: dev, row: "RoBERTa-large, training layers 13 to 18", recipe: brief-roberta, against: MiniLM}
  - {set: dev, row: "RoBERTa-large, training layers 7 to 20", recipe: brief-roberta-deep, against: MiniLM}
  - {set: dev, row: "ModernBERT-large, training layers 13 to 24", recipe: brief-modernbert, against: MiniLM}
