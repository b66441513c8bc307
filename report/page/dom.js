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
const numberFormat = new Intl.NumberFormat("en-US");
const count = (number) => numberFormat.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

function share(part, whole) {
  const percent = (100 * part) / whole;
  return part > 0 && percent < 0.1 ? "<0.1%" : `${percent.toFixed(1)}%`;
}

// The parts of "Namespace.Class[...]:Method[...](parameters):result", with the method's own name standing out.
function nameNodes(name) {
  const parts = /^([^:]*:)([^([]+)(.*)$/.exec(name);
  return parts ? [parts[1], element("b", {}, parts[2]), span("muted", parts[3])] : [name || "(no name)"];
}

// Namespaces and a class's type arguments would push the method's own name out of a table's cell.
const shortName = (name) => name.replace(/(?<=^|[[(,:])(?:\w+\.)+(?=[\w<])/g, "").replace(/\[[^:]{20,}\]:/, "[…]:");

// What a filter searches: the name as it is, as tables show it, and as C# writes it, which is Class.Method.
function searchText(name) {
  const plain = name.replace(/`\d+/g, "").replace(/\[[^:]*\]:/, ":");
  return [name, shortName(name), plain, plain.replace(/[:+]/g, ".")].join("\n").toLowerCase();
}

const searchWords = (text) => text.toLowerCase().replaceAll("::", ":").split(/\s+/).filter(Boolean);

// The state of a page is in its address, as #CONTEXT&key=value. The context is under the key "open".
const readAddress = () =>
  Object.fromEntries(new URLSearchParams(location.hash.slice(1).replace(/^\d+(?=&|$)/, "open=$&")));

function addressOf({ open, ...rest }) {
  const settings = new URLSearchParams(Object.entries(rest).filter(([, value]) => value));
  return `#${[open, settings.toString()].filter(Boolean).join("&")}`;
}

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
