// The times, sites and causes. Each leads to its first method, and to the table of all that have it.

const FINDINGS_AT_FIRST = 8;
const FEW_AT_FIRST = 4;
const siteTotal = (byKind) => sum(Object.values(byKind), (number) => number);
const firstMethodOf = (finding) => rowsByContext.get(String(finding.contexts[0]));

function addSubsets(prefix, findings, extras) {
  findings.forEach((finding, index) => {
    const members = new Set(finding.contexts);
    finding.subset = `${prefix}-${index + 1}`;
    subsets.set(finding.subset, { takes: (method) => members.has(method.context), ...extras(finding) });
  });
}

function findingElement(finding, target, ...nodes) {
  const methods = counted(finding.contexts.length, "method");
  const all = linkWith(table.narrow, { only: finding.subset }, { className: "action" }, methods);
  const open = link(target, {}, ...nodes);
  return element("li", { className: "finding" }, open, ...(finding.contexts.length > 1 ? [all] : []));
}

// It names the methods that summary.md names.
function whereElement(site, method) {
  const owner = isInlined(site, method) ? [methodNode(site.method), ", inlined into "] : [];
  return span("muted where", "in ", ...owner, methodNode(method.name));
}

function newSiteElement(site) {
  const first = firstMethodOf(site);
  const target = targetOfSite(first, site);
  const nodes = siteNodes(site, listOf(site), groupAt(first, target.at)?.sites.length);
  return findingElement(site, target, ...nodes, whereElement(site, first));
}

const loneFinding = (target, ...nodes) => element("li", { className: "finding" }, link(target, {}, ...nodes));

function groupElement([method, { how, sites, keys }]) {
  const nodes = siteNodes(sites[0], how, sites.length);
  return loneFinding({ open: method.context, at: keys[0] }, ...nodes, whereElement(sites[0], method));
}

function groupsOfAllMethods(how) {
  const methods = [...lists[0].rows, ...newMethods].filter((method) => method[how]?.length > 0);
  return methods
    .flatMap((method) => siteGroups(method).map((group) => [method, group]))
    .filter(([, group]) => group.how === how)
    .sort(([, a], [, b]) => isRare(a.sites[0]) - isRare(b.sites[0]));
}

const timeElement = (method) =>
  loneFinding({ open: method.context }, ...timeNodes(method.time), " ", methodNode(method.name));

function causeElement(cause) {
  const text = element("span", { title: cause.method ?? "" }, ...breakable(shortName(cause.text)));
  const bytes = span(tone(cause.change), ` ${signed(cause.change)} bytes`);
  return findingElement(cause, { open: cause.contexts[0] }, text, bytes);
}

function drawFindings(id, items, itemElement, first = FINDINGS_AT_FIRST) {
  byId(`${id}-card`).hidden = items.length === 0;
  lazyList(byId(id), first, itemElement).set(items);
}

// The headline counts each site in each method, while the list has one row for those that read the same.
function describeSites(sites, total) {
  const often = sites.filter((site) => !isRare(site)).length;
  const merged = often === total ? "" : `, in ${counted(often, "row")}`;
  return `${count(total)}${merged}${often < sites.length ? ", and then those that will run only once or sometimes" : ""}`;
}

const allowedSites = result.allowed ?? [];
addSubsets("site", [...result.sites, ...allowedSites], (site) => ({ site, title: `${site.text} ${placeOf(site)}` }));
addSubsets("cause", result.causes, (cause) => ({ title: `changed with ${cause.text}` }));

const distinctSites = [...Map.groupBy(result.sites, (site) => wordsOf(site) + site.contexts).values()].map(
  ([site]) => site,
);
const siteList = lazyList(byId("sites"), FINDINGS_AT_FIRST, newSiteElement);
const siteKinds = [...new Set(result.sites.map((site) => site.kind))].sort();
byId("kind").append(...siteKinds.map((kind) => new Option(kind.replaceAll("_", " "), kind)));
byId("kind").hidden = siteKinds.length < 2;
byId("sites-card").hidden = result.sites.length === 0;
bindControl("kind");
followAddress(["kind"], () => {
  const kind = siteKinds.find((each) => each === address.kind);
  siteList.set(distinctSites.filter((site) => !kind || site.kind === kind));
  const total = kind ? (result.new_sites[kind] ?? 0) : siteTotal(result.new_sites);
  byId("sites-shown").textContent = describeSites(siteList.items, total);
});

const timed = lists[0].rows.filter(({ time, hot }) => time && (hot || time.change !== 0));
timed.sort((a, b) => Math.abs(b.time.change) - Math.abs(a.time.change));
drawFindings("times", timed, timeElement, FEW_AT_FIRST);
drawFindings("allowed", allowedSites, newSiteElement);
drawFindings("causes", pairsRecordings ? result.causes : [], causeElement);
for (const how of ["added", "unfollowed", "gone"]) {
  drawFindings(how, groupsOfAllMethods(how), groupElement, FEW_AT_FIRST);
}
