// The user's own code, which is that with source lines: by assembly and file, and a whole file in the viewer.

const FILES_AT_FIRST = 6;
const BADGES = {
  calls: "call",
  allocations: "allocation",
  reached_allocations: "allocation",
  range_checks: "range check",
};

// The address numbers the files from 1.
const targetOfLine = (file, line) => ({ file: file + 1, at: lineKey(file, line) });
const hasLine = (entry) => typeof entry !== "string" && entry.length > 5;

// Two assemblies may have a file under one path, so its instruction says which of them a hot line is in.
function fileOfHotLine({ context, offset, file }) {
  const entry = methodsByContext.get(String(context)).detail?.code.find((it) => hasLine(it) && it[1] === offset);
  return entry ? result.files[entry[5]] : result.files.find(({ path }) => path === file);
}

// Gives each file `code`: for each line, a use {method, samples, sites} by each method that has code for it.
function indexLines(method) {
  const called = calleeSamplesByOffset(method.detail);
  const usesByOffset = new Map();
  for (const [, offset, , samples, , file, line] of method.detail.code.filter(hasLine)) {
    const { code: lines } = result.files[file];
    if (!lines.has(line)) lines.set(line, []);
    const uses = lines.get(line);
    if (uses.at(-1)?.method !== method) uses.push({ method, samples: 0, sites: [] });
    uses.at(-1).samples += samples + (called.get(offset) ?? 0);
    usesByOffset.set(offset, uses.at(-1));
  }
  for (const list of [...SITE_KINDS, "reached_allocations"]) {
    for (const [index, site] of method.detail[list].entries())
      if (!site.only_throws && !site.in_slow_copy) usesByOffset.get(site.offset)?.sites.push({ list, index, site });
  }
}

// OSR code holds only a part of its method.
const isReplaced = ({ name }) =>
  codesByName.get(name).some((other) => other.detail && isOptimized(other) && !other.tier.includes("OSR"));

// The code that a line ends up with. Earlier tiers have calls and checks that are gone by then.
function lastingUses(uses = []) {
  const optimized = uses.filter(({ method }) => isOptimized(method));
  const lasting = optimized.length > 0 ? optimized : uses.filter(({ method }) => !isReplaced(method));
  const byName = Map.groupBy(lasting, ({ method }) => method.name);
  return [...byName.values()].map((own) => own.toSorted((a, b) => meritOf(b.method) - meritOf(a.method))[0]);
}

const badgeOf = ({ list, site }) => BADGES[list] ?? result.texts[site.kind].replace("_", " ");
const badgesOn = (uses) => new Set(lastingUses(uses).flatMap(({ sites }) => sites.map(badgeOf)));

function fileItem(file) {
  const badges = [...file.code.values()].map(badgesOn);
  const counts = ["allocation", "range check"]
    .map((badge) => [badge, badges.filter((own) => own.has(badge)).length])
    .filter(([, lines]) => lines > 0)
    .map(([badge, lines]) => `${badge}s on ${counted(lines, "line")}`);
  const name = link({ file: file.number + 1 }, { className: "label", title: file.path }, fileName(file.path));
  return element("li", {}, ...hotShare(file.samples, result.samples), name, " ", span("remark", counts.join(", ")));
}

function drawOwnCode() {
  const hotLines = Map.groupBy(result.time?.lines ?? [], fileOfHotLine);
  result.files.forEach((file, number) => {
    const hot = hotLines.get(file) ?? [];
    Object.assign(file, { number, hot, code: new Map(), samples: sum(hot, withCallees) });
  });
  for (const method of result.methods) if (method.detail) indexLines(method);
  const files = result.files.toSorted((a, b) => b.samples - a.samples || b.code.size - a.code.size);
  for (const [assembly, own] of Map.groupBy(files, (file) => file.assembly)) {
    const list = element("ul", { className: "items" });
    const samples = sum(own, (file) => file.samples);
    const note = element("small", {}, counted(own.length, "file"));
    byId("own-card").append(element("h3", {}, ...hotShare(samples, result.samples), assembly, " ", note), list);
    lazyList(list, FILES_AT_FIRST, fileItem).set(own);
  }
  const left = result.methods.filter((method) => method.has_source && !method.detail).length;
  const notes = [
    sampled && "% of all samples",
    left > 0 && `without ${counted(left, "method")} that the page has no room for`,
  ];
  byId("own-note").textContent = notes.filter(Boolean).join(", ");
  byId("own-card").hidden = files.length === 0;
}

function useRows({ method, samples, sites }, at) {
  const siteRowOf = (group) => {
    const [site] = group;
    return paneRow(
      `site ${site.group}`,
      ...hotShare(sum(group, siteTime), result.samples),
      ...times(group),
      rowLink({ open: method.context, at: site.key }, ...siteTitle(site.group, site)),
      ...throughChain(site, sum(group, withCallees), result.samples),
      ...siteMarks(site),
      ...siteRemarks(site.group, site, method),
    );
  };
  const name = rowLink({ open: method.context, at }, briefName(method.name));
  return [
    paneRow("method", ...hotShare(samples, result.samples), name, " ", span("muted", method.tier)),
    ...rankedGroups(sites.map(({ list, index }) => siteOf(method, list, index))).map(siteRowOf),
  ];
}

// What the last pane says of a line: the code that it ends up with, and any other that took time.
function showLine(file, line) {
  const uses = file.code.get(line) ?? [];
  const shown = [...new Set([...lastingUses(uses), ...uses.filter(({ samples }) => samples > 0)])];
  shown.sort((a, b) => isOptimized(b.method) - isOptimized(a.method) || b.samples - a.samples);
  const rows = shown.flatMap((use) => useRows(use, lineKey(file.number, line)));
  const none = remark(
    uses.length > 0 ? "Optimised code has no instruction for this line." : "No recorded method has code for this line.",
  );
  const note = sampled ? "% of all samples, with all callees" : "its methods and sites";
  fillPane("code", `Line ${line}`, note, rows.length > 0 ? rows : [none]);
  return [];
}

// Without the file's text there are only the lines that have code, each with the name of a method.
function showFile(file) {
  const samples = new Map(file.hot.map((it) => [it.line, withCallees(it)]));
  const withCode = [...file.code.keys()].sort((left, right) => left - right);
  openViewer(
    file.path,
    [element("b", {}, fileName(file.path)), span("muted", ` ${file.path}`)],
    [
      file.samples > 0 && `${share(file.samples, result.samples)} of all samples`,
      `Assembly ${file.assembly}`,
      file.lines.length === 0 && "Its text was not found: name its folder with --symbols",
    ],
  );
  const rows = (file.lines.length > 0 ? numbersFrom(1, file.lines.length) : withCode).map((line) => {
    const badges = [...badgesOn(file.code.get(line))];
    return choosable(
      lineKey(file.number, line),
      () => showLine(file, line),
      file.code.has(line) ? "line" : "line muted",
      ...heat(samples.get(line) ?? 0, result.samples),
      span("gutter", String(line)),
      span(
        "text",
        file.lines[line - 1] ?? span("muted", briefName(file.code.get(line)[0].method.name)),
        ...badges.flatMap((badge) => [" ", span(`badge ${badge === "allocation" ? "alarm" : "muted"}`, badge)]),
      ),
    );
  });
  byId("panes").hidden = false;
  byId("pane-controls").hidden = true;
  fillPane("findings", "", "", []);
  fillPane("code", "", "", []);
  fillPane(
    "source",
    "Source",
    sampled && `% of all ${counted(result.samples, "sample")}, with the calls that leave your code`,
    rows,
  );
  enterPanes(lineKey(file.number, file.hot[0]?.line ?? withCode[0]));
}
