// The address decides what a page shows: its lists' filters, and what is open in the dialog "viewer".
// It reads #CONTEXT&key=value, where the context is under the key "open".

const OUTSIDE_VIEWER = { open: "", file: "", at: "" };

const readAddress = () =>
  Object.fromEntries(new URLSearchParams(location.hash.slice(1).replace(/^\d+(?=&|$)/, "open=$&")));

function addressOf({ open, ...rest }) {
  const settings = new URLSearchParams(Object.entries(rest).filter(([, value]) => value));
  return `#${[open, settings.toString()].filter(Boolean).join("&")}`;
}

let address = readAddress();
// This entry of the history: its number, and how many steps lead back to the overview.
let entry = history.state ?? { number: 0, depth: 0 };
// By the numbers of entries: how the overview was scrolled when it was left, and what had the focus.
const places = new Map();
const followers = [];
let viewing = null;
let isKeyHeld = false;

// `draw` runs whenever one of these keys has changed.
const followAddress = (keys, draw) => followers.push({ keys, draw, values: null });
const wantsViewer = () => Boolean(address.open || address.file);

function showAddress() {
  for (const follower of followers) {
    const values = JSON.stringify(follower.keys.map((key) => address[key] || ""));
    if (values !== follower.values) follower.draw();
    follower.values = values;
  }
  const subject = wantsViewer() ? viewing.find() : undefined;
  const isNew = subject !== viewing.subject;
  viewing.subject = subject;
  byId("absent").textContent = wantsViewer() && !subject ? viewing.absence() : "";
  if (byId("absent").textContent) byId("absent").scrollIntoView({ block: "center" });
  document.title = subject?.name ?? subject?.path ?? viewing.title;
  if (!subject) return byId("viewer").close();
  if (!byId("viewer").open) byId("viewer").showModal();
  viewing.show(subject, isNew);
}

// Records what the page already shows. Browsers refuse changes of the address at the rate of a held key.
function noteAddress(changes) {
  address = { ...address, ...(viewing.subject ? {} : OUTSIDE_VIEWER), ...changes };
  if (!isKeyHeld) history.replaceState(entry, "", addressOf(address));
}

function changeAddress(changes) {
  noteAddress(changes);
  showAddress();
}

function keepPlace(focus) {
  if (!viewing.subject) places.set(entry.number, { top: scrollY, focus });
}

const nextEntry = () => ({
  number: entry.number + 1,
  depth: !wantsViewer() ? 0 : viewing.subject ? entry.depth + 1 : 1,
});

// Goes on to a new entry of the history. Back then returns to `origin`.
function visit(changes, origin) {
  keepPlace(origin);
  address = { ...address, ...OUTSIDE_VIEWER, ...changes };
  entry = nextEntry();
  history.pushState(entry, "", addressOf(address));
  showAddress();
}

// A plain click runs `follow`. The others are the browser's, for a new tab.
function linkWith(follow, target, properties, ...children) {
  const anchor = element("a", { href: addressOf(target), ...properties }, ...children);
  anchor.onclick = (event) => {
    if (hasModifier(event) || event.shiftKey) return;
    event.preventDefault();
    follow(target, anchor);
  };
  return anchor;
}

const link = (...rest) => linkWith(visit, ...rest);

function returnToEntry() {
  keepPlace(document.activeElement);
  const left = viewing.subject;
  address = readAddress();
  entry = history.state ?? nextEntry();
  const place = history.state && places.get(entry.number);
  history.replaceState(entry, "");
  showAddress();
  if (wantsViewer()) return;
  if (place) scrollTo(0, place.top);
  place?.focus?.focus({ preventScroll: true });
  viewing.returned(left, place);
}

// `find()` gives what the address asks for, `absence()` the words when there is no such thing, and
// `show(subject, isNew)` fills the viewer. `table` is the page's methodTable.
function startPage(table, { find, absence, show }) {
  viewing = { find, absence, show, returned: table.returned, title: document.title };
  history.scrollRestoration = "manual";
  window.onpopstate = returnToEntry;
  addEventListener("keydown", (event) => (isKeyHeld = event.repeat), true);
  addEventListener("keyup", () => {
    if (!isKeyHeld) return;
    isKeyHeld = false;
    noteAddress({});
  });
  byId("close").onclick = () => byId("viewer").close();
  byId("viewer").onclose = () => viewing.subject && !byId("viewer").open && history.go(-entry.depth);
  pressButtonsByKey(byId("viewer"));

  // A link into the viewer gets an entry for the overview before it.
  const wanted = !history.state && wantsViewer() && address;
  if (wanted) address = { ...address, ...OUTSIDE_VIEWER };
  history.replaceState(entry, "", addressOf(address));
  showAddress();
  table.scrollToRow();
  if (wanted) visit(wanted);
}
