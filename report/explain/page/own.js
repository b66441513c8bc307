// The user's own code, which is that with source lines: by assembly and file, and a whole file in the viewer.

const FILES_AT_FIRST = 6;
const BADGES = { allocations: "allocation", reached_allocations: "allocation", range_checks: "range check" };

// The address numbers the files from 1.
const targetOfLine = (file, line) => ({ file: file + 1, at: lineKey(file, line) });
const timedLines = Map.groupBy(result.time?.lines ?? [], (line) => line.file);

// Gives each file `code`: for each line, the methods that have code for it, and in each the sites of that line.
function indexLines(method) {
  const uses = new Map();
  for (const entry of method.detail.code) {
    if (typeof entry === "string" || entry.length < 7) continue;
    const { code: lines } = result.files[entry[5]];
    if (!lines.has(entry[6])) lines.set(entry[6], new Map());
    if (!lines.get(entry[6]).has(method)) lines.get(entry[6]).set(method, []);
    uses.set(entry[1], lines.get(entry[6]).get(method));
  }
  for (const list of [...SITE_KINDS, "reached_allocations"]) {
    for (const [index, site] of method.detail[list].entries())
      if (!site.only_throws && !site.in_slow_copy) uses.get(site.offset)?.push({ list, index, site });
  }
}

const sitesOn = (methods) => [...(methods?.values() ?? [])].flat();
const badgeOf = ({ list, site }) =>
  BADGES[list] ?? (list === "calls" ? "call" : result.texts[site.kind].replace("_", " "));

function fileItem(file) {
  const linesWith = (badge) =>
    [...file.code.values()].filter((it) => sitesOn(it).some((use) => badgeOf(use) === badge));
  const counts = ["allocation", "range check"]
    .map((badge) => [badge, linesWith(badge).length])
    .filter(([, lines]) => lines > 0)
    .map(([badge, lines]) => `${badge}s on ${counted(lines, "line")}`);
  const name = link({ file: file.number + 1 }, { className: "label", title: file.path }, fileName(file.path));
  return element("li", {}, ...hotShare(file.samples, result.samples), name, " ", span("remark", counts.join(", ")));
}

function drawOwnCode() {
  result.files.forEach((file, number) => {
    Object.assign(file, { number, code: new Map(), samples: sum(timedLines.get(file.path) ?? [], withCallees) });
  });
  for (const method of methodsByName.values()) if (method.detail) indexLines(method);
  const files = result.files.toSorted((a, b) => b.samples - a.samples || b.code.size - a.code.size);
  for (const [assembly, own] of Map.groupBy(files, (file) => file.assembly)) {
    const list = element("ul", { className: "items" });
    const samples = sum(own, (file) => file.samples);
    const note = element("small", {}, counted(own.length, "file"));
    byId("own-card").append(element("h3", {}, ...hotShare(samples, result.samples), assembly, " ", note), list);
    lazyList(list, FILES_AT_FIRST, fileItem).set(own);
  }
  const left = result.methods.filter((method) => method.has_source).length;
  const notes = [
    sampled && "% of all samples",
    left > 0 && `without ${counted(left, "method")} that the page has no room for`,
  ];
  byId("own-note").textContent = notes.filter(Boolean).join(", ");
  byId("own-card").hidden = files.length === 0;
}

// What the last pane says of a line: each method that has code for it, with the sites there.
function showLine(file, line) {
  const rows = [...(file.code.get(line) ?? [])].toReversed().flatMap(([method, uses]) => [
    paneRow(
      "method",
      rowLink({ open: method.context, at: lineKey(file.number, line) }, briefName(method.name)),
      " ",
      span("muted", method.tier),
    ),
    ...uses.map(({ list, index, site: stored }) => {
      const [site, kind] = [withTexts(stored), list.replace("reached_", "")];
      return paneRow(
        `site ${kind}`,
        ...hotShare(withCallees(site), result.samples),
        rowLink({ open: method.context, at: `${list}-${index}` }, ...siteTitle(kind, site)),
        ...(site.through?.length ? [throughChain(site.through)] : []),
        ...siteMarks(site),
        ...siteRemarks(kind, site, method.tier),
      );
    }),
  ]);
  const none = remark("No recorded method has code for this line.");
  fillPane("code", `Line ${line}`, "its methods and sites", rows.length > 0 ? rows : [none]);
  return [];
}

// Without the file's text there are only the lines that have code, each with the name of a method.
function showFile(file) {
  const samples = new Map((timedLines.get(file.path) ?? []).map((it) => [it.line, withCallees(it)]));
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
    const badges = [...new Set(sitesOn(file.code.get(line)).map(badgeOf))];
    return choosable(
      lineKey(file.number, line),
      () => showLine(file, line),
      file.code.has(line) ? "line" : "line muted",
      ...heat(samples.get(line) ?? 0, result.samples),
      span("gutter", String(line)),
      span(
        "text",
        file.lines[line - 1] ?? span("muted", briefName([...file.code.get(line).keys()][0].name)),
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
  enterPanes(lineKey(file.number, timedLines.get(file.path)?.[0].line ?? withCode[0]));
}
