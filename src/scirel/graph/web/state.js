// The page's state. It is stored in the URL's fragment, so reloads, bookmarks and the history restore it.

const TEXT_PARAMETERS = ["term", "query", "edge", "paper"];
const TYPE_PREFIX = "-"; // so that the empty type is a non-empty parameter value

let state = null;
let selectedPapers = null; // the Set of papers that match `state.paper`, or null if that filter is empty

function loadState() {
  state = parseFragment(location.hash);
  selectedPapers = selectPapers(state.paper);
}

function parseFragment(fragment) {
  const parameters = new URLSearchParams(fragment.slice(1));
  const getList = (key) => parameters.getAll(key).filter(Boolean);
  return {
    ...Object.fromEntries(TEXT_PARAMETERS.map((key) => [key, parameters.get(key) ?? ""])),
    minScore: Number(parameters.get("score") ?? graph.defaultMinScore) || 0,
    hiddenLabels: parameters.has("hiddenLabels") ? getList("hiddenLabels") : graph.defaultHiddenLabels,
    hiddenTypes: getList("hiddenTypes").map((type) => type.slice(TYPE_PREFIX.length)),
  };
}

// Returns the fragment for the current state with `changes` applied. It omits default values, and resets `edge`.
function buildFragment(changes) {
  const nextState = { ...state, edge: "", ...changes };
  const parameters = new URLSearchParams();
  for (const key of TEXT_PARAMETERS) {
    if (nextState[key] !== "") parameters.set(key, nextState[key]);
  }
  if (nextState.minScore !== graph.defaultMinScore) parameters.set("score", nextState.minScore);
  if (String(nextState.hiddenLabels) !== String(graph.defaultHiddenLabels)) {
    // One empty value encodes an empty list, since an absent parameter means the default.
    const labels = nextState.hiddenLabels.length ? nextState.hiddenLabels : [""];
    for (const label of labels) parameters.append("hiddenLabels", label);
  }
  for (const type of nextState.hiddenTypes) parameters.append("hiddenTypes", TYPE_PREFIX + type);
  return `#${parameters}`;
}

// Returns the papers whose name or id equals `filterText`, or else those whose name contains it.
function selectPapers(filterText) {
  const substring = filterText.trim().toLowerCase();
  if (!substring) return null;
  const exactMatches = graph.papers.filter((paper) => paper.name === filterText || paper.id === filterText);
  if (exactMatches.length) return new Set(exactMatches);
  return new Set(graph.papers.filter((paper) => paper.name.toLowerCase().includes(substring)));
}
