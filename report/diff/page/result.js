// The result of a comparison, and its figures in words.

const result = JSON.parse(byId("result").textContent);
const listings = new Map(result.listings.map((listing) => [listing.context, listing]));
const sampled = result.samples > 0;
const pairsRecordings = result.command === "diff";

const sign = (number) => (number > 0 ? "+" : number < 0 ? "−" : "");
const signed = (number) => sign(number) + count(Math.abs(number));
const tone = (change) => (change < 0 ? "smaller" : change > 0 ? "larger" : "same");
const code = (text) => element("code", {}, text);
const sampleShare = (samples) => share(samples, result.samples);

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

// The lists that the table can show. The rows of all but the first two have no change in size.
const lists = [
  { id: "", title: "Changed", rows: result.methods.filter((method) => !method.profile_only) },
  {
    id: "profile",
    title: "Changed by the profile alone",
    rows: result.methods.filter((method) => method.profile_only),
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
  {
    id: "unfollowed",
    title: "New calls that were not followed",
    rows: result.methods.flatMap(({ name, unfollowed = [], profile_only }) =>
      profile_only ? [] : unfollowed.map((call) => ({ name: `${name}: ${call.text}` })),
    ),
  },
  {
    id: "added",
    title: "Sites of new methods",
    rows: (result.added ?? []).flatMap(({ name, sites }) => sites.map((site) => ({ name: `${name}: ${site.text}` }))),
  },
  { id: "base", title: "Only in base", rows: (result.only_base ?? []).map((name) => ({ name })) },
  { id: "diff", title: "Only in diff", rows: (result.only_diff ?? []).map((name) => ({ name })) },
];
for (const list of lists) for (const row of list.rows) row.list = list;
const allRows = lists.flatMap((list) => list.rows);
const isChange = (row) => row.change !== undefined;

const RARITIES = { once: "runs once", sometimes: "runs sometimes" };
const isRare = (site) => Object.hasOwn(RARITIES, site.how_often);

// `how` is "new" or "gone". `site.text` has the words that every report uses.
function siteElement(site, how) {
  const place = site.line ? `${site.file.split(/[\\/]/).at(-1)}:${site.line}` : "";
  return element(
    "li",
    { className: "site" },
    span(how === "new" && !isRare(site) ? "badge alarm" : "badge muted", how),
    span("", site.text),
    ...(isRare(site) ? [span("badge muted", RARITIES[site.how_often])] : []),
    ...(place ? [element("code", { title: site.file }, place)] : []),
    ...(site.method
      ? [element("span", { className: "muted", title: site.method }, `in ${shortName(site.method)}`)]
      : []),
  );
}
