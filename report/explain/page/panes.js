// The viewer's three panes. Each is one Tab stop, whose rows are chosen by a click or with the arrows.

// For each row that can be chosen, by its name in the address: {row, mark()}. `mark` gives the rows that go with it.
const choices = new Map();
const paneOf = (row) => row.closest(".rows");
const marks = stepper("marks", "Instruction", (row) => reveal(row));

// For each pane, the function that moves its Tab stop.
const stopSetters = new Map(
  ["findings", "source", "code"].map((id) => {
    const pane = byId(id);
    const activate = ({ target }) => {
      const row = target.closest(".choice");
      if (!row) return false;
      if (row.dataset.key) choose(row.dataset.key);
    };
    pane.onclick = (event) => {
      if (event.target.closest("a")) return;
      activate(event);
      event.target.closest(".choice:not([data-key])")?.querySelector("a").click();
    };
    onKeys(pane, {
      " ": activate,
      Enter: (event) => {
        const outcome = activate(event);
        event.target.closest(".choice")?.querySelector("a")?.click();
        return outcome;
      },
    });
    return [pane, roveAmong(pane, ".choice", { moved: (target) => activate({ target }) })];
  }),
);

const paneRow = (className, ...children) =>
  element("div", { className: `choice ${className}`, tabIndex: -1 }, ...children);

function choosable(key, mark, className, ...children) {
  const row = paneRow(className, ...children);
  row.dataset.key = key;
  choices.set(key, { row, mark });
  return row;
}

// Enter on its row follows it. Back then returns to that row.
function rowLink(target, ...children) {
  const follow = (_, anchor) => {
    const { key } = anchor.closest(".choice").dataset;
    if (key) choose(key);
    visit(target, anchor);
  };
  return linkWith(follow, target, { className: "label", tabIndex: -1 }, ...children);
}

function fillPane(id, title, note, nodes) {
  byId(`${id}-title`).replaceChildren(title, ...(note ? [" ", element("small", {}, note)] : []));
  byId(id).replaceChildren(fragmentOf(nodes));
  byId(id).parentElement.hidden = nodes.length === 0;
  byId(id).scrollTop = 0;
  stopSetters.get(byId(id))();
}

function reveal(row) {
  const pane = paneOf(row);
  stopSetters.get(pane)(row);
  const above = row.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (above < 0 || above + row.offsetHeight > pane.clientHeight) pane.scrollTop += above - pane.clientHeight / 3;
}

// Marks a row and those that go with it, and shows the first of them in each other pane but `still`.
function markChoice(key, still) {
  const { row, mark } = choices.get(key);
  for (const node of byId("panes").querySelectorAll(".chosen")) node.classList.remove("chosen");
  const rows = [...new Set([row, ...mark()])];
  for (const node of rows) node.classList.add("chosen");
  const byPane = Map.groupBy(rows, paneOf);
  const instructions = (byPane.get(byId("code")) ?? []).filter((node) => node.matches(".instruction"));
  const hottest = instructions.reduce((best, node, i) => (node.samples > instructions[best].samples ? i : best), 0);
  marks.set(instructions, instructions.length > 0 ? hottest : -1);
  for (const [pane, [first]] of byPane)
    if (pane !== still) reveal(pane === byId("code") ? instructions[hottest] : first);
  return row;
}

function choose(key) {
  markChoice(key, paneOf(choices.get(key).row));
  noteAddress({ at: key });
}

// A narrow screen has room for only one of the first two panes.
function switchTo(id) {
  byId("panes").dataset.shows = id;
  for (const each of ["findings", "source"]) byId(`show-${each}`).ariaPressed = String(each === id);
  const chosen = byId(id).querySelector(".chosen");
  if (chosen && byId("switch").checkVisibility()) reveal(chosen);
}

// Starts at the row that the address names, or else at `usual`, with the findings at their top.
function enterPanes(usual) {
  const key = choices.has(address.at) ? address.at : usual;
  const isEmpty = (id) => byId(id).parentElement.hidden;
  const start = choices.get(key)?.row;
  const showsSource = isEmpty("findings") || (start && paneOf(start) !== byId("findings") && !isEmpty("source"));
  byId("switch").hidden = isEmpty("findings") || isEmpty("source");
  switchTo(showsSource ? "source" : "findings");
  marks.set([]);
  if (start) markChoice(key, key === address.at ? null : byId("findings"));
  (start ?? byId("panes").querySelector(".choice"))?.focus({ preventScroll: true });
}

function heat(samples, whole) {
  const cell = span("heat", shareIfAny(samples, whole));
  cell.style.setProperty("--share", `${(100 * samples) / whole}%`);
  return whole > 0 ? [cell] : [];
}

function openViewer(title, name, facts) {
  choices.clear();
  byId("viewer-name").replaceChildren(...name);
  byId("viewer-name").title = title;
  byId("viewer-facts").replaceChildren(...facts.filter(Boolean).map((fact) => span("", fact)));
  byId("no-room").replaceChildren();
  byId("related").replaceChildren();
}

for (const id of ["findings", "source"]) byId(`show-${id}`).onclick = () => switchTo(id);
