// The address decides what the page shows: the filter, the order, the place in the table and the open method.

const SCROLL_PAUSE = 200;
const shown = { table: null, scrollTimer: 0 };

function showAddress() {
  const { open, row, ...settings } = readAddress();
  const tableAddress = addressOf(settings);
  if (shown.table !== tableAddress) {
    drawTable(settings);
    if (row > 0) drawRows(Number(row))[row]?.scrollIntoView();
  }
  shown.table = tableAddress;

  const method = open && allRows.find(({ context }) => String(context) === open);
  const unchanged = `Context ${open} is not in this report: its code is the same on both sides, or it was not selected.`;
  byId("absent").textContent = open && !method ? unchanged : "";
  if (open && !method) byId("absent").scrollIntoView({ block: "center" });
  const left = viewer.method;
  if (method && method !== left) openMethod(method);
  if (method || !left) return;
  viewer.method = null;
  byId("viewer").close();
  if (table.matching.includes(left)) focusRow(table.matching.indexOf(left));
}

function changeAddress(changes) {
  const state = readAddress();
  history.replaceState(history.state, "", addressOf({ ...state, open: viewer.method && state.open, ...changes }));
  showAddress();
}

// An open method has an entry of its own in the history, after that of the list.
function followLink(context) {
  history.pushState("after the list", "", addressOf({ ...readAddress(), open: context }));
  showAddress();
}

function closeMethod() {
  if (!viewer.method || byId("viewer").open) return;
  if (history.state) history.back();
  else changeAddress({ open: "" });
}

function notePlace() {
  const rows = [...byId("methods").tBodies[0].rows];
  const row = rows.findIndex((each) => each.getBoundingClientRect().top > byId("methods").tHead.offsetHeight - 8);
  if (!viewer.method) history.replaceState(history.state, "", addressOf({ ...readAddress(), row: Math.max(row, 0) }));
}

function start() {
  drawOverview();
  setUpTable();
  history.scrollRestoration = "manual";
  byId("viewer").onclose = closeMethod;
  window.onpopstate = showAddress;
  window.onscroll = () => {
    clearTimeout(shown.scrollTimer);
    shown.scrollTimer = setTimeout(notePlace, SCROLL_PAUSE);
  };
  const { open, ...list } = readAddress();
  if (open && !history.state) {
    history.replaceState(null, "", addressOf(list));
    followLink(open);
  } else {
    showAddress();
  }
}

start();
