// Everything but the table and the findings: the headline, the totals, the chart and the problems.

// The upper ends of the chart's bars on each side, in percent.
const BAR_LIMITS = [1, 2, 5, 10, 20, 50, Infinity];

function drawHeader() {
  document.title = `jitrr ${result.command}: ${result.title}`;
  byId("command").textContent = result.command;
  byId("alerts").append(...result.alerts.map((text) => element("p", { className: "notice strong" }, text)));
  byId("headline").append(result.title, ...(result.breakdown ? [element("small", {}, result.breakdown)] : []));
  const entry = (title, ...parts) => element("div", {}, element("dt", {}, title), element("dd", {}, ...parts));
  const side = (title, { subject, jit, path, options }) => {
    const parts = [subject && code(subject), subject && jit && "on", jit && element("b", { title: path }, jit)];
    return entry(title, ...parts.filter(Boolean), ...options.map(code));
  };
  const moreInputs = result.inputs.length > 3 ? [`and ${count(result.inputs.length - 3)} more`] : [];
  byId("setup").append(side("Base", result.base), side("Diff", result.diff));
  if (!pairsRecordings) byId("setup").append(entry("Inputs", ...result.inputs.slice(0, 3).map(code), ...moreInputs));

  const remarks = [...result.remarks];
  if (result.methods.length < result.different) {
    remarks.unshift(`This page has only ${count(result.methods.length)} of the methods; details.csv has them all.`);
  }
  byId("notices").append(
    ...remarks.map((text) => element("div", { className: "muted" }, text)),
    ...result.warnings.map((text) => notice(`Warning: ${text}`)),
  );
}

function drawFigures() {
  const figure = (title, value, kind, note) =>
    element("div", { className: "card" }, span("muted", title), span(`value ${kind}`, value), span("muted", note));
  const bytesOf = (direction) => sum(result.methods, ({ change }) => (Math.sign(change) === direction ? change : 0));
  const failed = result.uncompared.filter((row) => row.status === "failed").length + result.damaged;
  const problems = `Missed: ${count(result.base_missing)} base, ${count(result.diff_missing)} diff. Failed: ${count(failed)}`;
  const time = result.base_samples > 0 && timeOf(result.base_samples, result.diff_samples, result);
  const samples = `${count(result.changed_samples)} of ${counted(result.samples, "sample")}${time ? " on both sides" : ""}`;
  const size = `${signed(result.change)} of ${counted(result.base_bytes, "byte")}`;
  const gone = `${count(siteTotal(result.gone_sites))} gone`;
  const unchecked = result.contexts - result.compared;
  const added = siteTotal(result.new_sites);
  byId("figures").append(
    ...(time ? [figure("Time of the run", time.verdict, tone(time.change), `${time.counts} samples`)] : []),
    ...(result.run.no_sites ? [] : [figure("New sites", count(added), added > 0 ? "alarm" : "same", gone)]),
    ...(sampled ? [figure("In changed methods", sampleShare(result.changed_samples), "hot", samples)] : []),
    figure("Code size", signedPercent(result.percent), tone(result.change), size),
    figure("Smaller", count(result.smaller), tone(-result.smaller), `${signed(bytesOf(-1))} bytes`),
    figure("Larger", count(result.larger), tone(result.larger), `${signed(bytesOf(1))} bytes`),
    ...(unchecked > 0 ? [figure("Failed or missed", count(unchecked), failed > 0 ? "alarm" : "same", problems)] : []),
  );
}

function chartBars() {
  const side = (direction) =>
    BAR_LIMITS.map((high, i) => {
      const low = BAR_LIMITS[i - 1] ?? 0;
      const range = high === Infinity ? `>${low}` : low === 0 ? `≤${high}` : `${low}–${high}`;
      const takes = ({ percent }) => direction * percent > low && direction * percent <= high;
      return { direction, range, takes, title: `${range}% ${tone(direction)}` };
    });
  const same = { direction: 0, range: "0", takes: ({ change }) => change === 0, title: "the same size" };
  return [...side(-1).reverse(), same, ...side(1)];
}

function drawChart() {
  byId("chart-card").hidden = result.methods.length === 0;
  const bars = chartBars().map((bar) => ({ ...bar, methods: result.methods.filter(bar.takes).length }));
  const tallest = Math.max(1, ...bars.map((bar) => bar.methods));
  for (const { direction, range, takes, title, methods } of bars) {
    const fill = span(`bar ${tone(direction)}`, span("count", methods > 0 ? count(methods) : ""));
    fill.style.height = methods > 0 ? `max(2px, ${(100 * methods) / tallest}%)` : "0";
    const label = `${counted(methods, "method")}: ${title}`;
    const properties = { title: label, disabled: methods === 0 };
    byId("chart").append(
      toggleButton(
        title,
        takes,
        properties,
        span("plot", fill),
        span("tick", range),
        span("unseen", `% ${tone(direction)}`),
      ),
    );
  }
}

const cellOf = (className, text) => element("td", { className }, text);
const addRow = (id, cells) => byId(id).tBodies[0].append(element("tr", {}, ...cells));

function drawTiers() {
  byId("tiers-card").hidden = result.tiers.length === 0;
  for (const tier of result.tiers) {
    addRow("tiers", [
      cellOf("", tier.tier),
      cellOf("number wide", count(tier.compared)),
      cellOf("number", count(tier.different)),
      cellOf("number wide", count(tier.base_bytes)),
      cellOf(`number ${tone(tier.change)}`, signed(tier.change)),
      cellOf(`number ${tone(tier.change)}`, signedPercent(tier.percent)),
    ]);
  }
}

function drawMetrics() {
  Object.assign(byId("metrics-card"), { hidden: result.metrics.length === 0, open: Boolean(result.run.metrics) });
  for (const { name, base, diff, lower, higher } of result.metrics) {
    const cells = [base, diff, lower, higher].map((number, i) =>
      cellOf(i < 2 ? "number" : "number wide", count(number)),
    );
    addRow("metrics", [cellOf("", name), ...cells]);
  }
}

function drawSections() {
  byId("sections-card").hidden = result.methods.length === 0 || pairsRecordings;
  for (const section of new Set(result.methods.flatMap((method) => method.sections))) {
    const takes = (method) => method.sections.includes(section);
    byId("sections").append(
      toggleButton(section, takes, {}, `${section} `, span("muted", count(result.methods.filter(takes).length))),
    );
  }
}

function drawProblems(kind) {
  byId(`${kind}-card`).hidden = result[kind].length === 0;
  for (const problem of result[kind]) {
    const contexts = ` ${counted(problem.count, "context")} `;
    const details = element(
      "details",
      { open: problem === result.failures[0] },
      element("summary", {}, span("badge", problem.side), contexts, code(problem.cause)),
      paragraph(`First in context ${problem.context}: `, code(problem.name)),
      ...(problem.message === problem.cause ? [] : [preformatted(problem.message)]),
      ...(result[problem.side].replay_command ? [preformatted(problem.command)] : []),
    );
    byId(kind).append(element("li", {}, details));
  }
}

drawHeader();
drawFigures();
drawChart();
drawTiers();
drawMetrics();
drawSections();
drawProblems("failures");
drawProblems("misses");
byId("advice-on-misses").textContent = result.advice_on_misses;
for (const list of ["failed", "missing"]) byId(`list-${list}`).onclick = ({ target }) => table.narrow({ list }, target);
startPage(table, {
  find: () => rowsByContext.get(String(address.open)),
  absence: () =>
    `Context ${address.open} is not in this report: its code is the same on both sides, or it was not selected.`,
  show: showMethod,
});
