title: Students by the sentences that their teacher labelled, on SciERC's dev set

recipes:
  student-untaught: {base: extract, epochs: 2, term_swaps: 1}
  student-10000: {base: extract-small, teacher_sentences: 10000}
  student-100000: {base: extract-small, teacher_sentences: 100000}
  student-10000-long: {base: student-10000, epochs: 3, term_swaps: 3}
  student-30000-long: {base: extract-small, epochs: 3, term_swaps: 3}

rows:
  - {set: dev, row: No teacher, recipe: student-untaught}
  - {set: dev, row: "10,000 sentences", recipe: student-10000, against: No teacher}
  - {set: dev, row: "30,000 sentences", recipe: extract-small, against: No teacher}
  - {set: dev, row: "100,000 sentences", recipe: student-100000, against: No teacher}
  - {set: dev, row: The teacher, recipe: extract-best, against: No teacher}
  - {set: dev, row: "Long, with no teacher", recipe: extract, against: No teacher}
  - {set: dev, row: "Long, after 10,000", recipe: student-10000-long, against: No teacher}
  - {set: dev, row: "Long, after 30,000", recipe: student-30000-long, against: No teacher}
