// The keyboard. A key that is not named here stays the browser's.

const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

// `actions` has a function for each key. One that returns false leaves its key alone.
function onKeys(target, actions) {
  target.addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.defaultPrevented || !Object.hasOwn(actions, event.key)) return;
    if (actions[event.key](event) !== false) event.preventDefault();
  });
}

function pressButtonsByKey(container) {
  const buttons = [...container.querySelectorAll("[aria-keyshortcuts]")];
  const actionOf = (button) => [button.getAttribute("aria-keyshortcuts"), () => container.open && button.click()];
  onKeys(document, Object.fromEntries(buttons.map(actionOf)));
}

// Makes the container one Tab stop, with arrows among the items that match `selector`. `moved(item)` follows each
// step, and `beyond(step)` a step past an end. The function that it returns puts the stop on an item, or on the first.
function roveAmong(container, selector, { moved, beyond } = {}) {
  let stop = null;
  const setStop = (item = container.querySelector(selector)) => {
    if (stop) stop.tabIndex = -1;
    stop = item;
    if (stop) stop.tabIndex = 0;
  };
  const move = (indexFrom) => (event) => {
    const items = [...container.querySelectorAll(selector)];
    const from = items.indexOf(event.target.closest(selector));
    if (from < 0) return false;
    const index = indexFrom(from, items.length);
    if (!items[index]) return beyond?.(index);
    items[index].focus();
    moved?.(items[index]);
  };
  container.addEventListener("focusin", ({ target }) => target.matches(selector) && setStop(target));
  onKeys(container, {
    ArrowDown: move((from) => from + 1),
    ArrowUp: move((from) => from - 1),
    Home: move(() => 0),
    End: move((_, length) => length - 1),
  });
  return setStop;
}

// Turning a phone wraps every line anew, which would lose the place.
let revealLatestStep = null;
matchMedia("(orientation: portrait)").onchange = () => revealLatestStep?.();

// The element `id` holds a status and two buttons, which go round some nodes and call `reveal` with each.
function stepper(id, noun, reveal) {
  const [status, previous, next] = byId(id).children;
  const steps = {
    nodes: [],
    position: -1,
    set(nodes, position = -1) {
      steps.nodes[steps.position]?.classList.remove("current");
      Object.assign(steps, { nodes, position });
      nodes[position]?.classList.add("current");
      revealLatestStep = nodes[position] && (() => reveal(nodes[position]));
      previous.disabled = next.disabled = nodes.length === 0;
      status.textContent =
        position < 0
          ? counted(nodes.length, noun.toLowerCase())
          : `${noun} ${count(position + 1)} of ${count(nodes.length)}`;
    },
  };
  const step = (by) => () => {
    const { nodes, position } = steps;
    steps.set(nodes, (Math.max(position, by < 0 ? 0 : -1) + by + nodes.length) % nodes.length);
    reveal(nodes[steps.position]);
  };
  previous.onclick = step(-1);
  next.onclick = step(1);
  return steps;
}
