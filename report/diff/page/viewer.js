// The dialog that shows one method: what changed and why, its listings, and its inline trees.

const viewer = { method: null, rows: [], changes: [], position: -1, showsTrees: false };

const paragraph = (...parts) => element("p", {}, ...parts);
const preformatted = (text) => element("pre", {}, text);
const contextOn = (side, method) => (side === "base" ? (method.base_context ?? method.context) : method.context);

// There are none when the recordings were not kept.
function commandsFor(method, sides, key) {
  const commandOf = (side) => `${result[side][key]} -c ${contextOn(side, method)}`;
  return sides.filter((side) => result[side][key]).map((side) => preformatted(commandOf(side)));
}

function listingAdvice(method) {
  const selection = pairsRecordings ? "--listings all" : `-c ${method.context}`;
  return [
    paragraph(
      `Only the most interesting differences have listings. For this one, run ${result.command} again with `,
      code(`${selection} -o report-${method.context}`),
      ": in a folder of its own, it leaves this report as it is.",
    ),
    ...commandsFor(method, ["base", "diff"], "disasm_command"),
  ];
}

function problemAdvice(method) {
  const failed = method.status === "failed";
  return [
    paragraph(failed ? `It failed in ${method.side}:` : `The ${method.side} JIT asked what was not recorded:`),
    preformatted(method.message),
    paragraph(failed ? "To see it again:" : result.advice_on_misses),
    ...commandsFor(method, [method.side], "replay_command"),
  ];
}

function adviceFor(method) {
  if (isChange(method)) return listingAdvice(method);
  if (method.status) return problemAdvice(method);
  const tiers = `It reached ${method.base_tier} in base and ${method.diff_tier} in diff, so it was not compared.`;
  return [paragraph(`${tiers} With `, code("--all-methods"), " both sides optimise everything.")];
}

function storyElements(method) {
  const sites = ["new", "gone"].flatMap((how) =>
    (method[how] ?? []).toSorted((a, b) => isRare(a) - isRare(b)).map((site) => siteElement(site, how)),
  );
  const causes = (method.causes ?? []).map((cause) => cause.text).join("; ");
  const helpers = [
    ["New", method.new_helpers],
    ["Gone", method.gone_helpers],
  ].flatMap(([how, names]) => (names ? [element("li", {}, `${how} helpers: ${names.join(", ")}.`)] : []));
  const lines = [...(pairsRecordings && causes ? [element("li", {}, `Why: ${causes}.`)] : []), ...sites, ...helpers];
  return lines.length > 0 ? [element("ul", { id: "story", className: "sites" }, ...lines)] : [];
}

function sideTitle(side) {
  const title = [side === "base" ? "Base:" : "Diff:", result[side].subject, result[side].jit, ...result[side].options];
  return `${title.filter(Boolean).join(" ")} · ${counted(viewer.method[`${side}_bytes`], "byte")}`;
}

function drawBody() {
  const { method, rows } = viewer;
  const settings = {
    titles: ["base", "diff"].map(sideTitle),
    whole: byId("whole").checked,
    quiet: byId("quiet").checked,
  };
  const content =
    rows.length > 0 ? sideBySide(rows, settings) : element("div", { className: "advice" }, ...adviceFor(method));
  viewer.changes = [...content.querySelectorAll(".hunk")];
  const equal = viewer.showsTrees
    ? "The inline trees are equal."
    : `The listings are equal: they do not show the change in ${method.sections?.join(", ")}.`;
  const notice = rows.length > 0 && viewer.changes.length === 0 ? [element("p", { className: "notice" }, equal)] : [];
  byId("viewer-body").replaceChildren(...storyElements(method), ...notice, content);
  byId("viewer").classList.toggle("unlisted", rows.length === 0);
  byId("viewer").classList.toggle("trees", viewer.showsTrees);
}

function markChange(position) {
  const { changes } = viewer;
  changes[viewer.position]?.classList.remove("current");
  viewer.position = position;
  changes[position]?.classList.add("current");
  byId("position").textContent =
    position < 0 ? counted(changes.length, "change") : `Change ${position + 1} of ${count(changes.length)}`;
}

function stepChange(step) {
  const { changes } = viewer;
  if (changes.length === 0) return;
  markChange((Math.max(viewer.position, step < 0 ? 0 : -1) + step + changes.length) % changes.length);
  changes[viewer.position].scrollIntoView({ block: "start" });
}

// The first change in sight, or else the first row, stays where it is on the screen.
function redrawInPlace() {
  const body = byId("viewer-body");
  const frame = body.getBoundingClientRect();
  // On a phone, the rows of a change have no box of their own.
  const topOf = (row) =>
    (
      row.element.querySelector(".diff:not(.absent)") ??
      row.element.firstElementChild ??
      row.element
    ).getBoundingClientRect().top;
  const inSight = viewer.rows.filter((row) => topOf(row) >= frame.top && topOf(row) < frame.bottom);
  const current = viewer.rows.find((row) => viewer.changes[viewer.position]?.contains(row.element));
  const anchor = inSight.includes(current) ? current : (inSight.find((row) => row.changed) ?? inSight[0]);
  const top = anchor && topOf(anchor);
  drawBody();
  markChange(viewer.changes.findIndex((change) => change.contains(current?.element ?? null)));
  if (anchor) body.scrollTop += topOf(anchor) - top;
}

function showView(showsTrees) {
  const listing = isChange(viewer.method) && listings.get(viewer.method.context);
  byId("show-trees").disabled = !listing?.base_inlines || !listing.diff_inlines;
  viewer.showsTrees = showsTrees && !byId("show-trees").disabled;
  viewer.rows = !listing ? [] : viewer.showsTrees ? treeRows(listing) : listingRows(listing);
  byId("show-code").ariaPressed = String(!viewer.showsTrees);
  byId("show-trees").ariaPressed = String(viewer.showsTrees);
  drawBody();
  markChange(-1);
  byId("viewer-body").scrollTop = 0;
  byId("viewer-body").focus();
}

// The rows of the table in their order, or the method's own list when a link led past the filter.
function neighbours() {
  const rows = table.matching.includes(viewer.method) ? table.matching : viewer.method.list.rows;
  return rows.filter((row) => row.context);
}

function stepMethod(step) {
  const rows = neighbours();
  const method = rows[rows.indexOf(viewer.method) + step];
  if (method) changeAddress({ open: method.context });
}

function factsOf(method) {
  const facts = [`Context ${method.context}`, method.tier].filter(Boolean).map((text) => span("", text));
  if (!isChange(method)) return [span("strong", method.list.title), ...facts];
  const samples = method.hot ? `${sampleShare(method.samples)} of samples` : counted(method.samples, "sample");
  return [
    span(`strong ${tone(method.change)}`, `${signed(method.change)} bytes (${signedPercent(method.percent)})`),
    ...(method.samples > 0 ? [span(method.hot ? "strong hot" : "", samples)] : []),
    ...facts,
    span("", `Differs in ${method.sections.join(", ")}`),
  ];
}

function openMethod(method) {
  viewer.method = method;
  byId("viewer-name").replaceChildren(...nameNodes(method.name));
  byId("viewer-facts").replaceChildren(...factsOf(method));
  const rows = neighbours();
  const index = rows.indexOf(method);
  byId("method-position").textContent = `Method ${count(index + 1)} of ${count(rows.length)}`;
  byId("previous-method").disabled = index === 0;
  byId("next-method").disabled = index === rows.length - 1;
  if (!byId("viewer").open) byId("viewer").showModal();
  showView(viewer.showsTrees);
}

const viewerActions = [
  { id: "previous-method", key: "p", run: () => stepMethod(-1) },
  { id: "next-method", key: "n", run: () => stepMethod(1) },
  { id: "previous-change", key: "k", run: () => stepChange(-1) },
  { id: "next-change", key: "j", run: () => stepChange(1) },
  { id: "show-code", key: "c", run: () => showView(false) },
  { id: "show-trees", key: "i", run: () => showView(true) },
  { id: "close", run: () => byId("viewer").close() },
];
for (const action of viewerActions) byId(action.id).onclick = action.run;
byId("whole").onchange = byId("quiet").onchange = redrawInPlace;
byId("viewer").onkeydown = (event) => {
  if (!event.ctrlKey && !event.metaKey && !event.altKey) viewerActions.find(({ key }) => key === event.key)?.run();
};
