# `./run sample`: every stage on the small bundled inputs, offline.
sample: true
results: results/sample
dataset: null
corpus: {anthology: false, pdf_dirs: [], text_dirs: [], vectors: null, shards: 2}
word2vec: {min_count: 1, epochs: 20}
members: 3
papers: []
graph: {recipe: extract, shards: 1}
recipes:
  paper: {filters: 100, batch_size: 10, epochs: 30, learning_rate: 0.003}
  extract:
    {encoder: sample/encoder, members: 1, pair_layers: 1, batch_size: 8, learning_rate: 0.002, head_rate_factor: 1, epochs: 4}
  subtask2: {encoder: sample/encoder, frozen_layers: 0, dropped_layers: 0, learning_rate: 0.002, head_rate_factor: 1}
