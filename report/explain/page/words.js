// The result, and the words for its parts.

const result = JSON.parse(byId("result").textContent);
const methodsByContext = new Map(result.methods.map((method) => [String(method.context), method]));
// A method has a code for each tier and process, the hottest first.
const codesByName = Map.groupBy(result.methods, (method) => method.name);
const meritOf = (method) => result.tiers[method.tier].merit;
const isOptimized = (method) => result.tiers[method.tier].optimized;
const sampled = result.samples > 0;
const SITE_KINDS = ["calls", "allocations", "range_checks", "costs"];

// Each string in a method's detail is the number of a text.
function withTexts(value) {
  if (typeof value === "string") return result.texts[value];
  if (Array.isArray(value)) return value.map(withTexts);
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withTexts(member)]));
}

// `key` is the site's name in the address, and `group` one of SITE_KINDS.
const siteOf = (method, list, index) => ({
  ...withTexts(method.detail[list][index]),
  key: `${list}-${index}`,
  group: { reached_allocations: "allocations", unfollowed: "calls" }[list] ?? list,
});

const shareIfAny = (part, whole) => (part > 0 ? share(part, whole) : "");
const withCallees = ({ samples = 0, callee_samples: called = 0 }) => samples + called;
const ownTime = (method) => method.samples + (method.outside_samples ?? 0);
// A site in a callee has the samples of the whole call that leads to it, which are not its own.
const siteTime = (site) => (site.through ? 0 : withCallees(site));
const hotShare = (part, whole) => (part > 0 ? [span("hot", share(part, whole)), " "] : []);
const hex = (offset) => offset.toString(16).toUpperCase().padStart(4, "0");
const remark = (...children) => element("div", { className: "remark" }, ...children);
const WHY_INDIRECT = {
  virtual: "the JIT does not know which override will be called",
  interface: "the JIT does not know which class implements the interface here",
  delegate: "the JIT does not know the delegate's target",
  pointer: "it is called through a pointer",
};

// Plain words first, and then the JIT's own, which can be searched for.
const inPlainWords = (reason) =>
  Object.hasOwn(result.meanings, reason) ? `${result.meanings[reason]} (“${reason}”)` : `the JIT says “${reason}”`;

function whyNotInlined(site, method) {
  const reason = site.first_reason ?? site.reason;
  if (!isOptimized(method)) return "Not inlined: this code is not optimised";
  if (site.arm && site.arm !== "direct") return "Not inlined: it serves the targets that the JIT did not guess";
  if (Object.hasOwn(WHY_INDIRECT, site.dispatch) && !site.reason_is_of_guess)
    return `Not inlined: ${WHY_INDIRECT[site.dispatch]}`;
  if (reason)
    return `${site.reason_is_of_guess ? "Its likeliest target was not" : "Not"} inlined: ${inPlainWords(reason)}`;
  return "Not inlined, and the JIT gave no reason, as for a call that it added itself or resolved late";
}

function siteTitle(kind, site) {
  if (kind === "range_checks")
    return [
      span("muted", site.method ? "range check in " : "range check at "),
      site.method ? briefName(site.method) : hex(site.offset),
    ];
  if (kind === "costs") return [shortName(site.text), ...(site.helper ? [span("muted", ` ${site.helper}`)] : [])];
  if (kind === "allocations")
    return [span("muted", `${site.form} `), site.type ? shortName(site.type) : "(type not known)"];
  const guard = site.arm === "direct" ? "guarded direct" : `fallback ${site.arm}`;
  return [span("muted", `${site.arm ? guard : site.dispatch} call `), briefName(site.callee)];
}

function throughChain({ through: names }, samples, whole) {
  if (!names?.length) return [];
  const chain = ` through ${briefName(names[0]).replace(/\(.*/, "")}${names.length > 1 ? " > …" : ""}`;
  const time = samples > 0 ? ` (${share(samples, whole)} in the whole call)` : "";
  return [element("span", { className: "muted", title: names.join("\n") }, chain, time)];
}

const notFollowed = ({ unfollowed, unfollowed_side_paths: aside }) =>
  `${counted(unfollowed.length, "call")}${aside > 0 ? `, and ${count(aside)} on side paths of callees` : ""}`;

function siteLine(site) {
  const at = site.line ? site : site.near;
  return at ? [" ", span("label", `${site.line ? "" : "from "}${fileName(at.file)}:${at.line}`)] : [];
}

const siteMarks = (site) => [
  ...(site.in_loop ? [" ", span("badge", "loop")] : []),
  ...(["once", "sometimes"].includes(site.how_often) && !site.only_throws
    ? [" ", span("badge muted", site.how_often)]
    : []),
  ...(site.in_slow_copy ? [" ", span("badge muted", "slow copy")] : []),
  ...(site.only_throws ? [" ", span("badge muted", "only throws")] : []),
];

function siteRemarks(kind, site, method) {
  const seen = site.profile?.map((target) => `${shortName(target.name ?? "others")} ${target.percent}%`);
  return [
    ...(kind === "calls" && !site.through ? [remark(whyNotInlined(site, method))] : []),
    ...(seen ? [remark(`The profile saw ${seen.join(", ")}`)] : []),
  ];
}

const times = (sites) => (sites.length > 1 ? [span("muted", `${count(sites.length)} × `)] : []);

// Sites that read the same share a row.
function equalSites(sites) {
  const unseen = new Set(["key", "id", "offset", "il_offset", "inline", "samples", "callee_samples"]);
  const wordsOf = (site) => JSON.stringify(site, (key, value) => (unseen.has(key) ? undefined : value));
  return [...Map.groupBy(sites, wordsOf).values()];
}

// The hottest come first, and then those that run most often.
function rankedGroups(sites) {
  const rarity = ([site]) =>
    site.only_throws ? 4 : ["in_loop", "every_call", "sometimes", "once"].indexOf(site.how_often);
  return equalSites(sites).sort(
    (a, b) => sum(b, siteTime) - sum(a, siteTime) || sum(b, withCallees) - sum(a, withCallees) || rarity(a) - rarity(b),
  );
}
