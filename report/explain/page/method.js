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

// Of the callee's codes, it opens the one that this method called most.
function calleeLink(name) {
  const calls = (callee) => callee.callers?.find(({ context }) => context === opened.method.context)?.samples ?? 0;
  const callee = codesByName.get(name)?.toSorted((a, b) => calls(b) - calls(a) || meritOf(b) - meritOf(a))[0];
  return callee ? [" ", rowLink({ open: callee.context }, "open")] : [];
}

// `site` gives the words for all of `sites`.
function siteRow(kind, sites, site = sites[0]) {
  const owner = (kind === "allocations" || kind === "costs") && site.method && site.inline !== undefined;
  const offsets = new Set(sites.map(({ offset }) => offset));
  const row = choosable(
    sites[0].key,
    () => rowsFor((it) => offsets.has(it.offset), { withFindings: false }),
    `site ${kind}`,
    ...hotShare(sum(sites, siteTime), opened.samples),
    ...times(sites),
    ...siteTitle(kind, site),
    ...throughChain(site, sum(sites, withCallees), opened.samples),
    ...(owner ? [span("muted", `${site.through ? ", called" : ""} in ${briefName(site.method)}`)] : []),
    ...siteLine(site),
    ...siteMarks(site),
    ...calleeLink(site.callee),
    ...siteRemarks(kind, site, opened.method),
  );
  for (const { key } of sites) choices.set(key, choices.get(sites[0].key));
  if (!site.through) for (const offset of offsets) opened.sites.set(offset, row);
  return row;
}

const siteRows = (kind, sites) => rankedGroups(sites).map((group) => siteRow(kind, group));

// All write barriers outside loops share the last row.
function costRows(costs) {
  const { barriers, others = [] } = Object.groupBy(costs, (site) =>
    site.kind === "write_barrier" && !site.in_loop ? "barriers" : "others",
  );
  return [
    ...siteRows("costs", others),
    ...(barriers ? [siteRow("costs", barriers, { text: "write barrier outside loops" })] : []),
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
    ...calls.map((site) => ({ site, nodes: [siteRow("calls", [site])] })),
  ];
  const order = ({ site }) => site.il_offset ?? Number.MAX_SAFE_INTEGER;
  for (const { site, nodes } of items.sort((left, right) => order(left) - order(right)))
    lists[(site.inline ?? -1) + 1].append(element("li", {}, ...nodes));
  return lists[0];
}

// Its link leads to the caller's hottest call of this method, unless that call is indirect.
function callerRow({ name, context, samples }) {
  const caller = methodsByContext.get(String(context));
  const calls = caller?.detail?.calls ?? [];
  const [index] = [...calls.keys()]
    .filter((i) => result.texts[calls[i].callee] === opened.method.name)
    .sort((a, b) => withCallees(calls[b]) - withCallees(calls[a]));
  const target = { open: context, at: index === undefined ? "" : `calls-${index}` };
  return choosable(
    `caller-${context}`,
    () => [],
    "caller",
    ...hotShare(samples, opened.samples),
    briefName(name),
    ...(caller ? [span("muted", ` ${caller.tier} `), rowLink(target, "open")] : []),
  );
}

const paneHeading = (title, note) => element("h4", {}, title, " ", element("small", {}, note));

function findings(detail, callers = []) {
  const { inlines, calls } = detail;
  for (const list of [...SITE_KINDS, "reached_allocations", "unfollowed"])
    for (const [index, site] of detail[list].entries()) site.key = `${list}-${index}`;
  const allocations = [...detail.allocations, ...detail.reached_allocations];
  const unseen = detail.unfollowed.length + detail.unfollowed_side_paths;
  return [
    ...(callers.length > 0 ? [paneHeading("Called by", ""), ...callers.map(callerRow)] : []),
    paneHeading("Allocations", allocations.length === 0 && unseen > 0 ? "0 found" : count(allocations.length)),
    ...siteRows("allocations", allocations),
    paneHeading("Range checks", count(detail.range_checks.length)),
    ...siteRows("range_checks", detail.range_checks),
    paneHeading("Other costs", count(detail.costs.length)),
    ...costRows(detail.costs),
    paneHeading("Inlines and calls", `${counted(inlines.length, "inline")}, ${counted(calls.length, "call")}`),
    inlineTree(detail),
    ...(unseen > 0 ? [paneHeading("Not followed", notFollowed(detail))] : []),
    ...siteRows("calls", detail.unfollowed),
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
  const isLiteral = note.startsWith('"');
  const comment = span("comment", note && `  ; ${isLiteral ? note : shortName(note)}`);
  const parts = [span("gutter", hex(offset)), span("text", brief, comment)];
  const mark = () => rowsFor((it) => it === instruction);
  instruction.row = choosable(`code-${offset}`, mark, "instruction", ...heat(samples, opened.samples), ...parts);
  Object.assign(instruction.row, { samples, title: brief === text ? "" : text });
  opened.instructions.push(instruction);
  return [instruction.row];
}

const calleeSamplesByOffset = (detail) =>
  new Map(detail.sampled_instructions?.map((it) => [it.offset, it.callee_samples]));

function fillPanes(method, detail) {
  opened = {
    detail,
    method,
    samples: method.total_samples,
    called: calleeSamplesByOffset(detail),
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
  if (line) byId("related").append(link(targetOfLine(file, line), { className: "action" }, "Whole file"));
  const others = codesByName.get(method.name).filter((it) => it !== method && it.process === method.process);
  for (const [tier, [other]] of Map.groupBy(others, (it) => it.tier)) {
    const text = `${tier === method.tier ? "Other " : ""}${tier} code`;
    byId("related").append(link({ open: other.context }, { className: "action" }, text));
  }
}

// The first and the last figure are the table's.
function describeTime(method) {
  const [time, own, total] = [ownTime(method), method.samples, method.total_samples].map((samples) =>
    share(samples, result.samples),
  );
  return `${time} of all samples${own === time ? "" : ` (${own} in its own code)`}, ${total} with its callees`;
}

function showMethod(method) {
  const detail = withTexts(method.detail);
  openViewer(method.name, nameNodes(method.name), [
    method.total_samples > 0 && describeTime(method),
    method.tier,
    `Context ${method.context}`,
    `Process ${method.process}`,
    counted(method.bytes, "byte"),
    detail && counted(detail.instructions, "instruction"),
    detail && `A frame of ${counted(detail.frame_bytes, "byte")}`,
  ]);
  byId("panes").hidden = byId("pane-controls").hidden = !detail;
  const command = element("pre", {}, `${result.command} -c ${method.context}`);
  if (!detail)
    return byId("no-room").append(notice("The page has no room for this method's code. To see it:"), command);
  fillPanes(method, detail);
  const rows = opened.instructions.map(({ row }) => row);
  enterPanes(rows.reduce((best, row) => (row.samples > (best?.samples ?? 0) ? row : best), null)?.dataset.key);
}
