// The SVG diagram of a term and its neighbors, one per row: incoming edges on the left, all others on the right.

// Lengths are in SVG user units.
const DIAGRAM_WIDTH = 1000;
const CENTER_X = DIAGRAM_WIDTH / 2;
const ROW_HEIGHT = 22;
const MIN_DIAGRAM_HEIGHT = 5 * ROW_HEIGHT;
const ROWS_PER_HEADING = 1.3;
const TOP_OFFSET = 0.6 * ROW_HEIGHT;
const NAME_COLUMN_WIDTH = 290;
const TEXT_MARGIN = 8;
const BASELINE_OFFSET = 5;
const CENTER_BOX = { width: 190, lineHeight: 18, totalPadding: 26, firstBaseline: 27, cornerRadius: 8 };
const FAN_OUT_RATIO = 10; // the vertical spread of the edges at the neighbors, relative to that at the center box
const CLICK_TARGET_WIDTH = 12;
const MAX_STROKE_WIDTH = 4;

const MAX_ROWS_PER_SIDE = 12;
const MAX_HEADING_CHARS = 36;
const MAX_NEIGHBOR_CHARS = 34;
const MAX_CENTER_LINE_CHARS = 20;
const MAX_CENTER_LINES = 4;
const LABEL_COLORS = ["#17599a", "#b45309", "#15803d", "#9d174d", "#6d28d9", "#0e7490", "#57534e"];

// `groups` is the result of `groupEdges(term)`.
function renderDiagram(term, groups) {
  const sides = [layOutSide(groups, true), layOutSide(groups, false)];
  const height = Math.max(...sides.map((side) => side.height), MIN_DIAGRAM_HEIGHT);
  return createSvgElement(
    "svg",
    { viewBox: `0 0 ${DIAGRAM_WIDTH} ${height}`, role: "group", "aria-label": "The nearest terms" },
    renderArrowMarker(),
    ...sides.flatMap((side) => renderSide(term, side, height)),
    ...renderCenterBox(term.name, height / 2),
  );
}

// Returns the rows and coordinates of the side that shows those of `allGroups` with the direction `isIncoming`.
function layOutSide(allGroups, isIncoming) {
  const groups = allocateRows(allGroups.filter((group) => group.isIncoming === isIncoming));
  const rowCount = groups.reduce((total, group) => total + group.edges.length + ROWS_PER_HEADING, 0);
  const direction = isIncoming ? -1 : 1;
  const outerX = CENTER_X + direction * (CENTER_X - NAME_COLUMN_WIDTH);
  return {
    groups,
    isIncoming,
    height: ROW_HEIGHT * rowCount,
    innerX: CENTER_X + (direction * CENTER_BOX.width) / 2,
    outerX,
    textX: outerX + direction * TEXT_MARGIN,
    textAnchor: isIncoming ? "end" : "start",
  };
}

// Truncates `groups` to MAX_ROWS_PER_SIDE edges in total. Round-robin allocation gives each group its top edges.
function allocateRows(groups) {
  const truncatedGroups = groups.slice(0, MAX_ROWS_PER_SIDE).map((group) => ({ ...group, edges: [] }));
  let rowCount = 0;
  for (let rank = 0; rank < MAX_ROWS_PER_SIDE; rank++) {
    for (const [groupIndex, truncatedGroup] of truncatedGroups.entries()) {
      const edge = groups[groupIndex].edges[rank];
      if (edge && rowCount < MAX_ROWS_PER_SIDE) {
        truncatedGroup.edges.push(edge);
        rowCount += 1;
      }
    }
  }
  return truncatedGroups;
}

function renderArrowMarker() {
  const attributes = {
    id: "arrow",
    refX: 8,
    refY: 4,
    markerWidth: 9,
    markerHeight: 8,
    markerUnits: "userSpaceOnUse",
    orient: "auto",
  };
  return createSvgElement("marker", attributes, createSvgElement("path", { d: "M0 0L9 4L0 8z" }));
}

function renderSide(term, side, diagramHeight) {
  const elements = [];
  let y = (diagramHeight - side.height) / 2 - TOP_OFFSET;
  for (const group of side.groups) {
    y += ROWS_PER_HEADING * ROW_HEIGHT;
    const heading = truncateText(group.heading, MAX_HEADING_CHARS);
    elements.push(renderSideText(side, y, { class: "heading", fill: "#1c2530" }, heading));
    for (const edge of group.edges) {
      y += ROW_HEIGHT;
      elements.push(renderEdgeLink(edge, group, buildCurve(side, y, diagramHeight / 2)));
      elements.push(renderNeighborLink(getNeighbor(edge, term), side, y));
    }
  }
  return elements;
}

function renderSideText(side, y, attributes, text) {
  const position = { x: side.textX, y: y + BASELINE_OFFSET, "text-anchor": side.textAnchor };
  return createSvgElement("text", { ...position, ...attributes }, text);
}

// Returns the path data of a left-to-right Bézier curve between the center box and the row at `rowY`.
function buildCurve(side, rowY, centerY) {
  const inner = { x: side.innerX, y: centerY + (rowY - centerY) / FAN_OUT_RATIO };
  const outer = { x: side.outerX, y: rowY };
  const start = side.isIncoming ? outer : inner;
  const end = side.isIncoming ? inner : outer;
  const controlX = (start.x + end.x) / 2;
  return `M${start.x},${start.y}C${controlX},${start.y} ${controlX},${end.y} ${end.x},${end.y}`;
}

function renderEdgeLink(edge, group, pathData) {
  const color = LABEL_COLORS[graph.labels.indexOf(group.label) % LABEL_COLORS.length];
  const arrowAttributes = group.isSymmetric ? {} : { "marker-end": "url(#arrow)" };
  const strokeWidth = Math.min(MAX_STROKE_WIDTH, 1 + Math.log2(edge.paperCount));
  return createSvgElement(
    "a",
    { href: buildFragment({ edge: edge.id }), tabindex: -1 },
    createSvgElement("title", {}, `${formatCount(edge.paperCount, "paper")}: read the sentences`),
    createSvgElement("path", { d: pathData, stroke: "transparent", "stroke-width": CLICK_TARGET_WIDTH }),
    createSvgElement("path", { d: pathData, stroke: color, ...arrowAttributes, "stroke-width": strokeWidth }),
  );
}

function renderNeighborLink(neighbor, side, y) {
  return createSvgElement(
    "a",
    { href: buildFragment({ term: neighbor.name }), tabindex: -1 },
    createSvgElement("title", {}, neighbor.name),
    renderSideText(side, y, {}, truncateText(neighbor.name, MAX_NEIGHBOR_CHARS)),
  );
}

function renderCenterBox(name, centerY) {
  const { width, lineHeight, totalPadding, firstBaseline, cornerRadius } = CENTER_BOX;
  const lines = wrapName(name);
  const height = lineHeight * lines.length + totalPadding;
  const corner = { x: CENTER_X - width / 2, y: centerY - height / 2 };
  const box = createSvgElement("rect", { ...corner, width, height, rx: cornerRadius, fill: "#16324f" });
  const textElements = lines.map((line, index) => {
    const y = corner.y + firstBaseline + lineHeight * index;
    return createSvgElement("text", { x: CENTER_X, y, "text-anchor": "middle", class: "center" }, line);
  });
  return [box, ...textElements];
}

// Wraps `name` at spaces. The last of MAX_CENTER_LINES lines takes the overflow, and is truncated.
function wrapName(name) {
  const lines = [];
  for (const word of name.split(" ")) {
    const canAppend = lines.length > 0 && lines.at(-1).length + word.length < MAX_CENTER_LINE_CHARS;
    if (canAppend) lines[lines.length - 1] += ` ${word}`;
    else lines.push(word);
  }
  const overflow = lines.splice(MAX_CENTER_LINES - 1).join(" ");
  return [...lines, overflow].filter(Boolean).map((line) => truncateText(line, MAX_CENTER_LINE_CHARS));
}
