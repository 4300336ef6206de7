# The most commonly changed settings, at their defaults. docs/configuration.md has every key.
# Change them here, or for one run: --config members=5

# A directory laid out like `resources`, used in place of the network.
mirror: null
results: results
resources: resources

# Overrides every recipe's ensemble size. 5 is enough to try things out; the paper has 50.
members: null
# auto, cpu or cuda. With `cpu`, no cluster job asks for a GPU.
device: auto
seed: 0
# Turn this off for a field where letter case matters: Co is not CO.
lowercase: true

# A directory of PDFs and text files, for results/graph/index.html.
papers: []

# Your own labelled sentences in place of Task 7: JSON Lines, CSV, TSV, xlsx, or Task 7 or Task 8 files.
# A CSV file can be as simple as this:
#   sentence,label
#   We use a <e1>parser</e1> for <e2>alignment</e2>.,USAGE
# dataset:
#   train: [data/train.csv]
#   test: [data/test.csv]  # leave this out to get cross-validation
#   direction: given       # or `predict`, or `none`
#   no_relation: negative  # `no_relation`, `none`, `NA`, `unrelated` and `Other` are detected automatically

# The training corpus of the word vectors. For another field, turn the Anthology off and add your own.
corpus:
  anthology: true
  pdf_dirs: []
  text_dirs: []
  # Pretrained vectors in word2vec or GloVe format, in place of all the above.
  vectors: null

# Change a recipe, or add one that overrides another.
# recipes:
#   paper: {epochs: 20}
#   weighted: {base: paper, class_weights: 0.5}

report:
  # The tables that report.html includes. Each takes hours on a laptop.
  tables: []
