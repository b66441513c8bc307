// Lists that draw only as many items as are asked for, and the table of methods with its filters.

const ITEMS_AT_A_TIME = 100;
const SCROLL_PAUSE = 200;

// Its button for more goes after `frame`.
function lazyList(container, first, itemElement, frame = container) {
  const list = {
    items: [],
    more: element("button", { type: "button", className: "more" }),
    // Draws the items before `end`.
    reach(end) {
      const start = container.children.length;
      container.append(fragmentOf(list.items.slice(start, end).map((item) => itemElement(item))));
      const left = list.items.length - container.children.length;
      Object.assign(list.more, { hidden: left === 0, textContent: `Show more (${count(left)} left)` });
      return container.children;
    },
    extend: () => list.reach(container.children.length + ITEMS_AT_A_TIME),
    set(items) {
      list.items = items;
      container.replaceChildren();
      list.reach(first);
    },
  };
  list.more.onclick = () => {
    const start = container.children.length;
    list.extend()[start].querySelector("a")?.focus({ preventScroll: true });
  };
  frame.after(list.more);
  return list;
}

// Ties the input or the select `key` to that key of the address.
function bindControl(key, change = changeAddress) {
  const control = byId(key);
  const isBox = control.type === "checkbox";
  control[control.type === "search" ? "oninput" : "onchange"] = () =>
    change({ [key]: isBox ? control.checked && "1" : control.value });
  followAddress([key], () => {
    control[isBox ? "checked" : "value"] = address[key] || "";
  });
}

function hasWord(method, word) {
  method.searchText ??= searchText(method.name);
  return method.searchText.includes(word) || String(method.context) === word.replace(/^#/, "");
}

// The address names a column, with a minus before it for the descending order.
function orderOf(columns) {
  const sort = address.sort || "";
  const column = columns.find(({ id }) => id === sort.replace(/^-/, ""));
  return { column, ascending: !sort.startsWith("-") };
}

// Rows without the key come last, and ties keep their order.
function sortRows(rows, { column, ascending }) {
  const order = (left, right) => (left < right ? -1 : left > right ? 1 : 0) * (ascending ? 1 : -1);
  const lacks = (row) => Number(column.key(row) === undefined);
  return column ? rows.toSorted((a, b) => lacks(a) - lacks(b) || order(column.key(a), column.key(b))) : rows;
}

const nameColumn = (cell) => ({
  id: "name",
  title: "Method",
  ascending: true,
  key: (row) => (row.sortText ??= shortName(row.name).toLowerCase()),
  cell,
});

// The card "methods-card".
// - A column is {id, title, kind, ascending, key(row), cell(row, name)}. `name(...nodes)` makes the row's link.
// - `controls` and `otherFilters` are the keys of the address that `matching()` reads; the first have an element.
// - `targetOf(row)` is where a row leads, if anywhere, and `describe(rows)` says how many match.
function methodTable({ columns, controls, otherFilters = [], first, matching, targetOf, describe }) {
  const [card, body, head] = [byId("methods-card"), byId("methods").tBodies[0], byId("methods").tHead];
  const filters = [...controls, ...otherFilters];
  const noFilters = Object.fromEntries(filters.map((key) => [key, ""]));

  const rowElement = (row) => {
    const target = targetOf(row);
    const properties = { className: "name", title: row.name, tabIndex: -1 };
    const name = (...nodes) => (target ? link(target, properties, ...nodes) : element("span", properties, ...nodes));
    const cells = columns.map(({ kind = "", id, cell, key }) =>
      element("td", { className: `${kind} ${id}` }, ...(cell?.(row, name) ?? [key(row) ?? ""])),
    );
    const made = element("tr", { className: target ? "" : "inert" }, ...cells);
    made.onclick = (event) => event.target.closest("a") || made.querySelector("a")?.click();
    return made;
  };
  const list = lazyList(body, first, rowElement, byId("methods"));
  const focusRow = (index) => {
    if (index >= body.rows.length) list.reach(index + ITEMS_AT_A_TIME);
    (index < 0 ? byId("search") : body.rows[index]?.querySelector("td .name"))?.focus();
  };
  const focusTop = () => (body.querySelector("td .name") ?? byId("search")).focus({ preventScroll: true });
  const setStop = roveAmong(body, "td .name", { beyond: focusRow });
  const change = (changes) => {
    changeAddress({ ...changes, row: "" });
    const { top } = card.getBoundingClientRect();
    if (top < 0 || top > innerHeight - 150) card.scrollIntoView();
  };

  const headings = columns.map((column) => {
    const onclick = () => {
      const order = orderOf(columns);
      change({ sort: `${(order.column === column ? !order.ascending : column.ascending) ? "" : "-"}${column.id}` });
    };
    const button = element("button", { type: "button", onclick, title: column.hint ?? "" }, column.title);
    return element("th", { scope: "col", className: `${column.kind ?? ""} ${column.id}` }, button);
  });
  head.rows[0].append(...headings);
  for (const key of controls) bindControl(key, change);
  byId("clear").onclick = () => {
    change(noFilters);
    focusTop();
  };
  followAddress([...filters, "sort"], () => {
    const order = orderOf(columns);
    list.set(sortRows(matching(), order));
    setStop();
    columns.forEach((column, i) => {
      headings[i].ariaSort = column !== order.column ? null : order.ascending ? "ascending" : "descending";
    });
    byId("clear").disabled = !filters.some((key) => address[key]);
    byId("shown").textContent = describe(list.items);
    byId("no-match").hidden = list.items.length > 0;
  });

  onKeys(document, {
    "/": (event) => !byId("viewer").open && event.target !== byId("search") && byId("search").focus(),
  });
  onKeys(byId("search"), { ArrowDown: () => focusRow(0), Enter: () => body.rows[0]?.click() });
  const noteRow = () => {
    const row = [...body.rows].findIndex((each) => each.getBoundingClientRect().top > head.offsetHeight - 8);
    if (!wantsViewer() && Math.max(row, 0) !== Number(address.row || 0)) noteAddress({ row: Math.max(row, 0) });
  };
  let timer = 0;
  window.onscroll = () => {
    clearTimeout(timer);
    timer = setTimeout(noteRow, SCROLL_PAUSE);
  };

  const scrollToRow = () => address.row > 0 && list.reach(Number(address.row) + first)[address.row]?.scrollIntoView();
  return {
    list,
    scrollToRow,
    // Shows the rows that these filters take, whatever others were set.
    narrow(changes, origin) {
      visit({ ...noFilters, row: "", ...changes }, origin);
      card.scrollIntoView();
      focusTop();
    },
    // The viewer may have gone on to other rows of the table. `place` is unknown after a reload.
    returned(left, place) {
      if (!place) scrollToRow();
      if (list.items.includes(left) && (!place?.focus || body.contains(place.focus)))
        focusRow(list.items.indexOf(left));
    },
  };
}
