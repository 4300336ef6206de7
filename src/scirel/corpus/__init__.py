"""The word2vec corpus: the ACL Anthology's metadata, tokenized text, and the gensim installer."""
