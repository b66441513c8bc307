// The page of tpdiff. Its words and numbers come ready made.
"use strict";

const costs = JSON.parse(byId("result").textContent);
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

function costTable({ title, headings, rows }) {
  const heading = (text, index) => element("th", { className: index < headings.length - 1 ? "number" : "" }, text);
  const head = element("thead", {}, element("tr", {}, ...headings.map(heading)));
  const table = element("table", {}, head, element("tbody", {}, ...rows.map(costRow)));
  return element("section", { className: "card" }, element("h2", {}, title), element("div", { tabIndex: 0 }, table));
}

byId("headline").append(costs.sentences[0]);
byId("notices").append(...costs.sentences.slice(1).map((text) => element("p", { className: "notice" }, text)));
for (const [label, text] of costs.setup) {
  byId("setup").append(element("div", {}, element("dt", {}, label), element("dd", {}, text)));
}
byId("main").append(...costs.tables.map(costTable));
byId("search").oninput = ({ target }) => {
  const words = searchWords(target.value);
  for (const { row, text } of costRows) {
    row.hidden = !words.every((word) => text.includes(word));
  }
};
