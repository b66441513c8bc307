// Lines up two listings. It knows nothing about the page.
"use strict";

// Beyond this many edits the search gives up, since its time and memory grow with their square.
const EDIT_LIMIT = 4000;

// Myers's search. Row d of the result has, for each diagonal, how far d edits reach along `left`.
function searchEdits(left, right) {
  const trace = [];
  for (let edits = 0; edits <= EDIT_LIMIT; edits++) {
    const last = trace[edits - 1];
    const reach = new Int32Array(edits + 1);
    trace.push(reach);
    for (let slot = 0; slot <= edits; slot++) {
      let x = edits === 0 ? 0 : isInsertion(last, slot) ? last[slot] : last[slot - 1] + 1;
      let y = x - (2 * slot - edits);
      while (x < left.length && y < right.length && left[x] === right[y]) [x, y] = [x + 1, y + 1];
      reach[slot] = x;
      if (x >= left.length && y >= right.length) return { trace, slot };
    }
  }
  return null;
}

const isInsertion = (last, slot) => slot === 0 || (slot < last.length && last[slot - 1] < last[slot]);

// The index pairs of a longest common subsequence, in order; none when the two have too little in common.
function commonPairs(left, right) {
  const found = searchEdits(left, right);
  if (found === null) return [];
  const pairs = [];
  for (let edits = found.trace.length - 1, slot = found.slot; edits >= 0; edits--) {
    const last = found.trace[edits - 1];
    const inserted = edits > 0 && isInsertion(last, slot);
    const start = edits === 0 ? 0 : inserted ? last[slot] : last[slot - 1] + 1;
    for (let x = found.trace[edits][slot] - 1; x >= start; x--) pairs.push([x, x - (2 * slot - edits)]);
    if (!inserted) slot--;
  }
  return pairs.reverse();
}

// One added block or local renumbers everything after it, which would bury the change itself.
const withoutNumbering = (line) =>
  line
    .replace(/(SHORT )?(G_M\d+_IG)\d+/g, "$2")
    .replace(/\b(RWD)\d+/g, "$1")
    .replace(/\[(rbp|rsp|fp|sp)([+-]|, ?#-?)0x[0-9A-F]+\]/g, "[$1]");
const mnemonic = (line) => line.trim().split(/\s/, 1)[0].replace(/\d+:$/, "");

// Pairs the lines by the first of `keys`, then what lies between those pairs by the next, and the rest in turn.
function pairLines(left, right, keys, rows) {
  if (keys.length === 0 || left.length === 0 || right.length === 0) {
    for (let i = 0; i < Math.max(left.length, right.length); i++) rows.push({ base: left[i], diff: right[i] });
    return;
  }
  const keysOf = (lines) => lines.map((line) => keys[0](line.text));
  let [x, y] = [0, 0];
  for (const [nextX, nextY] of [...commonPairs(keysOf(left), keysOf(right)), [left.length, right.length]]) {
    pairLines(left.slice(x, nextX), right.slice(y, nextY), keys.slice(1), rows);
    if (nextX < left.length) rows.push({ base: left[nextX], diff: right[nextY] });
    [x, y] = [nextX + 1, nextY + 1];
  }
}

// Rows of {base, diff}, where each is {number, text} or undefined.
function alignListings(listing) {
  const lines = (text) =>
    text
      .trimEnd()
      .split("\n")
      .map((line, i) => ({ number: i + 1, text: line.trimEnd() }));
  const rows = [];
  pairLines(lines(listing.base), lines(listing.diff), [withoutNumbering, mnemonic], rows);
  return rows;
}

// For each of the two lines, its words as {text, changed}. Nothing for lines that have too little in common.
function compareWords(left, right) {
  const words = [left, right].map((line) => line.match(/\w+|\s+|./g) ?? []);
  const pairs = commonPairs(...words);
  const solid = (own) => own.filter((word) => /\w/.test(word)).length;
  const shared = solid(pairs.map(([i]) => words[0][i]));
  if (mnemonic(left) !== mnemonic(right) && 2 * shared < Math.max(...words.map(solid))) return [];
  return words.map((own, side) => {
    const kept = new Set(pairs.map((pair) => pair[side]));
    return own.map((text, i) => ({ text, changed: !kept.has(i) && text.trim() !== "" }));
  });
}
