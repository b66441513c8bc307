// The page of tpdiff. Its words and numbers come ready made.

const costRows = [];

function costRow(cells) {
  const direction = { "+": "larger", "-": "smaller" };
  const numbers = cells
    .slice(0, -1)
    .map((text) => element("td", { className: `number ${direction[text[0]] ?? ""}` }, text));
  const row = element("tr", {}, ...numbers, element("td", {}, ...nameNodes(cells.at(-1))));
  costRows.push({ row, text: `${searchText(cells.at(-1))}\n${cells.at(-2)}` });
  return row;
}

function costHeading(text) {
  return element("th", { className: text[0] === ">" ? "number" : "" }, text.replace(/^>/, ""));
}

let lastRows;

// How to show each kind of block of the summary.
const blockWriters = {
  alert: (text) => byId("headline").before(element("p", { className: "notice strong" }, text)),
  headline: (text) => byId("headline").append(text),
  line: (text) => byId("notices").append(element("p", { className: "notice" }, text)),
  item: (text) => byId("setup").append(element("div", {}, text)),
  heading: (text) => byId("main").append(element("section", { className: "card" }, element("h2", {}, text))),
  columns: (...headings) => {
    lastRows = element("tbody", {});
    const head = element("thead", {}, element("tr", {}, ...headings.map(costHeading)));
    byId("main").lastElementChild.append(element("div", { tabIndex: 0 }, element("table", {}, head, lastRows)));
  },
  row: (...cells) => lastRows.append(costRow(cells)),
};

for (const [kind, cells] of JSON.parse(byId("result").textContent)) blockWriters[kind](...cells);
byId("search").oninput = ({ target }) => {
  const words = searchWords(target.value);
  for (const { row, text } of costRows) {
    row.hidden = !words.every((word) => text.includes(word));
  }
};
