// The table of methods. It sorts and filters them all, but draws only as many as have been scrolled to.

const ROWS_AT_A_TIME = 100;
const largestChange = result.methods.reduce((most, method) => Math.max(most, Math.abs(method.change)), 1);
const table = { matching: [] };
// The overview's buttons that narrow the table, as {button, takes}, by their names in the address.
const toggles = new Map();

function nameCell(row) {
  const name = nameNodes(shortName(row.name));
  const [added, gone] = [row.new, row.gone].map((sites = []) => sites.filter((site) => !isRare(site)).length);
  const badges = [
    row.list.id !== "" && span(row.status ? "badge alarm" : "badge muted", row.list.title.toLowerCase()),
    added > 0 && span("badge alarm", `${count(added)} new`),
    gone > 0 && span("badge muted", `${count(gone)} gone`),
    isChange(row) && listings.has(row.context) && span("badge wide", "listing"),
  ];
  const open = element("button", { type: "button", className: "name", title: row.name }, ...name);
  return [element("div", { className: "name-cell" }, open, span("badges", ...badges.filter(Boolean)))];
}

function changeBar(method) {
  const bar = span(`bar ${tone(method.change)}`);
  bar.style.width = `${(50 * Math.abs(method.change)) / largestChange}%`;
  return [span("bar-track", bar)];
}

const ofChange = (cell) => (row) => (isChange(row) ? cell(row) : []);
const toned = (text) => ofChange((method) => [span(tone(method.change), text(method))]);
const samplesCell = ({ samples, hot }) => (samples > 0 ? [span(hot ? "hot" : "muted", sampleShare(samples))] : []);
// Columns of the kind "roomy" are the first to go on a narrow screen, and then those that are "wide".
const columns = [
  { id: "rank", title: "Rank", kind: "number wide", ascending: true, key: (m) => m.rank },
  { id: "context", title: "Context", kind: "number roomy", ascending: true, key: (m) => m.context },
  {
    id: "name",
    title: "Method",
    kind: "",
    ascending: true,
    key: (m) => (m.sortText ??= shortName(m.name).toLowerCase()),
    cell: nameCell,
  },
  { id: "tier", title: "Tier", kind: "roomy", ascending: true, key: (m) => m.tier },
  { id: "samples", title: "Samples", kind: "number", key: (m) => m.samples, cell: samplesCell },
  {
    id: "base",
    title: "Base",
    kind: "number roomy",
    key: (m) => m.base_bytes,
    cell: (m) => (m.base_bytes ? [count(m.base_bytes)] : []),
  },
  { id: "change", title: "Change", kind: "number", key: (m) => m.change, cell: toned((m) => signed(m.change)) },
  {
    id: "percent",
    title: "%",
    kind: sampled ? "number wide" : "number",
    key: (m) => m.percent,
    cell: toned((m) => signedPercent(m.percent)),
  },
  {
    id: "impact",
    title: "Magnitude",
    kind: "roomy",
    key: (m) => m.change && Math.abs(m.change),
    cell: ofChange(changeBar),
  },
].filter((column) => sampled || column.id !== "samples");

function methodRow(row) {
  const cells = columns.map(({ kind, id, cell, key }) =>
    element("td", { className: `${kind} ${id}` }, ...(cell?.(row) ?? [key(row) ?? ""])),
  );
  return element("tr", row.context ? { onclick: () => followLink(row.context) } : { className: "inert" }, ...cells);
}

function drawRows(least) {
  const body = byId("methods").tBodies[0];
  body.append(fragmentOf(table.matching.slice(body.rows.length, least + ROWS_AT_A_TIME).map(methodRow)));
  const left = table.matching.length - body.rows.length;
  byId("more").hidden = left === 0;
  byId("more").textContent = `Show more (${count(left)} left)`;
  return body.rows;
}

const drawMoreRows = () => drawRows(byId("methods").tBodies[0].rows.length);

// The address names a column, with a minus before it for the descending order.
function orderOf(sort = "rank") {
  const column = columns.find(({ id }) => id === sort.replace(/^-/, "")) ?? columns[0];
  return { column, ascending: !sort.startsWith("-") };
}

function sortRows(rows, { column, ascending }) {
  const order = (left, right) => (left < right ? -1 : left > right ? 1 : 0) * (ascending ? 1 : -1);
  const lacks = (row) => Number(column.key(row) === undefined);
  rows.sort((a, b) => lacks(a) - lacks(b) || order(column.key(a), column.key(b)) || (a.rank ?? 0) - (b.rank ?? 0));
}

function hasWord(row, word) {
  row.searchText ??= searchText(row.name);
  return row.searchText.includes(word) || String(row.context) === word.replace(/^#/, "");
}

function filtersOf({ search = "", size, tier, listed, only }) {
  return [
    ...searchWords(search).map((word) => (row) => hasWord(row, word)),
    size && ((row) => tone(row.change) === size && isChange(row)),
    tier && ((row) => row.tier === tier),
    listed && ((row) => isChange(row) && listings.has(row.context)),
    toggles.get(only)?.takes,
  ].filter(Boolean);
}

function drawTable(state) {
  const filters = filtersOf(state);
  const chosen = lists.find(({ id }) => id !== "" && id === state.list);
  // A filter looks in every list, unless one was chosen.
  const rows = chosen?.rows ?? (filters.length > 0 || lists[0].rows.length === 0 ? allRows : lists[0].rows);
  table.matching = rows.filter((row) => filters.every((takes) => takes(row)));
  const order = orderOf(state.sort);
  sortRows(table.matching, order);

  for (const id of ["search", "list", "size", "tier"]) byId(id).value = state[id] ?? "";
  byId("listed").checked = Boolean(state.listed);
  byId("clear").disabled = filters.length === 0 && !chosen;
  for (const [name, { button }] of toggles) button.ariaPressed = String(name === state.only);
  for (const column of columns) {
    column.heading.ariaSort = column !== order.column ? null : order.ascending ? "ascending" : "descending";
  }
  const change = table.matching.reduce((sum, row) => sum + (row.change ?? 0), 0);
  byId("shown").textContent = `${count(table.matching.length)} of ${count(allRows.length)}, ${signed(change)} bytes`;
  byId("methods").tBodies[0].replaceChildren();
  drawRows(0);
}

function changeTable(changes) {
  changeAddress({ ...changes, row: "" });
  const { top } = byId("methods-card").getBoundingClientRect();
  if (top < 0 || top > innerHeight - 150) byId("methods-card").scrollIntoView();
}

// A button that narrows the table to the methods that `takes` accepts.
function toggleButton(name, takes, properties, ...children) {
  const button = element("button", { type: "button", ariaPressed: "false", ...properties }, ...children);
  button.onclick = () => changeTable({ only: readAddress().only === name ? "" : name });
  toggles.set(name, { button, takes: (row) => isChange(row) && takes(row) });
  return button;
}

function headingCell(column) {
  const sort = () => {
    const order = orderOf(readAddress().sort);
    const ascending = order.column === column ? !order.ascending : column.ascending;
    changeTable({ sort: `${ascending ? "" : "-"}${column.id}` });
  };
  const button = element("button", { type: "button", onclick: sort }, column.title);
  return element("th", { scope: "col", className: `${column.kind} ${column.id}` }, button);
}

const focusRow = (index) => drawRows(index)[index]?.querySelector("button").focus();

function handleKey(event) {
  const inSearch = event.target === byId("search");
  const index = inSearch ? -1 : event.target.closest("#methods tbody tr")?.sectionRowIndex;
  if (byId("viewer").open || event.ctrlKey || event.metaKey || event.altKey) return;
  if ((event.key === "/" && !inSearch) || (event.key === "ArrowUp" && index === 0)) byId("search").focus();
  else if (event.key === "ArrowDown" && index !== undefined) focusRow(index + 1);
  else if (event.key === "ArrowUp" && index > 0) focusRow(index - 1);
  else if (event.key === "Enter" && inSearch) byId("methods").tBodies[0].rows[0]?.click();
  else return;
  event.preventDefault();
}

function setUpTable() {
  byId("methods-card").hidden = allRows.length === 0;
  for (const column of columns) column.heading = byId("methods").tHead.rows[0].appendChild(headingCell(column));
  const offered = lists.filter((list) => list.id === "" || list.rows.length > 0);
  byId("list").append(...offered.map(({ id, title, rows }) => new Option(`${title} (${count(rows.length)})`, id)));
  byId("list").hidden = offered.length === 1;
  byId("tier").append(...result.tiers.filter((tier) => tier.different > 0).map(({ tier }) => new Option(tier)));
  byId("search").oninput = () => changeTable({ search: byId("search").value });
  for (const id of ["list", "size", "tier"]) byId(id).onchange = () => changeTable({ [id]: byId(id).value });
  byId("listed").onchange = () => changeTable({ listed: byId("listed").checked ? "1" : "" });
  byId("clear").onclick = () => changeTable({ search: "", list: "", size: "", tier: "", listed: "", only: "" });
  byId("more").onclick = drawMoreRows;
  document.onkeydown = handleKey;
  const nearEnd = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && drawMoreRows(), {
    rootMargin: "600px",
  });
  nearEnd.observe(byId("more"));
}
