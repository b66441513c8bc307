// The dialog that shows one method's listings side by side.
"use strict";

const CONTEXT_LINES = 4;
// Folding fewer lines than this would save nothing.
const SHORTEST_FOLD = 4;
const LONG_LINE = 60;
const viewer = { method: null, neighbours: [], rows: [], changes: [], position: -1 };

function isChanged({ base, diff }, quiet) {
  if (!base || !diff) return true;
  return quiet ? withoutNumbering(base.text) !== withoutNumbering(diff.text) : base.text !== diff.text;
}

function sideCell(side, line, words, changed) {
  if (!line) return span(`side ${side} absent`);
  const parts = words ? words.map((word) => (word.changed ? element("mark", {}, word.text) : word.text)) : [line.text];
  const kind = line.text.startsWith(";") ? "comment" : /^\S+:/.test(line.text) ? "label" : "";
  const code = element(
    "span",
    { className: `code ${kind}`, title: line.text.length > LONG_LINE ? line.text.trim() : "" },
    ...parts,
  );
  return span(`side ${side} ${changed ? "changed" : ""}`, span("line-number", line.number), code);
}

function rowElement({ base, diff, changed }) {
  const words = base && diff && base.text !== diff.text ? compareWords(base.text, diff.text) : [];
  return element(
    "div",
    { className: changed ? "row changed" : "row" },
    sideCell("base", base, words[0], changed),
    sideCell("diff", diff, words[1], changed),
  );
}

function foldElement(rows) {
  const kind = rows.some((row) => isChanged(row, false)) ? "unchanged or renumbered line" : "unchanged line";
  const fold = element("button", { type: "button", className: "fold" }, `Show ${counted(rows.length, kind)}`);
  fold.onclick = () => {
    fold.replaceWith(fragmentOf(rows.map(rowElement)));
    byId("viewer-body").focus({ preventScroll: true });
  };
  return fold;
}

function fragmentOf(nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  return fragment;
}

function unchangedElements(rows, isFirst, isLast) {
  const head = isFirst ? 0 : CONTEXT_LINES;
  const tail = rows.length - (isLast ? 0 : CONTEXT_LINES);
  if (byId("whole").checked || (isFirst && isLast) || tail - head < SHORTEST_FOLD) return rows.map(rowElement);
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

function listingElement() {
  const { rows, method } = viewer;
  // When numbering is all that changed, it is the change.
  const quiet = byId("quiet").checked && rows.some((row) => isChanged(row, true) && !row.base?.text.startsWith(";"));
  for (const row of rows) row.changed = isChanged(row, quiet);
  const heading = (side) => span(`side ${side}`, `${sideTitle(side)} · ${counted(method[`${side}_bytes`], "byte")}`);
  const listing = element(
    "div",
    { className: byId("whole").checked ? "listing" : "listing brief" },
    element("div", { className: "row headings" }, heading("base"), heading("diff")),
  );
  runsOf(rows).forEach((run, i, runs) => {
    if (run[0].changed) viewer.changes.push(element("div", { className: "hunk" }, fragmentOf(run.map(rowElement))));
    listing.append(
      run[0].changed ? viewer.changes.at(-1) : fragmentOf(unchangedElements(run, i === 0, i === runs.length - 1)),
    );
  });
  return listing;
}

function sideTitle(side) {
  return [side === "base" ? "Base:" : "Diff:", result[side].jit, ...result[side].options].join(" ");
}

function adviceElement(method) {
  const command = (side) =>
    `${result[side].replay_command.replace(" replay ", " disasm --diffable ")} -c ${method.context}`;
  return element(
    "div",
    { className: "advice" },
    element(
      "p",
      {},
      "Only the most interesting differences have listings. For this one, run asmdiffs again with ",
      element("code", {}, `-c ${method.context}`),
      " or a higher ",
      element("code", {}, "--listings"),
      ", or compare:",
    ),
    element("pre", {}, command("base")),
    element("pre", {}, command("diff")),
  );
}

function drawListing() {
  const body = byId("viewer-body");
  const listed = viewer.rows.length > 0;
  viewer.changes = [];
  viewer.position = -1;
  body.replaceChildren(listed ? listingElement() : adviceElement(viewer.method));
  if (listed && viewer.changes.length === 0) {
    const sections = viewer.method.sections.join(", ");
    body.prepend(
      element("p", { className: "notice" }, `The listings are equal: they do not show the change in ${sections}.`),
    );
  }
  body.scrollTop = 0;
  byId("viewer").classList.toggle("unlisted", !listed);
  byId("position").textContent = counted(viewer.changes.length, "change");
}

function stepChange(step) {
  const { changes } = viewer;
  if (changes.length === 0) return;
  changes[viewer.position]?.classList.remove("current");
  viewer.position = (Math.max(viewer.position, step < 0 ? 0 : -1) + step + changes.length) % changes.length;
  changes[viewer.position].classList.add("current");
  changes[viewer.position].scrollIntoView({ block: "start" });
  byId("position").textContent = `Change ${viewer.position + 1} of ${count(changes.length)}`;
}

// From a method with listings, the neighbours that have none are skipped.
function neighbour(step) {
  const { neighbours, method } = viewer;
  for (let i = neighbours.indexOf(method) + step; i >= 0 && i < neighbours.length; i += step) {
    if (listings.has(neighbours[i].context) || !listings.has(method.context)) return neighbours[i];
  }
  return null;
}

function stepMethod(step) {
  const method = neighbour(step);
  if (method) openMethod(method, viewer.neighbours);
}

function openMethod(method, neighbours) {
  const listing = listings.get(method.context);
  Object.assign(viewer, { method, neighbours, rows: listing ? alignListings(listing) : [] });
  byId("viewer-name").replaceChildren(...nameNodes(method.name));
  byId("viewer-facts").replaceChildren(
    span(`strong ${tone(method.change)}`, `${signed(method.change)} bytes (${signedPercent(method.percent)})`),
    ...(method.samples > 0 ? [span("strong hot", `${sampleShare(method.samples)} of samples`)] : []),
    span("", `Context ${method.context}`),
    span("", method.tier),
    span("", `Differs in ${method.sections.join(", ")}`),
  );
  byId("previous-method").disabled = neighbour(-1) === null;
  byId("next-method").disabled = neighbour(1) === null;
  if (!byId("viewer").open) byId("viewer").showModal();
  drawListing();
  byId("viewer-body").focus();
  history.replaceState(null, "", `#${method.context}`);
}

const viewerActions = [
  { id: "previous-method", key: "p", run: () => stepMethod(-1) },
  { id: "next-method", key: "n", run: () => stepMethod(1) },
  { id: "previous-change", key: "k", run: () => stepChange(-1) },
  { id: "next-change", key: "j", run: () => stepChange(1) },
  { id: "close", run: () => byId("viewer").close() },
];
for (const action of viewerActions) byId(action.id).onclick = action.run;
byId("whole").onchange = byId("quiet").onchange = drawListing;
byId("viewer").onkeydown = (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) viewerActions.find(({ key }) => key === event.key)?.run();
};
byId("viewer").onclose = () => {
  if (!byId("viewer").open) history.replaceState(null, "", location.href.split("#")[0]);
};
