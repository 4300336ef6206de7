title: Beyond the paper

recipes:
  paper-3-folds: {folds: 3, fold_members: 4}

rows:
  - {row: Paper, recipe: paper-3-folds}
  - {row: Fast, recipe: fast, against: Paper}
  - {row: Best, recipe: best, against: Paper}
  - {set: "1.1", row: Paper, recipe: paper, paper: 72.7}
  - {set: "1.1", row: Fast, recipe: fast, against: Paper}
  - {set: "1.1", row: Best, recipe: best, against: Paper}
  - {set: "1.2", row: Paper, recipe: paper, paper: 80.6}
  - {set: "1.2", row: Fast, recipe: fast, against: Paper}
  - {set: "1.2", row: Best, recipe: best, against: Paper}
