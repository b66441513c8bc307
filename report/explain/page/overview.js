// Where the time went, the table of methods, and what stands out among them.

const FIRST_ROWS = 15;
const FIRST_HIGHLIGHTS = 6;
const TIME_PARTS = {
  recorded: "recorded methods",
  unrecorded: "other compiled methods",
  precompiled: "precompiled code",
  native: "native code",
};

const countColumn = (id, title, kind) => ({
  id,
  title,
  kind: `number ${kind}`,
  key: (method) => method[id],
  cell: (method) => [method[id] ? count(method[id]) : ""],
});
const shareColumn = (id, title, kind, hint, key) => ({
  id,
  title,
  kind: `number ${kind}`,
  hint,
  key,
  cell: (method) => [span("hot", shareIfAny(key(method), result.samples))],
});
const totalTime = (method) => method.total_samples;
const timeColumns = [
  shareColumn("samples", "Time", "", "In its own code, and in the unrecorded code that it calls", ownTime),
  shareColumn("total", "Total", "wide", "With all that it calls", totalTime),
];
// What the columns that a phone has no room for would say.
const tierAndTotal = ({ tier, total_samples: total }) =>
  total > 0 ? `${tier}, total ${share(total, result.samples)}` : tier;
const columns = [
  ...(sampled ? timeColumns : []),
  nameColumn((method, name) => [
    name(...nameNodes(briefName(method.name))),
    ...(method.matchedBy ? [remark(`inlines ${briefName(method.matchedBy)}`)] : []),
    element("div", { className: "remark narrow" }, tierAndTotal(method)),
  ]),
  { id: "tier", title: "Tier", kind: "wide", ascending: true, key: (method) => method.tier },
  countColumn("bytes", "Bytes", "roomy"),
  countColumn("inlines", "Inlines", "roomy"),
  countColumn("calls", "Calls", "roomy"),
  countColumn("allocations", "Allocations", sampled ? "roomy" : "wide"),
  countColumn("range_checks", "Checks", sampled ? "roomy" : "wide"),
  countColumn("costs", "Other", "roomy"),
];

// The inlinee by which the method matches, "" if it matches itself, or else undefined.
function match(method, words) {
  if (words.every((word) => hasWord(method, word))) return "";
  method.inlinees ??= [...new Set(method.detail?.inlines.map((inline) => result.texts[inline.callee] ?? ""))].map(
    (name) => ({ name, context: "" }),
  );
  return method.inlinees.find((inlinee) => words.every((word) => hasWord(inlinee, word)))?.name;
}

function matchingMethods() {
  const words = searchWords(address.search || "");
  const methods = result.methods
    .filter((method) => method.has_source || !address.own)
    .filter((method) => ["tier", "process"].every((key) => !address[key] || method[key] === address[key]));
  for (const method of methods) method.matchedBy = match(method, words);
  return [...methods.filter((method) => method.matchedBy === ""), ...methods.filter((method) => method.matchedBy)];
}

function describeMethods(methods) {
  const shares = sampled ? `, with ${share(sum(methods, ownTime), result.samples)} of all samples` : "";
  return `${count(methods.length)} of ${count(result.methods.length)}${shares}. Counts leave out paths that only throw`;
}

function highlightedSite(kind, [context, offset, samples]) {
  const method = methodsByContext.get(String(context));
  const index = method.detail[kind].findIndex((one) => one.offset === offset);
  return { ...siteOf(method, kind, index), context, samples, callee_samples: 0 };
}

function highlightItem(sites) {
  const [site] = sites;
  const method = methodsByContext.get(String(site.context));
  const title = [...times(sites), ...siteTitle(site.group, site), ...siteLine(site)];
  return element(
    "li",
    {},
    link({ open: site.context, at: site.key }, {}, ...hotShare(sum(sites, siteTime), result.samples), ...title),
    ...siteMarks(site),
    remark(`in ${briefName(method.name)}, ${method.tier}`),
    ...(site.group === "calls" ? [remark(whyNotInlined(site, method))] : []),
  );
}

function highlightCard(kind, index) {
  const title = ["Calls that were not inlined", "Allocations", "Range checks", "Other costs"][index];
  const heading = element("h2", {}, title, element("small", {}, sampled ? "% of all samples" : "in loops"));
  const groups = rankedGroups(result.highlights[index].map((highlight) => highlightedSite(kind, highlight)));
  const list = element("ol", { className: "items" });
  const card = element("section", { className: `card ${kind}`, hidden: groups.length === 0 }, heading, list);
  lazyList(list, FIRST_HIGHLIGHTS, highlightItem).set(groups);
  return { card, samples: sum(groups[0] ?? [], siteTime) };
}

function hotLineItem(line) {
  const place = span("label", `${fileName(line.file)}:${line.line}`);
  const target = { open: line.context, at: `code-${line.offset}` };
  return element(
    "li",
    {},
    link(target, {}, ...hotShare(withCallees(line), result.samples), place, ` ${line.text?.trim() ?? ""}`),
  );
}

function drawTime() {
  const { time } = result;
  byId("time-card").hidden = !time;
  byId("hot-lines-card").hidden = !time?.lines.length;
  if (!time) return;
  for (const [key, title] of Object.entries(TIME_PARTS).filter(([key]) => time[key] > 0)) {
    const words = [share(time[key], time.samples), ` ${title}`];
    const part = element("div", { className: key, title: words.join("") }, ...words.map((text) => span("", text)));
    byId("time-bar").append(part);
    part.style.flexGrow = time[key];
  }
  byId("time-text").append(...time.text.map((text) => element("li", {}, text)));
  lazyList(byId("hot-lines"), FIRST_HIGHLIGHTS, hotLineItem).set(time.lines);
}

function drawHeader() {
  const lost = result.replay.misses.length + result.replay.failures.length;
  byId("headline").append(counted(result.methods.length, "method"));
  if (sampled) byId("headline").append(element("small", {}, counted(result.samples, "sample")));
  const notices = [
    !sampled && "There are no samples to rank by. Record with jitrr collect --sample to get them.",
    !result.has_symbols && "There are no source lines. Add --symbols with the folder of your build to get them.",
    lost > 0 && `${counted(lost, "method")} could not be compiled again; jitrr replay says why.`,
  ];
  byId("notices").append(...notices.filter(Boolean).map((text) => notice(text)));
}

for (const key of ["tier", "process"]) {
  const values = new Set(result.methods.map((method) => method[key]));
  byId(key).append(...[...values].sort().map((value) => new Option(value)));
  byId(key).hidden = values.size < 2;
}
drawHeader();
drawTime();
drawOwnCode();
byId("own").parentElement.hidden = new Set(result.methods.map((method) => method.has_source)).size < 2;
const highlights = SITE_KINDS.map(highlightCard).sort((a, b) => b.samples - a.samples);
byId("highlights").append(...highlights.map(({ card }) => card));
const table = methodTable({
  columns,
  controls: ["search", "tier", "process", "own"],
  first: FIRST_ROWS,
  matching: matchingMethods,
  targetOf: (method) => ({ open: method.context }),
  describe: describeMethods,
});
startPage(table, {
  find: () => (address.open ? methodsByContext.get(String(address.open)) : result.files[address.file - 1]),
  absence: () => `This page has no ${address.open ? `context ${address.open}` : `file ${address.file}`}.`,
  show: (subject) => (address.open ? showMethod(subject) : showFile(subject)),
});
