# Every PDF that the Anthology hosts, up to 2017: 44,581 papers and about 15 GB.
# The download takes hours, and resumes. Use: --configfile presets/full-corpus.yaml
results: results/full-corpus
corpus:
  anthology_pdfs: 2017
  engine: pdfium
  shards: 64
word2vec:
  threads: 256  # as many as --cores gives; on a cluster, set this to the cores of one node
