title: What each idea gave an encoder, under cross-validation

recipes:
  idea-minilm-undirected: {base: best-minilm, reversal_flag: false}
  idea-minilm-context-64: {base: best-minilm, context: 64}
  idea-minilm-markers: {base: best-minilm, readout: markers}
  idea-minilm-unweighted: {base: best-minilm, class_weights: 0}
  idea-minilm-swaps: {base: best-minilm, entity_swaps: 0.5}
  idea-minilm-scierc: {base: best-minilm, earlier: scierc}
  idea-minilm-three: {base: best-minilm, fold_members: 3}
  idea-mpnet:
    base: best-minilm
    encoder: sentence-transformers/all-mpnet-base-v2
    revision: e8c3b32edf5434bc2275fc9bab85f82640a19130
    frozen_layers: 6
    learning_rate: 1.0e-4
  idea-roberta-whole: {base: best-roberta, frozen_layers: 0, dropped_layers: 0, learning_rate: 2.5e-5}
  idea-roberta-scierc: {base: best-roberta, earlier: scierc}
  idea-with-cnn: {mix: {best-roberta-deep: 2, best-roberta: 2, best-minilm: 1, fast: 1}}

rows:
  - {row: MiniLM, recipe: best-minilm}
  - {row: Markers with no direction, recipe: idea-minilm-undirected, against: MiniLM}
  - {row: 64 subwords of context, recipe: idea-minilm-context-64, against: MiniLM}
  - {row: Reading the markers alone, recipe: idea-minilm-markers, against: MiniLM}
  - {row: MiniLM with no class weights, recipe: idea-minilm-unweighted, against: MiniLM}
  - {row: MiniLM with entity swaps, recipe: idea-minilm-swaps, against: MiniLM}
  - {row: MiniLM after SciERC, recipe: idea-minilm-scierc, against: MiniLM}
  - {row: Three members of MiniLM, recipe: idea-minilm-three, against: MiniLM}
  - {row: "MPNet, training layers 7 to 12", recipe: idea-mpnet, against: MiniLM}
  - {row: "RoBERTa-large, training layers 13 to 18", recipe: best-roberta, against: MiniLM}
  - {row: RoBERTa-large after SciERC, recipe: idea-roberta-scierc, against: "RoBERTa-large, training layers 13 to 18"}
  - {row: "RoBERTa-large, training all 24 layers", recipe: idea-roberta-whole, against: MiniLM}
  - {row: "RoBERTa-large, training layers 9 to 20", recipe: best-roberta-deep, against: MiniLM}
  - {row: Best, recipe: best, against: "RoBERTa-large, training layers 9 to 20"}
  - {row: Best with the CNN mixed in, recipe: idea-with-cnn, against: Best}
