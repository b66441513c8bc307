// What every page needs. Text from a collection only ever becomes a text node.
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

// The parts of "Namespace.Class[...]:Method[...](parameters):result", with the method's own name standing out.
function nameNodes(name) {
  const parts = /^([^:]*:)([^([]+)(.*)$/.exec(name);
  return parts ? [parts[1], element("b", {}, parts[2]), span("muted", parts[3])] : [name || "(no name)"];
}

// Namespaces and a class's type arguments would push the method's own name out of a table's cell.
const shortName = (name) => name.replace(/(?<=^|[[(,:])(?:\w+\.)+(?=[\w<])/g, "").replace(/\[[^:]{20,}\]:/, "[…]:");

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
