// Helpers that create elements and format text.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const ROWS_PER_EXPANSION = 100;

function getElement(id) {
  return document.getElementById(id);
}

// Each string among `children` becomes a text node, so text from a paper is never parsed as markup.
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function createElement(tag, attributes, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

function createSvgElement(tag, attributes, ...children) {
  return populateElement(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

// Lists `entries`, where `renderRow` returns the children of one item.
// Only `initialRowCount` items are created at first, so the cost does not depend on the length of `entries`.
function renderPagedList(entries, renderRow, initialRowCount) {
  const list = createElement("ul", {});
  const moreButton = createElement("button", { class: "more", type: "button" });

  // Returns the first of the new items.
  function appendRows(rowCount) {
    const start = list.children.length;
    for (const entry of entries.slice(start, start + rowCount)) {
      list.append(createElement("li", {}, ...renderRow(entry)));
    }
    const remainingCount = entries.length - list.children.length;
    moreButton.textContent = `Show more (${formatNumber(remainingCount)})`;
    moreButton.hidden = remainingCount === 0;
    return list.children[start];
  }

  moreButton.addEventListener("click", () => {
    const firstNewItem = appendRows(ROWS_PER_EXPANSION);
    firstNewItem.querySelector("summary, a")?.focus();
  });
  appendRows(initialRowCount);
  return createElement("div", {}, list, moreButton);
}

function formatNumber(number) {
  return number.toLocaleString("en");
}

// Returns `count` with the singular or plural of `noun`, such as "2 papers".
function formatCount(count, noun) {
  return `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}

// `maxLength` counts code points, and includes the ellipsis.
function truncateText(text, maxLength) {
  const codePoints = [...text];
  return codePoints.length > maxLength ? `${codePoints.slice(0, maxLength - 1).join("")}…` : text;
}
