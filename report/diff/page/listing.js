// Two listings, or two inline trees, side by side.

const CONTEXT_LINES = 4;
// Folding fewer lines than this would save nothing.
const SHORTEST_FOLD = 4;
const LONG_LINE = 60;

function listingRows(listing) {
  const rows = alignTexts(listing.base, listing.diff, [withoutNumbering, mnemonic]);
  for (const side of ["base", "diff"]) {
    const instructions = rows.map((row) => row[side]).filter((line) => /^\s+\S/.test(line?.text ?? ""));
    for (const source of listing[`${side}_source`] ?? []) {
      if (instructions[source?.instruction]) instructions[source.instruction].source = source;
    }
  }
  return rows;
}

// A call and the inline that it became share a row.
const treeRows = (listing) =>
  alignTexts(listing.base_inlines, listing.diff_inlines, [(line) => line, (line) => line.replace(/\S+ (\S+).*/, "$1")]);

function isChanged({ base, diff }, quiet) {
  if (!base || !diff) return true;
  return quiet ? withoutNumbering(base.text) !== withoutNumbering(diff.text) : base.text !== diff.text;
}

function sourceElement({ file, line, text }) {
  const place = `${String(file).split(/[\\/]/).at(-1)}:${line}`;
  return element("span", { className: "source", title: file }, span("muted", place), ` ${text}`);
}

function sideCell(side, line, words, changed) {
  if (!line) return span(`side ${side} absent`);
  const parts = words ? words.map((word) => (word.changed ? element("mark", {}, word.text) : word.text)) : [line.text];
  const kind = line.text.startsWith(";") ? "comment" : /^\w+:(\s|$)/.test(line.text) ? "label" : "";
  const title = line.text.length > LONG_LINE ? line.text.trim() : "";
  return span(
    `side ${side} ${changed ? "changed" : ""}`,
    ...(line.source ? [sourceElement(line.source)] : []),
    span("line-number", line.number),
    element("span", { className: `code ${kind}`, title }, ...parts),
  );
}

// The row keeps its element, by which the viewer finds its place again.
function rowElement(row) {
  const { base, diff, changed } = row;
  const words = base && diff && base.text !== diff.text ? compareWords(base.text, diff.text) : [];
  row.element = element(
    "div",
    { className: changed ? "row changed" : "row" },
    sideCell("base", base, words[0], changed),
    sideCell("diff", diff, words[1], changed),
  );
  return row.element;
}

function fragmentOf(nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  return fragment;
}

function foldElement(rows) {
  const kind = rows.some((row) => isChanged(row, false)) ? "unchanged or renumbered line" : "unchanged line";
  const fold = element("button", { type: "button", className: "fold" }, `Show ${counted(rows.length, kind)}`);
  for (const row of rows) row.element = fold;
  fold.onclick = () => {
    fold.replaceWith(fragmentOf(rows.map(rowElement)));
    byId("viewer-body").focus({ preventScroll: true });
  };
  return fold;
}

function foldedElements(rows, isFirst, isLast) {
  const head = isFirst ? 0 : CONTEXT_LINES;
  const tail = rows.length - (isLast ? 0 : CONTEXT_LINES);
  if ((isFirst && isLast) || tail - head < SHORTEST_FOLD) return rows.map(rowElement);
  return [
    ...rows.slice(0, head).map(rowElement),
    foldElement(rows.slice(head, tail)),
    ...rows.slice(tail).map(rowElement),
  ];
}

// Alternate runs of changed and unchanged rows.
function runsOf(rows) {
  const runs = [];
  for (const row of rows) {
    if (runs.length === 0 || runs.at(-1)[0].changed !== row.changed) runs.push([]);
    runs.at(-1).push(row);
  }
  return runs;
}

// Each run of changed rows is an element of the class "hunk".
function sideBySide(rows, { titles, whole, quiet }) {
  // When numbering is all that changed, it is the change.
  const hidesNumbering = quiet && rows.some((row) => isChanged(row, true) && !row.base?.text.startsWith(";"));
  for (const row of rows) row.changed = isChanged(row, hidesNumbering);
  const listing = element(
    "div",
    { className: whole ? "listing" : "listing brief" },
    element("div", { className: "row headings" }, span("side base", titles[0]), span("side diff", titles[1])),
  );
  runsOf(rows).forEach((run, i, runs) => {
    const folds = !whole && !run[0].changed;
    const lines = fragmentOf(folds ? foldedElements(run, i === 0, i === runs.length - 1) : run.map(rowElement));
    listing.append(run[0].changed ? element("div", { className: "hunk" }, lines) : lines);
  });
  return listing;
}
