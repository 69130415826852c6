// Which taps are meant. A finger that bounces makes two, and the second may land on the next frame.

const BOUNCE_MS = 400;
const BOUNCE_PX = 24;
const DRAG_MS = 120;

// A tap has a `name`, a `time`, a `spot` on the screen or the keyboard, and may happen `once`.
function sameSpot(a, b) {
  return Array.isArray(a) && Array.isArray(b) ? Math.hypot(a[0] - b[0], a[1] - b[1]) < BOUNCE_PX : a === b;
}

// Say whether a tap only repeats the last: soon after its redraw, on the same action or the same spot.
function isBounce(tap, last) {
  if (!last || !(tap.once || last.once) || tap.time >= (last.redrawn ?? Infinity) + BOUNCE_MS) return false;
  return tap.name === last.name || sameSpot(tap.spot, last.spot);
}

// Calls `onTap` with every click, key, change and form of an element that has an action.
// A slider that is `data-live` taps while it is dragged too, as often as `isIdle` allows.
function listenForTaps(root, onTap, isIdle) {
  let spot, dragTimer;
  function tap(event, element, where, more = {}) {
    const once = !("addsUp" in element.dataset);
    onTap({ name: element.dataset.do, once, spot: where, time: event.timeStamp, fields: {}, ...more });
  }
  root.addEventListener("click", (event) => {
    spot = event.detail ? [event.clientX, event.clientY] : "Enter";
    const name = actionInChart(event);
    if (name) return onTap({ name, once: true, spot, time: event.timeStamp, fields: {} });
    const element = event.target.closest("[data-do]");
    if (element && !element.matches("form, input, select")) tap(event, element, spot);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = [...new FormData(event.target)].filter(([, value]) => typeof value === "string");
    tap(event, event.target, spot, { fields: Object.fromEntries(typed) });
  });
  root.addEventListener("input", (event) => {
    const { target } = event;
    if (!target.dataset.live) return;
    target.isDragged = true;
    dragTimer ??= setTimeout(function follow() {
      dragTimer = target.isDragged && !isIdle() ? setTimeout(follow, DRAG_MS) : null;
      if (target.isDragged && !dragTimer) tap(event, target, "change", { fields: { value: target.value } });
    }, DRAG_MS);
  });
  // One that is let go where it began makes no change, though the view has followed it.
  root.addEventListener("pointerup", ({ target }) => {
    setTimeout(() => target.isDragged && target.dispatchEvent(new Event("change", { bubbles: true })));
  });
  root.addEventListener("change", async (event) => {
    const { target } = event;
    if (!target.dataset.do) return;
    target.isDragged = false;
    if (!target.files) return tap(event, target, "change", { fields: { value: target.value } });
    const [file] = target.files;
    if (!file) return;
    // One byte past the limit is enough for the view to refuse the file.
    const upload = await file.slice(0, Number(target.dataset.limit) + 1).arrayBuffer();
    target.value = "";
    tap(event, target, "file", { fields: { value: file.name }, upload });
  });
  root.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") return event.preventDefault(); // A held key is one tap.
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input, textarea, select")) return;
    if (event.target.matches("g[data-do]") && [" ", "Enter"].includes(event.key)) {
      event.preventDefault();
      return tap(event, event.target, "Enter");
    }
    const key = event.code.replace(/^(Digit|Numpad|Key)/, "");
    const shortcut = key && root.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
    if (!shortcut?.dataset.do) return;
    // So that Enter goes on from here, and not from a button that was pressed long before.
    if (!event.target.matches("[aria-keyshortcuts]")) shortcut.focus({ preventScroll: true });
    tap(event, shortcut, key);
  });
}
