title: Model families (the paper's Table 1)

recipes:
  cnn-1.1: {train: "1.1", folds: 15}
  svm: {base: cnn-1.1, family: svm}
  logistic: {base: cnn-1.1, family: logistic, inverse_penalty: 10}
  forest: {base: cnn-1.1, family: forest}
  lstm: {base: cnn-1.1, family: lstm, loss: cross_entropy, learning_rate: 0.002}

rows:
  - {row: SVM, recipe: svm, measure: folds, paper: 64.0, paper_deviation: 5.3, against: CNN}
  - {row: Logistic regression, recipe: logistic, measure: folds, paper: 65.3, paper_deviation: 4.3, against: CNN}
  - {row: Deep forest, recipe: forest, measure: folds, paper: 63.1, paper_deviation: 4.1, against: CNN}
  - {row: LSTM, recipe: lstm, measure: folds, paper: 61.4, paper_deviation: 5.5, against: CNN}
  - {row: CNN, recipe: cnn-1.1, measure: folds, paper: 66.3, paper_deviation: 4.4}
