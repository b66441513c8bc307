// One method: its findings, its source and its assembly. Choosing anything in one shows it in the other two.

// What is open: its detail, and for each instruction, source line and frame, its row.
let opened = null;

const lineKey = (file, line) => `${file}:${line}`;

function reveal(node) {
  const pane = node?.closest("#panes > *");
  if (!pane) return;
  const above = node.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (above < 0 || above > pane.clientHeight - 40) pane.scrollTop += above - pane.clientHeight / 3;
}

// Chooses the instructions that `takes` accepts, and their source lines unless others are given. `row` is what was
// clicked, whose pane stays where it is.
function choose(row, takes, lines) {
  const instructions = opened.instructions.filter(takes);
  for (const node of document.querySelectorAll(".chosen")) node.classList.remove("chosen");
  const findings = instructions.flatMap((it) => opened.sites.get(it.offset) ?? opened.frames[it.frame] ?? []);
  const groups = [
    instructions.map((instruction) => instruction.row),
    (lines ?? instructions.map((instruction) => instruction.key)).flatMap((key) => opened.lines.get(key) ?? []),
    row?.closest("#findings") ? [] : findings,
  ];
  row?.classList.add("chosen");
  for (const rows of groups) {
    for (const node of rows) node.classList.add("chosen");
    if (rows[0]?.closest("#panes > *") !== row?.closest("#panes > *")) reveal(rows[0]);
  }
}

function choosable(className, onChoose, ...children) {
  const row = element("div", { className: `choice ${className}`, tabIndex: 0 }, ...children);
  row.onclick = (event) => event.target.closest("a") || onChoose(row);
  row.onkeydown = (event) => event.key === "Enter" && row.onclick(event);
  return row;
}

function heat(samples) {
  const cell = span("heat", shareIfAny(samples, opened.samples));
  cell.style.setProperty("--share", `${(100 * samples) / opened.samples}%`);
  return opened.samples > 0 ? [cell] : [];
}

// The most optimised code of that name, which is also the first in the ranking.
function calleeLink(name) {
  const callee = name && result.methods.find((method) => method.name === name);
  return callee ? [" ", element("a", { href: addressWith({ open: callee.context, at: "" }) }, "open")] : [];
}

// `sites` are those that the row stands for.
function siteRow(kind, site, sites = [site]) {
  const owner = (kind === "allocations" || kind === "costs") && site.method && site.inline !== undefined;
  const row = choosable(
    `site ${kind}`,
    (clicked) => choose(clicked, (it) => opened.sites.get(it.offset) === row || it.offset === site.offset),
    ...(sites.length > 1 ? [span("muted", `${count(sites.length)} × `)] : []),
    ...siteTitle(kind, site),
    ...(site.through?.length ? [throughChain(site.through)] : []),
    ...(owner ? [span("muted", ` in ${briefName(site.method)}`)] : []),
    ...siteLine(site),
    ...siteMarks(site),
    ...calleeLink(site.callee),
    ...siteRemarks(site),
  );
  if (!site.through) for (const { offset } of sites) opened.sites.set(offset, row);
  return row;
}

// Those that read the same share a row, and so do all write barriers outside loops, which come last.
function costRows(costs) {
  const isPlain = (site) => site.kind === "write_barrier" && !site.in_loop;
  const keyOf = (site) =>
    JSON.stringify([site.text, site.helper, site.method, site.line, site.near, site.how_often, site.only_throws]);
  const groups = Map.groupBy(
    costs.filter((site) => !isPlain(site)),
    keyOf,
  );
  const barriers = costs.filter(isPlain);
  return [
    ...[...groups.values()].map((sites) => siteRow("costs", sites[0], sites)),
    ...(barriers.length > 0 ? [siteRow("costs", { text: "write barrier outside loops" }, barriers)] : []),
  ];
}

// Frame 0 is the method, and frame N its Nth inline. They are in preorder.
function inlineRow(inline, frame) {
  const { inlines, bodies } = opened.detail;
  const after = inlines.findIndex((other, index) => index >= frame && other.depth <= inline.depth);
  const end = after < 0 ? inlines.length + 1 : after + 1;
  const [file, first, last] = bodies[frame] ?? [0, 1, 0];
  const body = Array.from({ length: last - first + 1 }, (_, index) => lineKey(file, first + index));
  const caller = bodies[(inline.inline ?? -1) + 1];
  const lines = [...body, ...(caller && inline.line ? [lineKey(caller[0], inline.line)] : [])];
  opened.frames[frame] = choosable(
    "inline",
    (clicked) => choose(clicked, (it) => it.frame >= frame && it.frame < end, lines),
    span("muted", inline.dispatch ? "guarded, inlined " : "inlined "),
    briefName(inline.callee),
    ...siteLine(inline),
    ...(inline.samples ? [" ", span("hot", shareIfAny(inline.samples, opened.samples))] : []),
    ...siteRemarks(inline),
  );
  opened.frames[frame].title = `${inline.callee}\n“${inline.reason}”${meaningOf(inline.reason)}`;
  return opened.frames[frame];
}

function inlineTree({ inlines, calls }) {
  const lists = [0, ...inlines].map(() => element("ul", { className: "tree" }));
  const items = [
    ...inlines.map((site, index) => ({ site, nodes: [inlineRow(site, index + 1), lists[index + 1]] })),
    ...calls.map((site) => ({ site, nodes: [siteRow("calls", site)] })),
  ];
  const order = ({ site }) => site.il_offset ?? Number.MAX_SAFE_INTEGER;
  for (const { site, nodes } of items.sort((left, right) => order(left) - order(right)))
    lists[(site.inline ?? -1) + 1].append(element("li", {}, ...nodes));
  return lists[0];
}

function findings(detail) {
  const { inlines, calls } = detail;
  const heading = (title, note) => element("h2", {}, title, element("small", {}, note));
  const allocations = [...detail.allocations, ...detail.reached_allocations];
  const unseen = detail.unfollowed.length + detail.unfollowed_side_paths;
  return [
    heading("Allocations", allocations.length === 0 && unseen > 0 ? "0 found" : count(allocations.length)),
    ...allocations.map((site) => siteRow("allocations", site)),
    ...(unseen > 0 ? [heading("Not followed", notFollowed(detail))] : []),
    ...detail.unfollowed.map((site) => siteRow("calls", site)),
    heading("Range checks", count(detail.range_checks.length)),
    ...detail.range_checks.map((site) => siteRow("range_checks", site)),
    heading("Other costs", count(detail.costs.length)),
    ...costRows(detail.costs),
    heading("Inlines and calls", `${counted(inlines.length, "inline")}, ${counted(calls.length, "call")}`),
    inlineTree(detail),
  ];
}

function sourceRow(file, line, text) {
  const key = lineKey(file, line);
  const instructions = opened.byLine.get(key) ?? [];
  const samples = instructions.reduce((sum, instruction) => sum + instruction.samples, 0);
  const parts = [...heat(samples), span("gutter", String(line)), span("text", text)];
  const onChoose = (clicked) => choose(clicked, (it) => it.key === key);
  const row = choosable(instructions.length > 0 ? "line" : "line muted", onChoose, ...parts);
  opened.lines.set(key, row);
  return row;
}

// The method's lines, then each inlinee's once. Without the file there are only the numbers of the lines that have code.
function source({ bodies, inlines, name }) {
  const nodes = [];
  const strays = opened.instructions.filter((it) => it.line).map((it) => [it.file, it.line, it.line]);
  [...bodies, ...strays].forEach((body, frame) => {
    const [file, first, last] = body ?? [0, 1, 0];
    const { path, lines } = result.files[file] ?? {};
    const numbers = Array.from({ length: last - first + 1 }, (_, index) => first + index).filter(
      (line) => !opened.lines.has(lineKey(file, line)) && (line in lines || opened.byLine.has(lineKey(file, line))),
    );
    if (numbers.length === 0) return;
    const indent = Math.min(...numbers.map((line) => (lines[line] ?? "").search(/\S/)).filter((at) => at >= 0));
    const title = frame >= bodies.length ? "" : briefName(frame > 0 ? inlines[frame - 1].callee : name);
    nodes.push(element("h2", { title: path }, fileName(path), element("small", {}, title)));
    nodes.push(...numbers.map((line) => sourceRow(file, line, (lines[line] ?? "").slice(indent))));
  });
  return nodes;
}

function codeRow(entry) {
  if (entry.startsWith?.("G_M")) return [element("div", { className: "label" }, entry.split(" ")[0])];
  if (typeof entry === "string") return [element("div", { className: "comment" }, entry)];
  const [text, offset, frame, samples, note, file, line] = entry;
  if (text.startsWith("align")) return [];
  const instruction = { offset, frame, samples, file, line, key: line && lineKey(file, line) };
  const brief = text.includes(":") ? text.replace(/(?<=[ [\](,:])(?:[A-Za-z_]\w*\.)+(?=[\w<])/g, "") : text;
  const parts = [span("gutter", hex(offset)), span("text", brief, span("comment", note && `  ; ${shortName(note)}`))];
  instruction.row = choosable("instruction", (row) => choose(row, (it) => it.row === row), ...heat(samples), ...parts);
  Object.assign(instruction.row, { tabIndex: -1, title: brief === text ? "" : text });
  opened.instructions.push(instruction);
  return [instruction.row];
}

function showDetail(detail) {
  const samples = detail.code.reduce((sum, entry) => sum + (typeof entry === "string" ? 0 : entry[3]), 0);
  opened = { detail, samples, instructions: [], frames: [], lines: new Map(), sites: new Map() };
  const fill = (id, nodes) => {
    byId(id).replaceChildren();
    for (const node of nodes) byId(id).append(node);
    byId(id).hidden = nodes.length === 0;
    byId(id).scrollTop = 0;
  };
  fill("code", detail.code.flatMap(codeRow));
  opened.byLine = Map.groupBy(opened.instructions, (instruction) => instruction.key);
  fill("findings", findings(detail));
  fill("source", source(detail));
  for (const instruction of opened.instructions)
    instruction.row.classList.toggle("is-site", opened.sites.has(instruction.offset));
}

// `at` is an offset in the code. Without it, the hottest instruction is chosen.
function showMethod(method, at) {
  const detail = withTexts(method.detail);
  const facts = [
    method.tier,
    `Context ${method.context}`,
    `Process ${method.process}`,
    counted(method.bytes, "byte"),
    detail && counted(detail.instructions, "instruction"),
    detail && `A frame of ${counted(detail.frame_bytes, "byte")}`,
    method.samples && `${counted(method.samples, "sample")}, ${shareIfAny(method.samples, result.samples)} of all`,
  ];
  byId("method-name").replaceChildren(...nameNodes(method.name));
  byId("facts").replaceChildren(...facts.filter(Boolean).map((fact) => span("", fact)));
  byId("panes").hidden = !detail;
  const command = element("pre", {}, `${result.command} -c ${method.context}`);
  byId("method-notices").replaceChildren(
    ...(detail ? [] : [notice("The page has no room for this method's code. To see it:"), command]),
  );
  if (!detail) return;
  showDetail(detail);
  const hottest = opened.instructions.reduce((best, it) => (it.samples > (best?.samples ?? 0) ? it : best), null);
  choose(null, (it) => (at ? String(it.offset) === at : it === hottest));
}
