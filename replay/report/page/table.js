// The table of changed methods. It sorts and filters them all, but draws only as many as have been scrolled to.
"use strict";

const ROWS_AT_A_TIME = 100;
const largestChange = result.methods.reduce((most, method) => Math.max(most, Math.abs(method.change)), 1);

function nameCell(method) {
  const open = element(
    "button",
    { type: "button", className: "name", title: method.name },
    ...nameNodes(shortName(method.name)),
  );
  return [
    element(
      "div",
      { className: "name-cell" },
      open,
      ...(listings.has(method.context) ? [span("badge", "listing")] : []),
    ),
  ];
}

function changeBar(method) {
  const bar = span(`bar ${tone(method.change)}`);
  bar.style.width = `${(50 * Math.abs(method.change)) / largestChange}%`;
  return [span("bar-track", bar)];
}

const toned = (method, text) => [span(tone(method.change), text)];
const bySize = (method) => Math.abs(method.change);
const columns = [
  {
    id: "context",
    title: "Context",
    kind: "number wide",
    ascending: true,
    key: (m) => m.context,
    cell: (m) => [m.context],
  },
  { id: "name", title: "Method", kind: "", ascending: true, key: (m) => m.sortText, cell: nameCell },
  { id: "tier", title: "Tier", kind: "wide", ascending: true, key: (m) => m.tier, cell: (m) => [m.tier] },
  {
    id: "samples",
    title: "Samples",
    kind: "number",
    key: (m) => m.samples,
    cell: (m) => [m.samples > 0 ? span("hot", sampleShare(m.samples)) : ""],
  },
  { id: "base", title: "Base", kind: "number wide", key: (m) => m.base_bytes, cell: (m) => [count(m.base_bytes)] },
  { id: "change", title: "Change", kind: "number", key: (m) => m.change, cell: (m) => toned(m, signed(m.change)) },
  {
    id: "percent",
    title: "%",
    kind: sampled ? "number wide" : "number",
    key: (m) => m.percent,
    cell: (m) => toned(m, signedPercent(m.percent)),
  },
  { id: "impact", title: "Magnitude", kind: "wide", key: bySize, cell: changeBar },
].filter((column) => sampled || column.id !== "samples");

const table = {
  column: columns.find((column) => column.id === (sampled ? "samples" : "impact")),
  ascending: false,
  // At most one of the overview's toggles, as {button, takes}, narrows the table too.
  toggle: null,
  sorted: [],
  matching: [],
};

function methodRow(method) {
  const cells = columns.map((column) =>
    element("td", { className: `${column.kind} ${column.id}` }, ...column.cell(method)),
  );
  return element("tr", { onclick: () => openMethod(method, table.matching) }, ...cells);
}

function drawMoreRows() {
  const body = byId("methods").tBodies[0];
  body.append(...table.matching.slice(body.rows.length, body.rows.length + ROWS_AT_A_TIME).map(methodRow));
  const left = table.matching.length - body.rows.length;
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show more (${count(left)} left)`;
}

function applyFilters() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [direction, tier, listed] = [byId("direction").value, byId("tier").value, byId("listed").checked];
  const tests = [
    ...words.map(
      (word) => (method) => method.searchText.includes(word) || String(method.context) === word.replace(/^#/, ""),
    ),
    direction && ((method) => Math.sign(method.change) === Number(direction)),
    tier && ((method) => method.tier === tier),
    listed && ((method) => listings.has(method.context)),
    table.toggle?.takes,
  ].filter(Boolean);
  table.matching = table.sorted.filter((method) => tests.every((test) => test(method)));
  const change = table.matching.reduce((sum, method) => sum + method.change, 0);
  byId("shown").textContent = `${count(table.matching.length)} of ${count(result.different)}, ${signed(change)} bytes`;
  byId("clear").disabled = tests.length === 0;
  byId("methods").tBodies[0].replaceChildren();
  drawMoreRows();
}

function applySort() {
  const { key } = table.column;
  const order = (left, right) => (left < right ? -1 : left > right ? 1 : 0) * (table.ascending ? 1 : -1);
  table.sorted = [...result.methods].sort(
    (a, b) => order(key(a), key(b)) || bySize(b) - bySize(a) || a.context - b.context,
  );
  for (const column of columns) {
    column.heading.ariaSort = column !== table.column ? null : table.ascending ? "ascending" : "descending";
  }
  applyFilters();
}

function setToggle(toggle) {
  if (table.toggle) table.toggle.button.ariaPressed = "false";
  table.toggle = toggle;
  if (toggle) toggle.button.ariaPressed = "true";
  applyFilters();
}

// A button that narrows the table to the methods that `takes` accepts.
function toggleButton(takes, properties, ...children) {
  const button = element("button", { type: "button", ariaPressed: "false", ...properties }, ...children);
  button.onclick = () => setToggle(table.toggle?.button === button ? null : { button, takes });
  return button;
}

function headingCell(column) {
  const sort = () => {
    table.ascending = table.column === column ? !table.ascending : Boolean(column.ascending);
    table.column = column;
    applySort();
  };
  const button = element("button", { type: "button", onclick: sort }, column.title);
  return element("th", { scope: "col", className: `${column.kind} ${column.id}` }, button);
}

function clearFilters() {
  byId("search").value = byId("direction").value = byId("tier").value = "";
  byId("listed").checked = false;
  setToggle(null);
}

function moveFocus(event) {
  const row = event.target.closest("tbody tr");
  const next = { ArrowDown: row?.nextElementSibling, ArrowUp: row?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button").focus();
}

function focusSearch(event) {
  if (event.key !== "/" || event.target === byId("search") || byId("viewer").open) return;
  event.preventDefault();
  byId("search").focus();
}

function openLinkedMethod() {
  const method = result.methods.find(({ context }) => `#${context}` === location.hash);
  if (method) openMethod(method, table.sorted);
}

function setUpTable() {
  byId("methods-card").hidden = result.methods.length === 0;
  for (const method of result.methods) {
    method.searchText = method.name.toLowerCase();
    method.sortText = shortName(method.searchText);
  }
  for (const column of columns) column.heading = byId("methods").tHead.rows[0].appendChild(headingCell(column));
  byId("tier").append(...result.tiers.filter((tier) => tier.different > 0).map(({ tier }) => new Option(tier)));
  for (const id of ["search", "direction", "tier", "listed"])
    byId(id).addEventListener(id === "search" ? "input" : "change", applyFilters);
  byId("clear").onclick = clearFilters;
  byId("more").onclick = drawMoreRows;
  byId("methods").onkeydown = moveFocus;
  document.onkeydown = focusSearch;
  const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && drawMoreRows(), {
    rootMargin: "600px",
  });
  nearEnd.observe(byId("more"));
  window.onhashchange = openLinkedMethod;
  applySort();
  openLinkedMethod();
}

setUpTable();
