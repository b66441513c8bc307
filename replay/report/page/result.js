// The result of a comparison, and its figures in words.
"use strict";

const result = JSON.parse(byId("result").textContent);
const listings = new Map(result.listings.map((listing) => [listing.context, listing]));
const sampled = result.samples > 0;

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

for (const sizes of [result, ...result.tiers, ...result.methods]) {
  sizes.change = sizes.diff_bytes - sizes.base_bytes;
  sizes.percent = percentChange(sizes);
}
