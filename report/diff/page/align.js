// Lines up two listings. It knows nothing about the page.

// The search's time grows with the square of the edits. Past this many it settles for the point that got furthest.
const EDIT_LIMIT = 4000;

// A point on a shortest way of editing `left` into `right`, found by Myers's search from both ends.
// The two must differ in their first and in their last elements.
function middlePoint(left, right) {
  const most = Math.min(EDIT_LIMIT, Math.ceil((left.length + right.length) / 2));
  const skew = left.length - right.length;
  // For each diagonal, how far along `left` the search has come from its end.
  const reaches = [0, 1].map(() => new Int32Array(2 * most + 3).fill(-1));
  const texts = [
    [left, right],
    [left.toReversed(), right.toReversed()],
  ];
  const zero = most + 1;
  reaches[0][zero + 1] = reaches[1][zero + 1] = 0;
  const point = (end, x, y) => (end === 0 ? [x, y] : [left.length - x, right.length - y]);
  let furthest = { steps: 0 };
  for (let edits = 0; edits <= most; edits++) {
    for (const end of [0, 1]) {
      const [reach, opposite, [across, down]] = [reaches[end], reaches[1 - end], texts[end]];
      const last = Math.min(edits, 2 * left.length - edits);
      for (let diagonal = Math.max(-edits, edits - 2 * right.length); diagonal <= last; diagonal += 2) {
        let x = Math.max(reach[zero + diagonal - 1] + 1, reach[zero + diagonal + 1]);
        if (x > left.length || x - diagonal > right.length) continue;
        while (x < left.length && x - diagonal < right.length && across[x] === down[x - diagonal]) x++;
        reach[zero + diagonal] = x;
        const facing = Math.abs(skew - diagonal) <= most && Math.abs(skew % 2) !== end;
        const met = facing ? opposite[zero + skew - diagonal] : -1;
        if (met >= 0 && x + met >= left.length) return point(end, x, x - diagonal);
        if (2 * x - diagonal > furthest.steps) furthest = { steps: 2 * x - diagonal, at: point(end, x, x - diagonal) };
      }
    }
  }
  return furthest.at;
}

function addCommonPairs(left, right, x, y, pairs) {
  let head = 0;
  let tail = 0;
  const shorter = Math.min(left.length, right.length);
  for (; head < shorter && left[head] === right[head]; head++) pairs.push([x + head, y + head]);
  while (head + tail < shorter && left[left.length - 1 - tail] === right[right.length - 1 - tail]) tail++;
  if (head + tail < shorter) {
    const [across, down] = [left.subarray(head, left.length - tail), right.subarray(head, right.length - tail)];
    const [i, j] = middlePoint(across, down);
    addCommonPairs(across.subarray(0, i), down.subarray(0, j), x + head, y + head, pairs);
    addCommonPairs(across.subarray(i), down.subarray(j), x + head + i, y + head + j, pairs);
  }
  for (; tail > 0; tail--) pairs.push([x + left.length - tail, y + right.length - tail]);
}

// The index pairs of a longest common subsequence of two lists of strings, in order.
function commonPairs(left, right) {
  const numbers = new Map(left.map((text, i) => [text, i]));
  const inRight = new Set(right);
  // What the other side lacks cannot pair, and would only slow the search.
  const places = [
    [...left.keys()].filter((i) => inRight.has(left[i])),
    [...right.keys()].filter((i) => numbers.has(right[i])),
  ];
  const numbered = [left, right].map((texts, side) => Int32Array.from(places[side], (i) => numbers.get(texts[i])));
  const pairs = [];
  addCommonPairs(...numbered, 0, 0, pairs);
  return pairs.map(([x, y]) => [places[0][x], places[1][y]]);
}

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

// A new method has no text in the base.
const linesOf = (text) =>
  text
    ?.trimEnd()
    .split("\n")
    .map((line, i) => ({ number: i + 1, text: line.trimEnd() })) ?? [];

// Rows of {base, diff}, where each is {number, text} or undefined.
function alignTexts(base, diff, keys) {
  const rows = [];
  pairLines(linesOf(base), linesOf(diff), keys, rows);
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
