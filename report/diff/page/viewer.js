// The dialog that shows one method: what changed and why, its listings, and its inline trees.

const viewer = { method: null, rows: [], showsTrees: false };
const changes = stepper("changes", "Change", (hunk) => hunk.scrollIntoView({ block: "start" }));
const revealMark = (cell) => cell.scrollIntoView({ block: "center" });
const marks = stepper("marks", "Site", revealMark);

const preformatted = (text) => element("pre", {}, text);
const sidesOf = (method) => (method.added ? ["diff"] : SIDES);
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
    ...commandsFor(method, sidesOf(method), "disasm_command"),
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
  if (isChange(method) || method.added) return listingAdvice(method);
  if (method.status) return problemAdvice(method);
  const tiers = `It reached ${method.base_tier} in base and ${method.diff_tier} in diff, so it was not compared.`;
  return [paragraph(`${tiers} With `, code("--all-methods"), " both sides optimise everything.")];
}

function sideTitle(side) {
  const { subject, jit, options } = result[side];
  const size = counted(viewer.method[`${side}_bytes`] ?? 0, "byte");
  return [`${side === "base" ? "Base" : "Diff"}, ${size}:`, subject, jit, ...options].filter(Boolean).join(" ");
}

function drawSides() {
  const { method, rows } = viewer;
  byId("viewer").classList.toggle("unlisted", rows.length === 0);
  byId("viewer").classList.toggle("trees", viewer.showsTrees);
  byId("advice").replaceChildren(...(rows.length > 0 ? [] : adviceFor(method)));
  const isLone = Boolean(method.added);
  byId("viewer").classList.toggle("lone", isLone);
  const whole = isLone || byId("whole").checked;
  const settings = { titles: SIDES.map(sideTitle), whole, quiet: byId("quiet").checked, isLone };
  byId("sides").replaceChildren(...(rows.length > 0 ? [sideBySide(rows, settings)] : []));
  changes.set([...byId("sides").querySelectorAll(".hunk")]);
  const marked = [...byId("sides").querySelectorAll(".marked")];
  marks.set(marked, Math.min(marks.position, marked.length - 1));
  byId("marks").hidden = marked.length === 0;
  const equal = viewer.showsTrees
    ? "The inline trees are equal."
    : `The listings are equal: they do not show the change in ${method.sections?.join(", ")}.`;
  if (rows.length > 0 && !isLone && changes.nodes.length === 0) byId("advice").append(notice(equal));
}

function standOnChangeWith(node) {
  const position = changes.nodes.findIndex((hunk) => hunk.contains(node));
  changes.set(changes.nodes, position);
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
  const current = viewer.rows.find((row) => changes.nodes[changes.position]?.contains(row.element));
  const anchor = inSight.includes(current) ? current : (inSight.find((row) => row.changed) ?? inSight[0]);
  const top = anchor && topOf(anchor);
  drawSides();
  standOnChangeWith(current?.element ?? null);
  if (anchor) body.scrollTop += topOf(anchor) - top;
}

function showView(showsTrees) {
  const listing = listings.get(viewer.method.context);
  byId("show-trees").disabled = !listing || !sidesOf(viewer.method).every((side) => listing[`${side}_inlines`]);
  viewer.showsTrees = showsTrees && !byId("show-trees").disabled;
  viewer.rows = !listing ? [] : viewer.showsTrees ? treeRows(listing) : listingRows(listing);
  byId("show-code").ariaPressed = String(!viewer.showsTrees);
  byId("show-trees").ariaPressed = String(viewer.showsTrees);
  markChosenSites(viewer.method, viewer.rows, listing);
  drawSides();
  byId("viewer-body").scrollTop = 0;
  byId("viewer-body").focus();
  if (marks.nodes.length === 0) return;
  standOnChangeWith(marks.nodes[0]);
  marks.set(marks.nodes, 0);
  revealMark(marks.nodes[0]);
}

// The rows of the table in their order, or the method's own list when a link led past the filter.
function neighbours() {
  const rows = table.list.items.includes(viewer.method) ? table.list.items : viewer.method.list.rows;
  return rows.filter((row) => row.context);
}

function stepMethod(step) {
  const rows = neighbours();
  const method = rows[rows.indexOf(viewer.method) + step];
  if (method) changeAddress({ at: "", ...targetOf(method) });
}

function factsOf(method) {
  const facts = [`Context ${method.context}`, method.tier].filter(Boolean).map((text) => span("", text));
  if (!isChange(method)) return [span("strong", method.list.title), ...facts];
  const samples = method.hot ? `${sampleShare(method.samples)} of all samples` : counted(method.samples, "sample");
  return [
    span(`strong ${tone(method.change)}`, `${signed(method.change)} bytes (${signedPercent(method.percent)})`),
    ...(method.time ? [span("", "Samples with its callees: ", ...timeNodes(method.time))] : []),
    ...(method.samples > 0 ? [span(method.hot ? "strong hot" : "", `${samples} in its own code`)] : []),
    ...facts,
    span("", `Differs in ${method.sections.join(", ")}`),
  ];
}

function openMethod(method) {
  viewer.method = method;
  byId("viewer-name").replaceChildren(...nameNodes(method.name));
  byId("viewer-name").title = method.name;
  byId("viewer-facts").replaceChildren(...factsOf(method));
  const rows = neighbours();
  const index = rows.indexOf(method);
  byId("method-position").textContent = `Method ${count(index + 1)} of ${count(rows.length)}`;
  byId("previous-method").disabled = index === 0;
  byId("next-method").disabled = index === rows.length - 1;
  drawStory(method);
}

function showMethod(method, isNew) {
  if (isNew) openMethod(method);
  showView(viewer.showsTrees && !address.at);
}

byId("previous-method").onclick = () => stepMethod(-1);
byId("next-method").onclick = () => stepMethod(1);
byId("show-code").onclick = () => showView(false);
byId("show-trees").onclick = () => showView(true);
byId("whole").onchange = byId("quiet").onchange = redrawInPlace;
