// Unpacks the rows that page.py embeds into objects. No other script depends on the order of a row's fields.
"use strict";

// Returns `text` in lower case and without word separators.
function normalizeForSearch(text) {
  return text.toLowerCase().replace(/[\s\-‐‑–—_]+/g, "");
}

function unpackTerm([name, type, ...spellings]) {
  // Each spelling is between two newlines, so a substring search can also test for an exact match.
  const searchText = `\n${[name, ...spellings].map(normalizeForSearch).join("\n")}\n`;
  return { name, type, spellings, searchText, edges: [] };
}

function unpackPaper([id, title, url]) {
  return { id, url, name: title ? `${title} [${id}]` : id };
}

function unpackSentence([paperIndex, page, text], papers) {
  return { paper: papers[paperIndex], page, text };
}

// The offsets count code points in the sentence's text.
function unpackEvidence([sentenceIndex, score, headStart, headEnd, tailStart, tailEnd], sentences) {
  return { sentence: sentences[sentenceIndex], score, headStart, headEnd, tailStart, tailEnd };
}

function unpackEdge([headIndex, label, tailIndex, isSymmetric, paperCount, evidenceRows], id, terms, sentences) {
  const evidence = evidenceRows.map((row) => unpackEvidence(row, sentences)); // by descending score
  return {
    id,
    head: terms[headIndex],
    label,
    tail: terms[tailIndex],
    isSymmetric: Boolean(isSymmetric),
    score: evidence[0].score,
    paperCount,
    evidence,
  };
}

// `metadata` has the labels, the default filters and the counts of unread and omitted items.
function unpackGraph({ terms: termRows, papers: paperRows, sentences: sentenceRows, edges: edgeRows, ...metadata }) {
  const terms = termRows.map(unpackTerm);
  const papers = paperRows.map(unpackPaper);
  const sentences = sentenceRows.map((row) => unpackSentence(row, papers));
  const edges = edgeRows.map((row, index) => unpackEdge(row, index, terms, sentences));
  for (const edge of edges) {
    edge.head.edges.push(edge);
    edge.tail.edges.push(edge);
  }
  const termsByName = new Map(terms.map((term) => [term.name, term]));
  const termTypes = [...new Set(terms.map((term) => term.type))];
  return { ...metadata, terms, termsByName, termTypes, papers, edges };
}

const graph = unpackGraph(JSON.parse(document.getElementById("data").textContent));
