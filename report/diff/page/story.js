// What stands above a method's code: why it changed, and its sites. The address names one as at=new-INDEX.

const STORY_AT_FIRST = 4;
const SITE_LISTS = ["new", "added", "allowed", "gone", "unfollowed"];

const wordsOf = (site) => JSON.stringify([site.text, site.method, site.file, site.line, isRare(site)]);

const listOf = (finding) => (finding.allowance ? "allowed" : "new");

// Where a finding lies in one of its methods. Methods that reach a site by other calls give it other words.
function targetOfSite(method, finding) {
  const how = listOf(finding);
  const tests = [
    (site) => site.instruction === finding.instruction && wordsOf(site) === wordsOf(finding),
    (site) => wordsOf(site) === wordsOf(finding),
    (site) => site.kind === finding.kind && site.type === finding.type,
  ];
  const index = tests.map((test) => (method[how] ?? []).findIndex(test)).find((found) => found >= 0);
  return { open: method.context, at: index === undefined ? "" : `${how}-${index}` };
}

// Sites that read the same are one group: {how, sites, keys}. Those that count come first.
function siteGroups(method) {
  method.groups ??= SITE_LISTS.flatMap((how) => {
    const sites = method[how] ?? [];
    const groups = Map.groupBy(sites.keys(), (index) => wordsOf(sites[index]));
    return [...groups.values()]
      .map((indexes) => ({ how, sites: indexes.map((i) => sites[i]), keys: indexes.map((i) => `${how}-${i}`) }))
      .sort((a, b) => isRare(a.sites[0]) - isRare(b.sites[0]));
  });
  return method.groups;
}

const isInlined = (site, method) => Boolean(site.method) && site.method !== method.name;

const groupNodes = ({ how, sites }) => [
  ...siteNodes(sites[0], how, sites.length),
  ...(isInlined(sites[0], viewer.method) ? [span("muted", "in ", methodNode(sites[0].method))] : []),
];

const groupAt = (method, at) => siteGroups(method).find(({ keys }) => keys.includes(at));

const story = lazyList(byId("story-sites"), STORY_AT_FIRST, (group) => {
  const target = { open: viewer.method.context, at: group.keys[0] };
  return element("li", {}, linkWith(changeAddress, target, {}, ...groupNodes(group)));
});

function drawStory(method) {
  const causes = (method.causes ?? []).map((cause) => cause.text).join("; ");
  const sentences = [
    pairsRecordings && causes && `Why: ${causes}.`,
    method.new_helpers && `New helpers: ${method.new_helpers.join(", ")}.`,
    method.gone_helpers && `Gone helpers: ${method.gone_helpers.join(", ")}.`,
  ];
  byId("why").textContent = sentences.filter(Boolean).join(" ");
  story.set(siteGroups(method));
}

// Names the group that the address chooses, and gives each of its instructions a `mark` with the site's source line.
function markChosenSites(method, rows, listing) {
  const group = groupAt(method, address.at);
  byId("chosen").hidden = !group;
  if (!group) return;
  byId("chosen-site").replaceChildren(...groupNodes(group));
  const side = group.how === "gone" ? "base" : "diff";
  const { file, line } = group.sites[0];
  const known = listing?.[`${side}_source`]?.find((source) => source?.file === file && source?.line === line);
  const mark = { source: line ? (known ?? { file, line, text: "" }) : undefined };
  const instructions = new Set(group.sites.flatMap((site) => site.instruction ?? []));
  for (const row of rows) if (instructions.has(row[side]?.instruction)) row[side].mark = mark;
}
