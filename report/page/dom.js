// What every page needs. Text from a collection only ever becomes a text node.
// It starts each page's one script, all of which is therefore strict.
"use strict";

const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const paragraph = (...children) => element("p", {}, ...children);
const notice = (...children) => element("p", { className: "notice" }, ...children);
const code = (text) => element("code", {}, text);

// Unlike append, it takes any number of nodes.
function fragmentOf(nodes) {
  const fragment = document.createDocumentFragment();
  for (const node of nodes) fragment.append(node);
  return fragment;
}

const sum = (items, numberOf) => items.reduce((total, item) => total + numberOf(item), 0);
const fileName = (path) => path.slice(path.search(/[^/\\]*$/));
const numberFormat = new Intl.NumberFormat("en-US");
const count = (number) => numberFormat.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function share(part, whole) {
  const percent = (100 * part) / whole;
  return part > 0 && percent < 0.1 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

const breakable = (text) =>
  text.split(/(?<=,|[\w)\]]:|[a-z]\.(?=[A-Z]))|(?=\()/).flatMap((part) => [part, element("wbr", {})]);

// The parts of "Namespace.Class[...]:Method[...](parameters):result", with the method's own name standing out.
function nameNodes(name) {
  const parts = /^([^:]*:)([^([]+)(.*)$/.exec(name);
  return parts
    ? [...breakable(parts[1]), element("b", {}, ...breakable(parts[2])), span("muted", ...breakable(parts[3]))]
    : [name || "(no name)"];
}

// Namespaces and a class's type arguments would push the method's own name out of a table's cell.
const shortName = (name) => name.replace(/(?<=^|[[(,:])(?:\w+\.)+(?=[\w<])/g, "").replace(/\[[^:]{20,}\]:/, "[…]:");

// Without the result, too.
const briefName = (name) =>
  shortName(name || "(no name)")
    .replace(/\)[^)]*$/, ")")
    .replace(/\[[^:(]{24,}\]\(/, "[…](");

// What a filter searches: the name as it is, as tables show it, and as C# writes it, which is Class.Method.
function searchText(name) {
  const plain = name.replace(/`\d+/g, "").replace(/\[[^:]*\]:/, ":");
  return [name, shortName(name), plain, plain.replace(/[:+]/g, ".")].join("\n").toLowerCase();
}

const searchWords = (text) => text.toLowerCase().replaceAll("::", ":").split(/\s+/).filter(Boolean);

// A page in a sandbox, as some viewers of CI artifacts show it, has no storage.
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

document.documentElement.dataset.theme = withStorage((storage) => storage.getItem("jitrr-theme")) ?? "";
byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
  withStorage((storage) => storage.setItem("jitrr-theme", dataset.theme));
};
