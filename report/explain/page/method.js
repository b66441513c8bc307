// One method: its findings, its source and its assembly. Choosing anything in one shows it in the other two.

// What is open: its detail, its instructions, and the rows of its sites (by offset) and frames.
let opened = null;

const lineKey = (file, line) => `line-${file}-${line}`;

// The rows of the instructions that `takes` accepts, of their findings, and of their lines unless others are given.
function rowsFor(takes, { lines, withFindings = true } = {}) {
  const instructions = opened.instructions.filter(takes);
  const own = withFindings ? instructions : [];
  return [
    ...instructions.map((instruction) => instruction.row),
    ...(lines ?? instructions.map((instruction) => instruction.key)).flatMap((key) => choices.get(key)?.row ?? []),
    ...own.flatMap((instruction) => opened.sites.get(instruction.offset) ?? []),
    ...own.flatMap((instruction) =>
      opened.sites.has(instruction.offset) ? [] : (opened.frames[instruction.frame] ?? []),
    ),
  ];
}

function calleeLink(name) {
  const callee = methodsByName.get(name);
  return callee ? [" ", rowLink({ open: callee.context }, "open")] : [];
}

// `sites` are those that the row stands for.
function siteRow(kind, site, sites = [site]) {
  const owner = (kind === "allocations" || kind === "costs") && site.method && site.inline !== undefined;
  const offsets = new Set(sites.map(({ offset }) => offset));
  const row = choosable(
    sites[0].key,
    () => rowsFor((it) => offsets.has(it.offset), { withFindings: false }),
    `site ${kind}`,
    ...hotShare(sum(sites, withCallees), opened.samples),
    ...(sites.length > 1 ? [span("muted", `${count(sites.length)} × `)] : []),
    ...siteTitle(kind, site),
    ...(site.through?.length ? [throughChain(site.through)] : []),
    ...(owner ? [span("muted", ` in ${briefName(site.method)}`)] : []),
    ...siteLine(site),
    ...siteMarks(site),
    ...calleeLink(site.callee),
    ...siteRemarks(kind, site, opened.tier),
  );
  for (const { key } of sites) choices.set(key, choices.get(sites[0].key));
  if (!site.through) for (const offset of offsets) opened.sites.set(offset, row);
  return row;
}

const hottestFirst = (sites) => sites.toSorted((left, right) => withCallees(right) - withCallees(left));

// Those that read the same share a row, and so do all write barriers outside loops, which come last.
function costRows(costs) {
  const isPlain = (site) => site.kind === "write_barrier" && !site.in_loop;
  const keyOf = (site) =>
    JSON.stringify([site.text, site.helper, site.method, site.line, site.near, site.how_often, site.only_throws]);
  const groups = Map.groupBy(hottestFirst(costs.filter((site) => !isPlain(site))), keyOf);
  const barriers = costs.filter(isPlain);
  return [
    ...[...groups.values()].map((sites) => siteRow("costs", sites[0], sites)),
    ...(barriers.length > 0 ? [siteRow("costs", { text: "write barrier outside loops" }, barriers)] : []),
  ];
}

const numbersFrom = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

// Frame 0 is the method, and frame N its Nth inline. They are in preorder.
function rowsOfInline(inline, frame) {
  const { inlines, bodies } = opened.detail;
  const after = inlines.findIndex((other, index) => index >= frame && other.depth <= inline.depth);
  const end = after < 0 ? inlines.length + 1 : after + 1;
  const [file, first, last] = bodies[frame] ?? [0, 1, 0];
  const body = numbersFrom(first, last).map((line) => lineKey(file, line));
  const caller = bodies[(inline.inline ?? -1) + 1];
  const lines = [...body, ...(caller && inline.line ? [lineKey(caller[0], inline.line)] : [])];
  return rowsFor((it) => it.frame >= frame && it.frame < end, { lines, withFindings: false });
}

function inlineRow(inline, frame) {
  opened.frames[frame] = choosable(
    `inline-${frame}`,
    () => rowsOfInline(inline, frame),
    "inline",
    ...hotShare(withCallees(inline), opened.samples),
    span("muted", inline.dispatch ? "guarded, inlined " : "inlined "),
    briefName(inline.callee),
    ...siteLine(inline),
    ...siteRemarks("inlines", inline),
  );
  opened.frames[frame].title = `${inline.callee}${inline.reason ? `\nInlined: ${inPlainWords(inline.reason)}` : ""}`;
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

function callerRow({ name, context, samples }) {
  const opens = methodsByContext.has(String(context)) ? [" ", rowLink({ open: context }, "open")] : [];
  return choosable(
    `caller-${context}`,
    () => [],
    "caller",
    ...hotShare(samples, opened.samples),
    briefName(name),
    ...opens,
  );
}

const paneHeading = (title, note) => element("h4", {}, title, " ", element("small", {}, note));

function findings(detail, callers = []) {
  const { inlines, calls } = detail;
  for (const list of [...SITE_KINDS, "reached_allocations", "unfollowed"])
    for (const [index, site] of detail[list].entries()) site.key = `${list}-${index}`;
  const allocations = hottestFirst([...detail.allocations, ...detail.reached_allocations]);
  const unseen = detail.unfollowed.length + detail.unfollowed_side_paths;
  return [
    ...(callers.length > 0 ? [paneHeading("Called by", ""), ...callers.map(callerRow)] : []),
    paneHeading("Allocations", allocations.length === 0 && unseen > 0 ? "0 found" : count(allocations.length)),
    ...allocations.map((site) => siteRow("allocations", site)),
    paneHeading("Range checks", count(detail.range_checks.length)),
    ...hottestFirst(detail.range_checks).map((site) => siteRow("range_checks", site)),
    paneHeading("Other costs", count(detail.costs.length)),
    ...costRows(detail.costs),
    paneHeading("Inlines and calls", `${counted(inlines.length, "inline")}, ${counted(calls.length, "call")}`),
    inlineTree(detail),
    ...(unseen > 0 ? [paneHeading("Not followed", notFollowed(detail))] : []),
    ...detail.unfollowed.map((site) => siteRow("calls", site)),
  ];
}

function sourceRow(file, line, text) {
  const key = lineKey(file, line);
  const instructions = opened.byLine.get(key) ?? [];
  const samples = sum(instructions, (instruction) => instruction.row.samples);
  const parts = [...heat(samples, opened.samples), span("gutter", String(line)), span("text", text)];
  return choosable(
    key,
    () => rowsFor((it) => it.key === key),
    instructions.length > 0 ? "line" : "line muted",
    ...parts,
  );
}

// The method's lines, then each inlinee's once. Without the file there are only the numbers of the lines that have code.
function source({ bodies, inlines, name }) {
  const strays = opened.instructions.filter((it) => it.line).map((it) => [it.file, it.line, it.line]);
  return [...bodies, ...strays].flatMap((body, frame) => {
    const [file, first, last] = body ?? [0, 1, 0];
    const { path, lines } = result.files[file] ?? {};
    const numbers = numbersFrom(first, last).filter(
      (line) => !choices.has(lineKey(file, line)) && (line <= lines.length || opened.byLine.has(lineKey(file, line))),
    );
    if (numbers.length === 0) return [];
    const textOf = (line) => lines[line - 1] ?? "";
    const indents = numbers.map((line) => textOf(line).search(/\S/)).filter((at) => at >= 0);
    const indent = indents.reduce((least, at) => Math.min(least, at), Infinity);
    const title = frame >= bodies.length ? "" : briefName(frame > 0 ? inlines[frame - 1].callee : name);
    return [
      Object.assign(paneHeading(fileName(path), title), { title: path }),
      ...numbers.map((line) => sourceRow(file, line, textOf(line).slice(indent))),
    ];
  });
}

function codeRow(entry) {
  if (entry.startsWith?.("G_M")) return [element("div", { className: "label" }, entry.split(" ")[0])];
  if (typeof entry === "string") return [element("div", { className: "comment" }, entry)];
  const [text, offset, frame, own, note, file, line] = entry;
  if (text.startsWith("align")) return [];
  const samples = own + (opened.called.get(offset) ?? 0);
  const instruction = { offset, frame, file, line, key: line && lineKey(file, line) };
  const brief = text.includes(":") ? text.replace(/(?<=[ [\](,:])(?:[A-Za-z_]\w*\.)+(?=[\w<])/g, "") : text;
  const parts = [span("gutter", hex(offset)), span("text", brief, span("comment", note && `  ; ${shortName(note)}`))];
  const mark = () => rowsFor((it) => it === instruction);
  instruction.row = choosable(`code-${offset}`, mark, "instruction", ...heat(samples, opened.samples), ...parts);
  Object.assign(instruction.row, { samples, title: brief === text ? "" : text });
  opened.instructions.push(instruction);
  return [instruction.row];
}

function fillPanes(method, detail) {
  const sampledInstructions = detail.sampled_instructions ?? [];
  opened = {
    detail,
    tier: method.tier,
    samples: sum(sampledInstructions, withCallees),
    called: new Map(sampledInstructions.map((it) => [it.offset, it.callee_samples])),
    instructions: [],
    frames: [],
    sites: new Map(),
  };
  const shares = opened.samples > 0 ? `% of the ${counted(opened.samples, "sample")} in it and its callees` : "";
  fillPane("code", "Assembly", shares, detail.code.flatMap(codeRow));
  opened.byLine = Map.groupBy(opened.instructions, (instruction) => instruction.key);
  fillPane("findings", "Findings", shares, findings(detail, method.callers));
  fillPane("source", "Source", shares, source(detail));
  for (const { row, offset } of opened.instructions) row.classList.toggle("is-site", opened.sites.has(offset));
  const [file, line] = detail.bodies[0] ?? [];
  if (line) byId("whole-file").append(link(targetOfLine(file, line), { className: "action" }, "Whole file"));
}

function showMethod(method) {
  const detail = withTexts(method.detail);
  const total =
    method.total_samples > method.samples ? `, ${share(method.total_samples, result.samples)} with callees` : "";
  openViewer(method.name, nameNodes(method.name), [
    (method.samples || total) && `${share(method.samples, result.samples)} of all samples${total}`,
    method.tier,
    `Context ${method.context}`,
    `Process ${method.process}`,
    counted(method.bytes, "byte"),
    detail && counted(detail.instructions, "instruction"),
    detail && `A frame of ${counted(detail.frame_bytes, "byte")}`,
  ]);
  byId("panes").hidden = byId("pane-controls").hidden = !detail;
  byId("marks").hidden = false;
  const command = element("pre", {}, `${result.command} -c ${method.context}`);
  if (!detail)
    return byId("no-room").append(notice("The page has no room for this method's code. To see it:"), command);
  fillPanes(method, detail);
  const rows = opened.instructions.map(({ row }) => row);
  enterPanes(rows.reduce((best, row) => (row.samples > (best?.samples ?? 0) ? row : best), null)?.dataset.key);
}
