// Queries on the graph, under the filters of the current state.

// The headings of a label's edges, seen from the head (outgoing) and from the tail (incoming), in display order.
const HEADINGS_BY_LABEL = new Map([
  ["USED-FOR", { outgoing: "Is used for", incoming: "What is used for it" }],
  ["USAGE", { outgoing: "Is used for", incoming: "What is used for it" }],
  ["COMPARE", { outgoing: "Is compared with", incoming: "Is compared with" }],
  ["EVALUATE-FOR", { outgoing: "Evaluates", incoming: "Is evaluated by" }],
  ["HYPONYM-OF", { outgoing: "Is a kind of", incoming: "Kinds of it" }],
  ["PART-OF", { outgoing: "Is part of", incoming: "Its parts" }],
  ["FEATURE-OF", { outgoing: "Is a feature of", incoming: "Its features" }],
  ["CONJUNCTION", { outgoing: "Is listed with", incoming: "Is listed with" }],
]);
const NO_EVIDENCE_SCORE = -1; // below the slider's minimum

// Returns the evidence of `edge` from the selected papers.
function getEvidence(edge) {
  if (!selectedPapers) return edge.evidence;
  return edge.evidence.filter((evidence) => selectedPapers.has(evidence.sentence.paper));
}

// Returns the highest score of `edge` in the selected papers.
function getScore(edge) {
  if (!selectedPapers) return edge.score;
  return getEvidence(edge)[0]?.score ?? NO_EVIDENCE_SCORE;
}

function getNeighbor(edge, term) {
  return edge.head === term ? edge.tail : edge.head;
}

function hasHiddenType(term) {
  return state.hiddenTypes.includes(term.type);
}

// The type filter does not apply to `centerTerm`, which is optional.
function isEdgeVisible(edge, centerTerm) {
  if (state.hiddenLabels.includes(edge.label)) return false;
  if (edge.head !== centerTerm && hasHiddenType(edge.head)) return false;
  if (edge.tail !== centerTerm && hasHiddenType(edge.tail)) return false;
  return getScore(edge) >= state.minScore;
}

function countVisibleEdges(edges) {
  let count = 0;
  for (const edge of edges) {
    if (isEdgeVisible(edge)) count += 1;
  }
  return count;
}

// Returns a `{ term, degree }` entry for each of `terms`, by descending degree.
function rankTerms(terms) {
  const entries = terms.map((term) => ({ term, degree: countVisibleEdges(term.edges) }));
  return entries.sort((left, right) => right.degree - left.degree);
}

// Returns the ranked entries of the terms that contain `query`, with exact matches first.
function searchTerms(query) {
  const substring = normalizeForSearch(query);
  const exactSpelling = `\n${substring}\n`;
  const matches = graph.terms.filter((term) => term.searchText.includes(substring) && !hasHiddenType(term));
  const entries = rankTerms(matches).filter(({ degree }) => degree > 0 || !selectedPapers);
  const getMatchType = ({ term }) => (term.searchText.includes(exactSpelling) ? "exact" : "partial");
  const { exact = [], partial = [] } = Object.groupBy(entries, getMatchType);
  return exact.concat(partial);
}

function getHeading(edge, isIncoming) {
  const headings = HEADINGS_BY_LABEL.get(edge.label);
  if (headings) return isIncoming ? headings.incoming : headings.outgoing;
  if (edge.isSymmetric) return `It ↔ ${edge.label} ↔ …`;
  return isIncoming ? `… → ${edge.label} → it` : `It → ${edge.label} → …`;
}

// Groups the visible edges of `term` by label and direction. Each group keeps the graph's order, by paper count.
function groupEdges(term) {
  const groupsByHeading = new Map();
  for (const edge of term.edges) {
    if (!isEdgeVisible(edge, term)) continue;
    const { label, isSymmetric } = edge;
    const isIncoming = !isSymmetric && edge.tail === term;
    const heading = getHeading(edge, isIncoming);
    if (!groupsByHeading.has(heading)) {
      groupsByHeading.set(heading, { heading, label, isIncoming, isSymmetric, edges: [] });
    }
    groupsByHeading.get(heading).edges.push(edge);
  }
  const labelOrder = [...HEADINGS_BY_LABEL.keys(), ...graph.labels];
  const compareLabels = (left, right) => labelOrder.indexOf(left.label) - labelOrder.indexOf(right.label);
  const compareDirections = (left, right) => Number(left.isIncoming) - Number(right.isIncoming);
  const groups = [...groupsByHeading.values()];
  return groups.sort((left, right) => compareLabels(left, right) || compareDirections(left, right));
}
