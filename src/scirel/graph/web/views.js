// The home, search and term views.
// A view is `{ title, children, buildTable }`, where `buildTable` returns the CSV export's rows, header first.

const DEFAULT_TITLE = "What the papers say";
const INITIAL_LIST_ROWS = 12;
const INITIAL_SEARCH_ROWS = 30;
const INITIAL_EVIDENCE_ROWS = 5;

// A `state.term` that names no term is treated as a search query.
function renderView() {
  const term = graph.termsByName.get(state.term);
  const query = state.query.trim() || (term ? "" : state.term);
  if (query) return renderSearchView(query);
  return term ? renderTermView(term) : renderHomeView();
}

function renderHomeView() {
  const entries = rankTerms(graph.terms).filter(({ degree }) => degree > 0);
  const sections = [];
  for (const [type, typeEntries] of Map.groupBy(entries, ({ term }) => term.type)) {
    const renderRow = (entry) => renderTermRow(entry, { showType: false });
    sections.push(renderSection(type || "Terms", renderPagedList(typeEntries, renderRow, INITIAL_LIST_ROWS)));
  }
  const body = sections.length
    ? createElement("div", { class: "lists" }, ...sections)
    : createElement("p", {}, "No relation passes the filters.");
  return {
    title: DEFAULT_TITLE,
    children: [createElement("h1", {}, "The most connected terms"), body],
    buildTable: () => buildTermTable(entries),
  };
}

function renderSearchView(query) {
  const entries = searchTerms(query);
  const renderRow = (entry) => renderTermRow(entry, { showType: true });
  return {
    title: DEFAULT_TITLE,
    children: [
      createElement("h1", {}, `${formatCount(entries.length, "term")} with “${query}”`),
      renderPagedList(entries, renderRow, INITIAL_SEARCH_ROWS),
    ],
    buildTable: () => buildTermTable(entries),
  };
}

function renderTermView(term) {
  const groups = groupEdges(term);
  const visibleEdges = groups.flatMap((group) => group.edges);
  const sections = groups.map(({ heading, edges }) => {
    const initialRowCount = Math.max(INITIAL_LIST_ROWS, edges.findIndex(isEdgeExpanded) + 1);
    const list = renderPagedList(edges, (edge) => renderEdgeRow(edge, term), initialRowCount);
    return renderSection(heading, list);
  });
  return {
    title: term.name,
    children: [
      createElement("h1", {}, term.name),
      createElement("p", { class: "note" }, formatTermSummary(term, term.edges.length - visibleEdges.length)),
      groups.length ? renderDiagram(term, groups) : "",
      createElement("div", { class: "lists wide" }, ...sections),
    ],
    buildTable: () => buildEdgeTable(visibleEdges),
  };
}

function formatTermSummary(term, hiddenEdgeCount) {
  const parts = [];
  if (term.type) parts.push(term.type);
  if (term.spellings.length) parts.push(`Also written: ${term.spellings.join("; ")}`);
  if (hiddenEdgeCount) {
    parts.push(`The filters hide ${hiddenEdgeCount} of its ${formatCount(term.edges.length, "relation")}.`);
  }
  return parts.join(" · ");
}

function renderSection(heading, list) {
  return createElement("section", {}, createElement("h2", {}, heading), list);
}

function renderNote(text) {
  return createElement("span", { class: "note" }, text);
}

function renderTermRow({ term, degree }, { showType }) {
  const link = createElement("a", { href: buildFragment({ term: term.name, query: "" }) }, term.name);
  const typePrefix = showType && term.type ? `${term.type} · ` : "";
  return [link, renderNote(typePrefix + formatCount(degree, "relation"))];
}

function isEdgeExpanded(edge) {
  return String(edge.id) === state.edge;
}

// The evidence of `edge` is rendered when its row is first expanded.
function renderEdgeRow(edge, term) {
  const neighbor = getNeighbor(edge, term);
  const note = renderNote(`${formatCount(edge.paperCount, "paper")} · score ${getScore(edge).toFixed(2)}`);
  const summary = createElement("summary", {}, neighbor.name, note);
  const details = createElement("details", { id: `edge-${edge.id}` }, summary);

  function appendEvidenceOnce() {
    if (details.children.length > 1) return;
    details.append(
      renderPagedList(getEvidence(edge), renderEvidenceRow, INITIAL_EVIDENCE_ROWS),
      createElement("a", { href: buildFragment({ term: neighbor.name }) }, `Go to ${neighbor.name} →`),
    );
  }

  summary.addEventListener("click", () => {
    appendEvidenceOnce();
    // `details.open` is toggled after this listener. The history entry lets the Back button restore the row.
    history.replaceState(null, "", buildFragment({ edge: details.open ? "" : edge.id }));
  });
  details.open = isEdgeExpanded(edge);
  if (details.open) appendEvidenceOnce();
  return [details];
}

function renderEvidenceRow(evidence) {
  const citation = createElement("cite", {}, renderSource(evidence.sentence), ` · score ${evidence.score.toFixed(2)}`);
  return [createElement("blockquote", {}, ...highlightTerms(evidence), citation)];
}

function renderSource({ paper, page }) {
  const text = page ? `${paper.name}, page ${page}` : paper.name;
  if (!paper.url) return text;
  return createElement("a", { href: page ? `${paper.url}#page=${page}` : paper.url, target: "_blank" }, text);
}

// Splits `sentence` into strings and `mark` elements. Where the head and tail overlap, the shorter one is marked.
function highlightTerms({ sentence, headStart, headEnd, tailStart, tailEnd }) {
  const codePoints = [...sentence.text];
  const spans = [
    { role: "head", start: headStart, end: headEnd },
    { role: "tail", start: tailStart, end: tailEnd },
  ];
  const getLength = (span) => span.end - span.start;
  spans.sort((left, right) => getLength(left) - getLength(right));
  const boundaries = [...new Set([0, headStart, headEnd, tailStart, tailEnd, codePoints.length])];
  boundaries.sort((left, right) => left - right);

  return boundaries.slice(1).map((end, index) => {
    const start = boundaries[index];
    const segment = codePoints.slice(start, end).join("");
    const enclosingSpan = spans.find((span) => span.start <= start && end <= span.end);
    return enclosingSpan ? createElement("mark", { class: enclosingSpan.role }, segment) : segment;
  });
}

function buildTermTable(entries) {
  const rows = entries.map(({ term, degree }) => [term.name, term.type, degree]);
  return [["term", "type", "relations"], ...rows];
}

// Each of `edges` gets one row, with its highest-scoring sentence.
function buildEdgeTable(edges) {
  const rows = edges.map((edge) => {
    const { paper, page, text } = getEvidence(edge)[0].sentence;
    return [edge.head.name, edge.label, edge.tail.name, getScore(edge), edge.paperCount, paper.id, page ?? "", text];
  });
  return [["head", "label", "tail", "score", "papers", "paper", "page", "sentence"], ...rows];
}
