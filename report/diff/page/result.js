// The result of a comparison, and its figures in words.

const result = JSON.parse(byId("result").textContent);
const listings = new Map(result.listings.map((listing) => [listing.context, listing]));
for (const { context, listing } of result.added ?? []) if (listing) listings.set(context, listing);
const SIDES = ["base", "diff"];
const sampled = result.samples > 0;
const pairsRecordings = result.command === "diff";

const sign = (number) => (number > 0 ? "+" : number < 0 ? "−" : "");
const signed = (number) => sign(number) + count(Math.abs(number));
const tone = (change) => (change < 0 ? "smaller" : change > 0 ? "larger" : "same");
const sampleShare = (samples) => share(samples, result.samples);

// Each side's samples, and what they say. `change` is in samples of the base, which may be longer than the diff's.
function timeOf(base, diff, { time_percent: percent, within_noise: isNoise }) {
  const counts = `${count(base)} → ${count(diff)}`;
  if (isNoise) return { counts, change: 0, verdict: "within noise" };
  if (base === 0) return { counts, change: diff, verdict: "new" };
  return { counts, change: (base * percent) / 100, verdict: `${signed(percent)}%` };
}

const timeNodes = ({ change, counts, verdict }) => [
  counts,
  " ",
  span(change === 0 ? "muted" : `strong ${tone(change)}`, verdict),
];

function percentChange(sizes) {
  if (sizes.base_bytes === 0) return sizes.diff_bytes === 0 ? 0 : 100;
  return (100 * (sizes.diff_bytes - sizes.base_bytes)) / sizes.base_bytes;
}

// A real change must not read as none.
function signedPercent(percent) {
  const size = Math.abs(percent);
  if (size === 0) return "0%";
  return `${sign(percent)}${size.toFixed(size >= 100 ? 0 : size >= 0.005 ? 2 : Math.ceil(-Math.log10(size)))}%`;
}

for (const sizes of [result, ...result.tiers, ...result.methods]) {
  sizes.change = sizes.diff_bytes - sizes.base_bytes;
  sizes.percent = percentChange(sizes);
}

// With the callees' samples, since a change often moves work into or out of them.
for (const method of result.methods) {
  const { base_total_samples: base, diff_total_samples: diff } = method;
  if (base + diff > 0) method.time = timeOf(base, diff, method);
}

const hasBothTimes = result.methods.some((method) => method.time);

const placeOf = (site) => (site.line ? `${fileName(site.file)}:${site.line}` : "");
const ranked = result.methods.toSorted((left, right) => left.rank - right.rank);
const newMethods = (result.added ?? []).flatMap(({ sites, ...rest }) => (sites[0] ? { ...rest, added: sites } : []));

// The lists that the table can show. The rows of all but the first two have no change in size.
const lists = [
  { id: "", title: "Changed", rows: ranked.filter((method) => !method.profile_only) },
  {
    id: "profile",
    title: "Changed by the profile alone",
    rows: ranked.filter((method) => method.profile_only),
  },
  { id: "failed", title: "Failed", rows: result.uncompared.filter((row) => row.status === "failed") },
  { id: "missing", title: "Missing answers", rows: result.uncompared.filter((row) => row.status === "missing") },
  { id: "tier", title: "At another tier", rows: result.other_tier ?? [] },
  { id: "uncompiled", title: "Not compiled", rows: result.not_compiled ?? [] },
  {
    id: "renamed",
    title: "Taken for a rename",
    rows: (result.renamed ?? []).map(({ base, diff }) => ({ name: `${base} is now ${diff}` })),
  },
  { id: "added", title: "New, with sites", rows: newMethods },
  { id: "base", title: "Only in base", rows: (result.only_base ?? []).map((name) => ({ name })) },
  { id: "diff", title: "Only in diff", rows: (result.only_diff ?? []).map((name) => ({ name })) },
];
for (const list of lists) for (const row of list.rows) row.list = list;
const allRows = lists.flatMap((list) => list.rows);
const rowsByContext = new Map(allRows.filter((row) => row.context).map((row) => [String(row.context), row]));
const isChange = (row) => row.change !== undefined;

const RARITIES = { once: "runs once", sometimes: "runs sometimes" };
const isRare = (site) => Object.hasOwn(RARITIES, site.how_often);

const methodNode = (name) => element("span", { title: name }, ...breakable(briefName(name)));

// `how` names the list that has the site. `site.text` has the words of every report.
function siteNodes(site, how, times) {
  return [
    span(how === "new" && !isRare(site) ? "badge alarm" : "badge muted", how === "unfollowed" ? "not followed" : how),
    ...(site.line ? [" ", element("code", { title: site.file, className: "strong" }, placeOf(site))] : []),
    ...(times > 1 ? [element("b", {}, ` ${count(times)} ×`)] : []),
    ...breakable(` ${site.text} `),
    ...(isRare(site) ? [span("badge muted", RARITIES[site.how_often]), " "] : []),
    ...(site.allowance ? [element("q", { title: placeOf(site.allowance) }, site.allowance.reason), " "] : []),
  ];
}
