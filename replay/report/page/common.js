// The result, and what every part of the page needs. Text from a collection only ever becomes a text node.
"use strict";

const byId = (id) => document.getElementById(id);
const result = JSON.parse(byId("result").textContent);
const listings = new Map(result.listings.map((listing) => [listing.context, listing]));
const sampled = result.samples > 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const span = (className, ...children) => element("span", { className }, ...children);
const numberFormat = new Intl.NumberFormat("en-US");
const count = (number) => numberFormat.format(number);
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const sign = (number) => (number > 0 ? "+" : number < 0 ? "−" : "");
const signed = (number) => sign(number) + count(Math.abs(number));
const tone = (change) => (change < 0 ? "smaller" : change > 0 ? "larger" : "same");
const sampleShare = (samples) => `${((100 * samples) / result.samples).toFixed(1)}%`;

function percentChange(sizes) {
  if (sizes.base_bytes === 0) return sizes.diff_bytes === 0 ? 0 : 100;
  return (100 * (sizes.diff_bytes - sizes.base_bytes)) / sizes.base_bytes;
}

// A real change must not read as none.
function signedPercent(percent) {
  const size = Math.abs(percent);
  if (size === 0) return "0%";
  return `${sign(percent)}${size.toFixed(size >= 0.005 ? 2 : Math.ceil(-Math.log10(size)))}%`;
}

// The parts of "Namespace.Class[...]:Method[...](parameters):result", with the method's own name standing out.
function nameNodes(name) {
  const parts = /^([^:]*:)([^([]+)(.*)$/.exec(name);
  return parts ? [parts[1], element("b", {}, parts[2]), span("muted", parts[3])] : [name || "(no name)"];
}

// Namespaces and a class's type arguments would push the method's own name out of a table's cell.
const shortName = (name) => name.replace(/(?<=^|[[(,:])(?:\w+\.)+(?=[\w<])/g, "").replace(/\[[^:]{20,}\]:/, "[…]:");

for (const sizes of [result, ...result.tiers, ...result.methods]) {
  sizes.change = sizes.diff_bytes - sizes.base_bytes;
  sizes.percent = percentChange(sizes);
}
