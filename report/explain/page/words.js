// The result, and the words for its parts.

const result = JSON.parse(byId("result").textContent);
const methodsByContext = new Map(result.methods.map((method) => [String(method.context), method]));
const sampled = result.samples > 0;
const SITE_KINDS = ["calls", "allocations", "range_checks", "costs"];

// Each string in a method's detail is the number of a text.
function withTexts(value) {
  if (typeof value === "string") return result.texts[value];
  if (Array.isArray(value)) return value.map(withTexts);
  if (!value || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withTexts(member)]));
}

const addressWith = (changes) => addressOf({ ...readAddress(), ...changes });
const shareIfAny = (part, whole) => (part > 0 ? share(part, whole) : "");
const hex = (offset) => offset.toString(16).toUpperCase().padStart(4, "0");
const fileName = (path) => path.slice(path.search(/[^/\\]*$/));
const briefName = (name) =>
  shortName(name || "(no name)")
    .replace(/\)[^)]*$/, ")")
    .replace(/\[[^:(]{24,}\]\(/, "[…](");
const notice = (...children) => element("p", { className: "notice" }, ...children);
const meaningOf = (reason) => (Object.hasOwn(result.meanings, reason) ? `: ${result.meanings[reason]}` : "");

function siteTitle(kind, site) {
  if (kind === "range_checks")
    return [span("muted", "check "), site.method ? briefName(site.method) : hex(site.offset)];
  if (kind === "costs") return [shortName(site.text), ...(site.helper ? [span("muted", ` ${site.helper}`)] : [])];
  if (kind === "allocations")
    return [span("muted", `${site.form} `), site.type ? shortName(site.type) : "(type not known)"];
  const guard = site.arm === "direct" ? "guarded direct" : `fallback ${site.arm}`;
  return [span("muted", `${site.arm ? guard : site.dispatch} call `), briefName(site.callee)];
}

const throughChain = (names) =>
  element(
    "span",
    { className: "muted", title: names.join("\n") },
    ` through ${briefName(names[0]).replace(/\(.*/, "")}${names.length > 1 ? " > …" : ""}`,
  );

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

function siteRemarks(site) {
  const seen = site.profile?.map((target) => `${shortName(target.name ?? "others")} ${target.percent}%`);
  return [
    site.reason &&
      !site.depth &&
      `${site.reason_is_of_guess ? "Its likeliest target was not" : "Not"} inlined: “${site.reason}”${meaningOf(site.reason)}`,
    site.first_reason && `At first: “${site.first_reason}”${meaningOf(site.first_reason)}`,
    seen && `The profile saw ${seen.join(", ")}`,
  ]
    .filter(Boolean)
    .map((text) => element("div", { className: "remark" }, text));
}
