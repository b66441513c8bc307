// One added block or local renumbers everything after it, which would bury the change itself. This tells such rows
// from those that name another place.

const NUMBERED = /(?:SHORT )?(G_M\d+_IG\d+)|\b(RWD\d+)|\[(rbp|rsp|fp|sp)(?:(\+|-|, ?#?-?)(0x[0-9A-F]+))?\](?!!)/g;

const withoutNumbering = (line) =>
  line.replace(NUMBERED, (_, label, data, register) => (label ? "IG" : data ? "RWD" : `[${register}]`));
const isInstruction = (line) => /^\s+[^\s;]/.test(line?.text ?? "");
// The clauses that handle exceptions are written as comments, and do count.
const isRemark = (line) => !line || /^\s*;(?! Try from )/.test(line.text);

// For the stack pointer and the frame pointer: the offset at which the caller's stack, with the arguments, starts.
function frameTops(lines) {
  const tops = { rsp: 0, sp: 0 };
  const labels = lines.filter((line) => /^G_M\d+_IG\d+:/.test(line.text));
  for (const { text } of lines.slice(0, labels[1] ? labels[1].number - 1 : 0)) {
    const lowered = /(?:sub\s+rsp, |sub\s+sp, sp, #|lea\s+r11, \[rsp-|\[sp, #-(?=\w+\]!))(\w+)/.exec(text);
    const pointer = /(?:lea|mov|add)\s+(rbp|fp), \[?r?sp(?:(?:\+|, #)(\w+))?/.exec(text);
    tops.rsp = tops.sp += /^\s+push\s/.test(text) ? 8 : Number(lowered?.[1]) || 0;
    if (pointer) tops[pointer[1]] = tops.sp - Number(pointer[2] ?? 0);
  }
  return tops;
}

// For each label: how many instructions that both sides have come before it.
function labelPositions(rows, side) {
  const positions = new Map();
  let shared = 0;
  for (const row of rows) {
    const label = /^(G_M\d+_IG\d+):/.exec(row[side]?.text ?? "");
    if (label) positions.set(label[1], shared);
    shared += isInstruction(row[side]) && isAlike(row);
  }
  return positions;
}

const isAlike = ({ base, diff }) =>
  Boolean(base && diff) && withoutNumbering(base.text) === withoutNumbering(diff.text);

// Gives the function from a line to what its numbers stand for. A label and an argument have a `place` that the other
// side shares. A local variable and a table have only a `name` on their own side.
function referencesOn(rows, side) {
  const tops = frameTops(rows.flatMap((row) => row[side] ?? []));
  const positions = labelPositions(rows, side);
  return (row) =>
    [...row[side].text.matchAll(NUMBERED)].map(([, label, data, register, sign = "", digits = "0"]) => {
      if (label) return { place: `label ${row[side].text.startsWith(label) ? "itself" : positions.get(label)}` };
      if (data) return { name: data };
      const offset = (sign.includes("-") ? -1 : 1) * Number(digits);
      return offset >= tops[register]
        ? { place: offset - tops[register], isArgument: true }
        : { name: `${register} ${offset}` };
    });
}

// For each name of one side, the name that the other side has in its place most often.
function commonestPartners(pairs, own) {
  const groups = Map.groupBy(pairs, (pair) => pair[own].name);
  const commonest = (group) =>
    [...Map.groupBy(group, (pair) => pair[1 - own].name)].reduce((a, b) => (b[1].length > a[1].length ? b : a))[0];
  return new Map([...groups].map(([name, group]) => [name, commonest(group)]));
}

// Sets `isTrivial` where the sides differ only in comments, or in numbers that stand for the same. Sets
// `hasOtherArgument` too, which equal texts can have when the frame has grown.
function findTrivialRows(rows) {
  const [inBase, inDiff] = SIDES.map((side) => referencesOn(rows, side));
  const pairsOf = new Map(
    rows.filter(isAlike).map((row) => {
      const theirs = inDiff(row);
      return [row, inBase(row).map((own, index) => [own, theirs[index] ?? {}])];
    }),
  );
  const named = [...pairsOf.values()].flat().filter(([base, diff]) => base.name && diff.name);
  const partners = [0, 1].map((own) => commonestPartners(named, own));
  const agree = ([base, diff]) =>
    base.name && diff.name
      ? partners[0].get(base.name) === diff.name && partners[1].get(diff.name) === base.name
      : base.place === diff.place;
  for (const row of rows) {
    const pairs = pairsOf.get(row);
    row.isTrivial = (isRemark(row.base) && isRemark(row.diff)) || pairs?.every(agree);
    row.hasOtherArgument = pairs?.some(([base, diff]) => base.isArgument && diff.isArgument && !agree([base, diff]));
  }
}
