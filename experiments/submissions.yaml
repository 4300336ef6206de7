title: Submissions (the paper's Table 4)

recipes:
  submitted-stratified: {lemmas: true, context: 50}
  submitted-random: {base: submitted-stratified, stopping: random_dev}
  submitted-fixed: {base: submitted-stratified, stopping: cross_validated}
  submitted-entities: {base: submitted-fixed, entity_pooling: true}

rows:
  - {set: "1.1", row: Random dev split, recipe: submitted-random, paper: 71.5}
  - {set: "1.1", row: Stratified dev split, recipe: submitted-stratified, paper: 72.3, against: Random dev split}
  - {set: "1.1", row: Fixed epochs, recipe: submitted-fixed, paper: 72.7, against: Random dev split}
  - {set: "1.2", row: Random dev split, recipe: submitted-random, paper: 80.6}
  - {set: "1.2", row: Fixed epochs, recipe: submitted-fixed, paper: 76.4, against: Random dev split}
  - {set: "1.2", row: Fixed epochs with entity embeddings, recipe: submitted-entities, paper: 79.8, against: Fixed epochs}
