// Two listings, or two inline trees, side by side.

const CONTEXT_LINES = 4;
// Folding fewer lines than this would save nothing.
const SHORTEST_FOLD = 4;
const LONG_LINE = 60;

// Each line that is an instruction learns its number among them, and where a source line starts.
function listingRows(listing) {
  const rows = alignTexts(listing.base, listing.diff, [withoutNumbering, mnemonic]);
  for (const side of SIDES) {
    const instructions = rows.map((row) => row[side]).filter(isInstruction);
    instructions.forEach((line, index) => {
      line.instruction = index;
    });
    for (const source of listing[`${side}_source`] ?? []) {
      if (instructions[source?.instruction]) instructions[source.instruction].source = source;
    }
  }
  findTrivialRows(rows);
  return rows;
}

// A call and the inline that it became share a row.
const treeRows = (listing) =>
  alignTexts(listing.base_inlines, listing.diff_inlines, [(line) => line, (line) => line.replace(/\S+ (\S+).*/, "$1")]);

const differs = ({ base, diff, hasOtherArgument }) => base?.text !== diff?.text || Boolean(hasOtherArgument);

function sourceElement({ file, line, text }) {
  const place = placeOf({ file: String(file), line });
  return element("span", { className: "source", title: file }, span("muted", place), ` ${text}`);
}

function sideCell(side, line, words, changed) {
  if (!line) return span(`side ${side} absent`);
  const parts = words ? words.map((word) => (word.changed ? element("mark", {}, word.text) : word.text)) : [line.text];
  const kind = line.text.startsWith(";") ? "comment" : /^\w+:(\s|$)/.test(line.text) ? "label" : "";
  const title = line.text.length > LONG_LINE ? line.text.trim() : "";
  const source = line.mark?.source ?? line.source;
  return span(
    `side ${side} ${changed ? "changed" : ""} ${line.mark ? "marked" : ""}`,
    ...(source ? [sourceElement(source)] : []),
    span("line-number", line.number),
    element("span", { className: `code ${kind}`, title }, ...parts),
  );
}

// The row keeps its element, by which the viewer finds its place again.
function rowElement(row) {
  const { base, diff, changed } = row;
  const words = base && diff && changed ? compareWords(base.text, diff.text) : [];
  row.element = element(
    "div",
    { className: changed ? "row changed" : "row" },
    sideCell("base", base, words[0], changed),
    sideCell("diff", diff, words[1], changed),
  );
  return row.element;
}

function foldElement(rows) {
  const kind = rows.some(differs) ? "unchanged or renumbered line" : "unchanged line";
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

const standsOut = (row) => row.changed || Boolean(row.base?.mark || row.diff?.mark);

// Runs of changed rows, of others that are marked, and of the rest.
function runsOf(rows) {
  const runs = [];
  for (const row of rows) {
    const first = runs.at(-1)?.[0];
    if (!first || first.changed !== row.changed || standsOut(first) !== standsOut(row)) runs.push([]);
    runs.at(-1).push(row);
  }
  return runs;
}

// Each run of changed rows is an element of the class "hunk".
function sideBySide(rows, { titles, whole, quiet, isLone }) {
  // When trivia are all that changed, they are the change.
  const hidesTrivia = quiet && rows.some((row) => differs(row) && !row.isTrivial);
  for (const row of rows) row.changed = !isLone && differs(row) && !(hidesTrivia && row.isTrivial);
  const listing = element(
    "div",
    { className: whole ? "listing" : "listing brief" },
    element(
      "div",
      { className: "row headings" },
      ...SIDES.map((side, i) => element("span", { className: `side ${side}`, title: titles[i] }, titles[i])),
    ),
  );
  runsOf(rows).forEach((run, i, runs) => {
    const folds = !whole && !standsOut(run[0]);
    const lines = fragmentOf(folds ? foldedElements(run, i === 0, i === runs.length - 1) : run.map(rowElement));
    listing.append(run[0].changed ? element("div", { className: "hunk" }, lines) : lines);
  });
  return listing;
}
