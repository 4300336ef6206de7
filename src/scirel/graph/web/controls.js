// The search box, the filters, the CSV export, keyboard navigation, and the first render.

const MAX_PAPER_SUGGESTIONS = 50;
const BYTE_ORDER_MARK = "\ufeff"; // Excel detects UTF-8 only by this prefix
const CHECKBOX_GROUPS = [
  { fieldsetId: "labels", stateKey: "hiddenLabels", values: graph.labels },
  { fieldsetId: "types", stateKey: "hiddenTypes", values: graph.termTypes },
];

let currentView = null;
let lastEditedControl = null;

function renderPage() {
  loadState();
  currentView = renderView();
  getElement("view").replaceChildren(...currentView.children);
  document.title = currentView.title;
  updateControls();
}

function updateControls() {
  for (const { fieldsetId, stateKey } of CHECKBOX_GROUPS) {
    for (const checkbox of getElement(fieldsetId).querySelectorAll("input")) {
      checkbox.checked = !state[stateKey].includes(checkbox.value);
    }
  }
  getElement("score").value = state.minScore;
  getElement("score-value").value = state.minScore.toFixed(2);
  for (const id of ["paper", "query"]) {
    const input = getElement(id);
    if (input.value !== state[id]) input.value = state[id];
  }
  getElement("home").href = buildFragment({ term: "", query: "" });
  getElement("counts").textContent = formatStatus();
}

function formatStatus() {
  const visibleCount = formatNumber(countVisibleEdges(graph.edges));
  const edgeCount = formatCount(graph.edges.length, "relation");
  const paperCount = formatCount(graph.papers.length - graph.unreadPaperCount, "paper");
  const messages = [`Showing ${visibleCount} of ${edgeCount}, from ${paperCount}.`];
  if (graph.unreadPaperCount) {
    messages.push(`${formatCount(graph.unreadPaperCount, "file")} could not be read: see papers.tsv.`);
  }
  if (graph.omittedSentenceCount) {
    messages.push(
      `To open quickly, this page leaves out ${formatCount(graph.omittedEdgeCount, "relation")}`,
      `(those with the fewest papers and lowest scores) and ${formatCount(graph.omittedSentenceCount, "sentence")}.`,
      "The tables beside it hold everything.",
    );
  }
  return messages.join(" ");
}

// Applies `changes` to the state. Consecutive edits of one text or slider `control` make one history entry.
function applyChanges(control, changes) {
  const fragment = buildFragment(changes);
  if (control === lastEditedControl) history.replaceState(null, "", fragment);
  else history.pushState(null, "", fragment);
  lastEditedControl = control.type === "checkbox" ? null : control;
  renderPage();
}

function formatCsvCell(value) {
  if (typeof value !== "string") return value;
  // The apostrophe stops a spreadsheet from evaluating text that starts like a formula.
  const text = value.replace(/^\s*[=+\-@]/, "'$&");
  return `"${text.replaceAll('"', '""')}"`;
}

function downloadCsv() {
  const lines = currentView.buildTable().map((row) => `${row.map(formatCsvCell).join(",")}\r\n`);
  const blob = new Blob([BYTE_ORDER_MARK, lines.join("")], { type: "text/csv" });
  const fileStem = (state.query || state.term || "terms").replace(/[^\p{L}\p{N}]+/gu, "-");
  createElement("a", { href: URL.createObjectURL(blob), download: `${fileStem}.csv` }).click();
}

function updatePaperSuggestions() {
  const papers = [...(selectedPapers ?? graph.papers)].slice(0, MAX_PAPER_SUGGESTIONS);
  getElement("papers").replaceChildren(...papers.map((paper) => createElement("option", { value: paper.name })));
}

function getFirstViewLink() {
  return getElement("view").querySelector("a");
}

function handleSearchSubmit(event) {
  event.preventDefault();
  if (state.query.trim()) getFirstViewLink()?.click();
}

function handleKeyDown(event) {
  const searchInput = getElement("query");
  const isTyping = event.target.type === "search";
  if (event.key === "/" && !isTyping) {
    searchInput.focus();
    event.preventDefault();
  } else if (event.key === "ArrowDown" && event.target === searchInput) {
    getFirstViewLink()?.focus();
    event.preventDefault();
  }
}

function handleHashChange() {
  lastEditedControl = null;
  renderPage();
  const expandedSummary = getElement(`edge-${state.edge}`)?.firstChild;
  if (expandedSummary) {
    expandedSummary.focus();
  } else {
    getElement("view").focus({ preventScroll: true });
    scrollTo(0, 0);
  }
}

function initializeCheckboxGroup({ fieldsetId, stateKey, values }) {
  const fieldset = getElement(fieldsetId);
  for (const value of values) {
    const checkbox = createElement("input", { type: "checkbox", value });
    fieldset.append(createElement("label", {}, checkbox, ` ${value || "No type"}`));
  }
  fieldset.addEventListener("change", ({ target }) => {
    const hiddenValues = Array.from(fieldset.querySelectorAll("input:not(:checked)"), (checkbox) => checkbox.value);
    applyChanges(target, { [stateKey]: hiddenValues });
  });
}

// `getChanges` maps the value of the input `id` to changes of the state.
function bindInput(id, getChanges) {
  const input = getElement(id);
  input.addEventListener("input", () => applyChanges(input, getChanges(input.value)));
}

function initializeControls() {
  CHECKBOX_GROUPS.forEach(initializeCheckboxGroup);
  bindInput("score", (value) => ({ minScore: Number(value) }));
  bindInput("query", (query) => ({ query }));
  bindInput("paper", (paper) => ({ paper }));
  // Added after `bindInput`, whose listener updates `selectedPapers`.
  getElement("paper").addEventListener("input", updatePaperSuggestions);
  getElement("paper").addEventListener("focus", updatePaperSuggestions);
  getElement("filters").addEventListener("submit", (event) => event.preventDefault());
  getElement("search").addEventListener("submit", handleSearchSubmit);
  getElement("save").addEventListener("click", downloadCsv);
  addEventListener("keydown", handleKeyDown);
  addEventListener("hashchange", handleHashChange);
}

initializeControls();
renderPage();
