// The list of methods and what stands out among them. The address holds the filter, the order and the open method.

const FIRST_ROWS = 15;
const MORE_ROWS = 200;
const FIRST_HIGHLIGHTS = 8;
const COLUMNS = [
  ...(sampled ? [["samples", "Time"]] : []),
  ["name", "Method"],
  ["tier", "Tier"],
  ["bytes", "Bytes"],
  ["inlines", "Inlines"],
  ["calls", "Calls"],
  ["allocations", "Allocations"],
  ["range_checks", "Checks"],
  ["costs", "Other"],
];
let rowLimit = FIRST_ROWS;
let listScroll = 0;

function change(settings) {
  history.replaceState(null, "", addressWith(settings));
  rowLimit = FIRST_ROWS;
  showList();
}

// The inlinee by which the method matches, "" if it matches itself, or else undefined.
function match(method, words) {
  const fits = (text) => words.every((word) => text.includes(word));
  method.search ??= searchText(method.name);
  if (fits(method.search) || words.join() === String(method.context)) return "";
  method.inlinees ??= [...new Set(method.detail?.inlines.map((inline) => result.texts[inline.callee] ?? ""))].map(
    (name) => [name, searchText(name)],
  );
  return method.inlinees.find(([, text]) => fits(text))?.[0];
}

function methodRow({ method, inlinee }) {
  const link = element("a", { href: addressWith({ open: method.context }), title: method.name });
  link.append(...nameNodes(briefName(method.name)));
  const cells = {
    samples: [shareIfAny(method.samples, result.samples)],
    name: [link, ...(inlinee ? [element("div", { className: "remark" }, `inlines ${briefName(inlinee)}`)] : [])],
    tier: [method.tier],
  };
  const cell = ([key]) => element("td", { className: key }, ...(cells[key] ?? [method[key] ? count(method[key]) : ""]));
  return element("tr", {}, ...COLUMNS.map(cell));
}

function showList() {
  const { q = "", tier = "", process = "", sort } = readAddress();
  [byId("search").value, byId("tier").value, byId("process").value] = [q, tier, process];
  const words = searchWords(q);
  const rows = result.methods
    .filter((method) => (!tier || method.tier === tier) && (!process || method.process === process))
    .map((method) => ({ method, inlinee: match(method, words) }))
    .filter(({ inlinee }) => inlinee !== undefined);
  const key = COLUMNS.find(([name]) => name === sort)?.[0];
  const isText = key === "name" || key === "tier";
  const textOf = (method) => (key === "name" ? shortName(method.name) : method.tier);
  rows.sort((a, b) => {
    if (!key) return Boolean(a.inlinee) - Boolean(b.inlinee);
    return isText ? textOf(a.method).localeCompare(textOf(b.method)) : b.method[key] - a.method[key];
  });
  for (const th of document.querySelectorAll("#methods th"))
    th.ariaSort = th.className !== key ? null : isText ? "ascending" : "descending";
  document.querySelector("#methods tbody").replaceChildren(...rows.slice(0, rowLimit).map(methodRow));
  const filtered = rows.length < result.methods.length ? `${count(rows.length)} match. ` : "";
  byId("shown").textContent = `${filtered}The counts leave out paths that only throw`;
  byId("more").hidden = rows.length <= rowLimit;
  byId("more").textContent = `Show more (${count(rows.length - rowLimit)} left)`;
}

function highlightCard(kind, index) {
  const title = ["Calls that were not inlined", "Allocations", "Range checks", "Other costs"][index];
  const items = result.highlights[index].map(([context, offset, samples]) => {
    const method = methodsByContext.get(String(context));
    const site = withTexts(method.detail[kind].find((one) => one.offset === offset));
    const reason = site.first_reason ?? site.reason;
    return element(
      "li",
      {},
      ...(sampled ? [span("hot", shareIfAny(samples, result.samples)), " "] : []),
      element("a", { href: addressOf({ open: context, at: String(offset) }) }, ...siteTitle(kind, site)),
      ...siteLine(site),
      ...siteMarks(site),
      element("div", { className: "remark" }, `in ${briefName(method.name)}${reason ? `: “${reason}”` : ""}`),
    );
  });
  const heading = element("h2", {}, title, element("small", {}, sampled ? "in hot code" : "in loops"));
  const rest = element("ol", {}, ...items.splice(FIRST_HIGHLIGHTS));
  const left = rest.childElementCount;
  const more = element("details", { hidden: left === 0 }, element("summary", {}, `${left} more`), rest);
  const properties = { className: `card ${kind}`, hidden: items.length === 0 };
  return element("section", properties, heading, element("ol", {}, ...items), more);
}

function show() {
  const { open, at } = readAddress();
  const method = methodsByContext.get(open);
  if (!byId("overview").hidden) listScroll = scrollY;
  byId("overview").hidden = Boolean(method);
  byId("method").hidden = !method;
  byId("back").href = addressWith({ open: "", at: "" });
  byId("absent").hidden = !open || Boolean(method);
  byId("absent").textContent = `This page has no context ${open}.`;
  document.title = method ? briefName(method.name) : "What the JIT made";
  if (method) showMethod(method, at);
  else showList();
  scrollTo(0, method ? 0 : listScroll);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const links = [...document.querySelectorAll("#methods tbody a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const inSearch = event.target === byId("search");
  if (byId("overview").hidden) {
    if (event.key === "Escape") byId("back").click();
  } else if (event.key === "/" && !inSearch) {
    event.preventDefault();
    byId("search").focus();
  } else if (event.key === "Enter" && inSearch) {
    links[0]?.click();
  } else if (step && (inSearch || links.includes(event.target))) {
    event.preventDefault();
    const next = links.indexOf(event.target) + step;
    (next < 0 ? byId("search") : links[next])?.focus();
  }
}

function start() {
  const lost = result.replay.misses.length + result.replay.failures.length;
  byId("headline").append(counted(result.methods.length, "method"));
  if (sampled) byId("headline").append(element("small", {}, `${counted(result.samples, "sample")}; the hottest first`));
  const notices = [
    !sampled && "There are no samples to rank by. Record with jitrr collect --sample to get them.",
    !result.has_symbols && "There are no source lines. Add --symbols with the folder of your build to get them.",
    lost > 0 && `${counted(lost, "method")} could not be compiled again; jitrr replay says why.`,
  ];
  byId("notices").prepend(...notices.filter(Boolean).map((text) => notice(text)));
  for (const [key, title] of COLUMNS) {
    const onclick = () => change({ sort: readAddress().sort === key ? "" : key });
    const button = element("button", { type: "button", onclick }, title);
    document.querySelector("#methods thead tr").append(element("th", { className: key }, button));
  }
  for (const key of ["tier", "process"]) {
    const values = new Set(result.methods.map((method) => method[key]));
    byId(key).append(...[...values].sort().map((value) => new Option(value)));
    byId(key).hidden = values.size < 2;
    byId(key).onchange = () => change({ [key]: byId(key).value });
  }
  byId("search").oninput = () => change({ q: byId("search").value });
  byId("more").onclick = () => {
    rowLimit += MORE_ROWS;
    showList();
  };
  byId("highlights").append(...SITE_KINDS.map(highlightCard));
  addEventListener("hashchange", show);
  addEventListener("keydown", onKey);
  show();
}

start();
