title: Ablation (the paper's Table 3)

recipes:
  no-context: {members: 10, context: 0}
  general-vectors: {base: no-context, vectors: general}
  no-flag: {base: general-vectors, reversal_flag: false}
  only-1.1: {base: no-flag, train: "1.1"}
  only-1.2: {base: no-flag, train: "1.2"}

rows:
  - {set: "1.1", row: 1.1 training set, recipe: only-1.1, measure: members, paper: 49.0, paper_deviation: 1.2}
  - {set: "1.1", row: Merged sets, recipe: no-flag, measure: members, paper: 68.5, paper_deviation: 3.8, against: 1.1 training set}
  - {set: "1.1", row: Reversal flag, recipe: general-vectors, measure: members, paper: 69.0, paper_deviation: 1.2, against: Merged sets}
  - {set: "1.1", row: ACL embeddings, recipe: no-context, measure: members, paper: 71.7, paper_deviation: 0.7, against: Reversal flag}
  - {set: "1.1", row: Context words, recipe: paper, measure: members, paper: 71.3, paper_deviation: 1.0, against: ACL embeddings}
  - {set: "1.1", row: Ensemble, recipe: paper, paper: 72.7, against: Context words}
  - {set: "1.2", row: 1.2 training set, recipe: only-1.2, measure: members, paper: 66.5, paper_deviation: 3.2}
  - {set: "1.2", row: Merged sets, recipe: no-flag, measure: members, paper: 74.4, paper_deviation: 3.2, against: 1.2 training set}
  - {set: "1.2", row: Reversal flag, recipe: general-vectors, measure: members, paper: 78.0, paper_deviation: 3.6, against: Merged sets}
  - {set: "1.2", row: ACL embeddings, recipe: no-context, measure: members, paper: 80.5, paper_deviation: 1.5, against: Reversal flag}
  - {set: "1.2", row: Context words, recipe: paper, measure: members, paper: 82.5, paper_deviation: 1.6, against: ACL embeddings}
  - {set: "1.2", row: Ensemble, recipe: paper, paper: 85.0, against: Context words}
