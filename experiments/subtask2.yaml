title: What each idea gave in subtask 2, under cross-validation

recipes:
  given:
    base: extract
    data: subtask2
    finds_terms: false
    one_relation_a_term: true
    extra_pairs: related
    context: 4
    term_swaps: 0
    epochs: 4
  given-no-others: {base: given, shows_other_terms: false}
  given-many-relations: {base: given, one_relation_a_term: false}
  given-1.1-alone: {base: given, extra_pairs: none}
  given-labels-only: {base: given, extra_pairs: labels_only}
  given-scierc: {base: given, earlier: scierc}
  given-three: {base: given, fold_members: 3}

rows:
  - {row: MiniLM, recipe: given}
  - {row: The other terms hidden, recipe: given-no-others, against: MiniLM}
  - {row: Any number of relations a term, recipe: given-many-relations, against: MiniLM}
  - {row: Without 1.2's pairs, recipe: given-1.1-alone, against: MiniLM}
  - {row: 1.2's pairs for the labels only, recipe: given-labels-only, against: MiniLM}
  - {row: SciERC first, recipe: given-scierc, against: MiniLM}
  - {row: Three members, recipe: given-three, against: MiniLM}
