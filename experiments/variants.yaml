title: What the paper tried and dropped

recipes:
  attention: {pooling: attention}
  lemmas: {lemmas: true}
  synonyms: {synonyms: 0.2}
  upsampled: {upsample: true}
  vectors-100: {vectors: acl-100}
  cross-entropy: {loss: cross_entropy}
  context-5: {context: 5}
  context-50: {context: 50}
  raw-text: {vectors: acl-raw}
  recent-papers: {vectors: acl-recent}
  no-corpus: {vectors: none}
  large-corpus: {vectors: acl-large}
  float32: {precision: float32}

rows:
  - {row: Base, recipe: paper}
  - {row: Attention pooling, recipe: attention, against: Base}
  - {row: Lemmas, recipe: lemmas, against: Base}
  - {row: Synonym substitution, recipe: synonyms, against: Base}
  - {row: Up-sampling, recipe: upsampled, against: Base}
  - {row: 100-dimensional vectors, recipe: vectors-100, against: Base}
  - {row: Cross-entropy loss, recipe: cross-entropy, against: Base}
  - {row: No context, recipe: no-context, against: Base}
  - {row: 5 words of context, recipe: context-5, against: Base}
  - {row: 50 words of context, recipe: context-50, against: Base}
  - {row: Raw PDF text, recipe: raw-text, against: Base}
  - {row: Papers since 2018, recipe: recent-papers, against: Base}
  - {row: No corpus, recipe: no-corpus, against: Base}
  - {row: Larger corpus, recipe: large-corpus, against: Base}
  - {row: Training in float32, recipe: float32, against: Base}
