// The table of methods: its columns and its filters.

const largestChange = result.methods.reduce((most, method) => Math.max(most, Math.abs(method.change)), 1);
// What the overview can narrow the table to, by its name in the address: {title, takes(row), button, site}.
const subsets = new Map();

function nameCell(row, name) {
  const [added, gone] = [row.new, row.gone].map((sites = []) => sites.filter((site) => !isRare(site)).length);
  const badges = [
    row.list.id !== "" && span(row.status ? "badge alarm" : "badge muted", row.list.title.toLowerCase()),
    added > 0 && span(row.profile_only ? "badge muted" : "badge alarm", `${count(added)} new`),
    gone > 0 && span("badge muted", `${count(gone)} gone`),
    listings.has(row.context) && span("badge wide", "listing"),
  ];
  const open = name(...nameNodes(shortName(row.name)));
  return [element("div", { className: "name-cell" }, open, span("badges", ...badges.filter(Boolean)))];
}

function changeBar(method) {
  const bar = span(`bar ${tone(method.change)}`);
  bar.style.width = `${(50 * Math.abs(method.change)) / largestChange}%`;
  return [span("bar-track", bar)];
}

const ofChange = (cell) => (row) => (isChange(row) ? cell(row) : []);
const toned = (text) => ofChange((method) => [span(tone(method.change), text(method))]);

const samplesCell = (method) =>
  method.samples > 0 ? [span(method.hot ? "hot" : "muted", sampleShare(method.samples))] : [];

// Columns of the kind "roomy" are the first to go on a narrow screen, and then those that are "wide".
const columns = [
  { id: "rank", title: "Rank", kind: "number wide", ascending: true, key: (m) => m.rank },
  { id: "context", title: "Context", kind: "number roomy", ascending: true, key: (m) => m.context },
  nameColumn(nameCell),
  { id: "tier", title: "Tier", kind: "roomy", ascending: true, key: (m) => m.tier },
  sampled && {
    id: "samples",
    title: "Samples",
    hint: "In its own code",
    kind: hasBothTimes ? "number roomy" : "number",
    key: (m) => m.samples,
    cell: samplesCell,
  },
  hasBothTimes && {
    id: "time",
    title: "Time",
    hint: "Each side's samples, with the callees",
    kind: "number",
    key: (m) => m.time?.change,
    cell: (m) => (m.time ? timeNodes(m.time) : []),
  },
  !hasBothTimes && {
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
  !hasBothTimes && {
    id: "impact",
    title: "Magnitude",
    kind: "roomy",
    key: (m) => m.change && Math.abs(m.change),
    cell: ofChange(changeBar),
  },
].filter(Boolean);

function filtersOf({ search, size, tier, listed, only }) {
  return [
    ...searchWords(search || "").map((word) => (row) => hasWord(row, word)),
    size && ((row) => tone(row.change) === size && isChange(row)),
    tier && ((row) => row.tier === tier),
    listed && ((row) => listings.has(row.context)),
    subsets.has(only) && ((row) => isChange(row) && subsets.get(only).takes(row)),
  ].filter(Boolean);
}

const chosenList = () => lists.find(({ id }) => id !== "" && id === address.list);

// A filter looks in every list, unless one was chosen.
function matchingRows() {
  const filters = filtersOf(address);
  const rows = chosenList()?.rows ?? (filters.length > 0 || lists[0].rows.length === 0 ? allRows : lists[0].rows);
  return rows.filter((row) => filters.every((takes) => takes(row)));
}

// Each whole is a figure of the headline, or the length of a list.
function describeRows(rows) {
  const list = chosenList();
  if (list && list.id !== "profile") return `${count(rows.length)} of ${count(list.rows.length)}`;
  const changed = rows.filter(isChange);
  const bytes = signed(sum(changed, (row) => row.change));
  const others = rows.length > changed.length ? `, and ${count(rows.length - changed.length)} from other lists` : "";
  return `${count(changed.length)} of the ${count(result.different)} with a difference (${bytes} bytes)${others}`;
}

// Among the methods of a finding, each opens at that site.
function targetOf(row) {
  const site = subsets.get(address.only)?.site;
  return row.context && (site ? targetOfSite(row, site) : { open: row.context });
}

const offeredLists = lists.filter((list) => list.id === "" || list.rows.length > 0);
byId("list").append(...offeredLists.map(({ id, title, rows }) => new Option(`${title} (${count(rows.length)})`, id)));
if (lists[0].rows.length === 0) byId("list").options[0].text = "All lists";
byId("list").hidden = offeredLists.length === 1;
byId("tier").append(...result.tiers.filter((tier) => tier.different > 0).map(({ tier }) => new Option(tier)));
byId("methods-card").hidden = allRows.length === 0;

const table = methodTable({
  columns,
  controls: ["search", "list", "size", "tier", "listed"],
  otherFilters: ["only"],
  first: ITEMS_AT_A_TIME,
  matching: matchingRows,
  targetOf,
  describe: describeRows,
});
// Nothing lies below the table, so it grows as it is scrolled.
new IntersectionObserver((entries) => entries.at(-1).isIntersecting && table.list.extend(), {
  rootMargin: "600px",
}).observe(table.list.more);

followAddress(["only"], () => {
  for (const [name, { button }] of subsets) if (button) button.ariaPressed = String(name === address.only);
  byId("narrowed").hidden = !subsets.has(address.only);
  byId("narrowed").textContent = `Only these: ${subsets.get(address.only)?.title}`;
});

// A button that narrows the table to the methods that `takes` accepts.
function toggleButton(name, takes, properties, ...children) {
  const button = element("button", { type: "button", ...properties }, ...children);
  button.onclick = () => table.narrow({ only: address.only === name ? "" : name }, button);
  subsets.set(name, { title: name, takes, button });
  return button;
}
