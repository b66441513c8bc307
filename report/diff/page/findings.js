// The new sites and the causes. Each leads to its first method, and to the table of all that have it.

const FINDINGS_AT_FIRST = 8;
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
function newSiteElement(site) {
  const first = firstMethodOf(site);
  const owner = site.method && site.method !== first.name ? [methodNode(site.method), ", inlined into "] : [];
  const where = span("muted where", "in ", ...owner, methodNode(first.name));
  const target = targetOfSite(first, site);
  return findingElement(site, target, ...siteNodes(site, listOf(site), groupAt(first, target.at)?.sites.length), where);
}

function causeElement(cause) {
  const text = element("span", { title: cause.method ?? "" }, shortName(cause.text));
  const bytes = span(tone(cause.change), ` ${signed(cause.change)} bytes`);
  return findingElement(cause, { open: cause.contexts[0] }, text, bytes);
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

byId("allowed-card").hidden = allowedSites.length === 0;
lazyList(byId("allowed"), FINDINGS_AT_FIRST, newSiteElement).set(allowedSites);
byId("causes-card").hidden = !pairsRecordings || result.causes.length === 0;
lazyList(byId("causes"), FINDINGS_AT_FIRST, causeElement).set(result.causes);
