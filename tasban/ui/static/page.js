// Show the view that Python drew, and send taps back. It follows morph.js and charts.js.

const PATIENCE_MS = 15000;

// Storage can be switched off or full; a page then works on without it.
function stored(storage, key, value) {
  try {
    if (value === undefined) return window[storage].getItem(key) ?? "";
    if (value) window[storage].setItem(key, value);
    else window[storage].removeItem(key);
  } catch {}
  return "";
}

// Over plain HTTP, browsers withhold crypto.randomUUID and navigator.clipboard.
function newId() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
}

async function copyText(text, near) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    const box = Object.assign(document.createElement("textarea"), { value: text });
    near.after(box);
    box.select();
    document.execCommand("copy");
    box.remove();
    near.focus();
  }
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

// A new view arrives just before the kernel's reply, but may be applied just after it.
const settle = () => new Promise((resolve) => setTimeout(resolve));

function tumble(root) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const table = root.querySelector("[data-throw]");
  if (!table || root.lastThrow === table.dataset.throw) return;
  root.lastThrow = table.dataset.throw;
  for (const [n, die] of still ? [] : table.querySelectorAll(".tb-thrown .tb-die").entries()) {
    const from = `translateY(-40%) rotate(${n % 2 ? 200 : -160}deg) scale(.6)`;
    die.animate({ transform: [from, "none"] }, { duration: 260 + 25 * n, easing: "ease-out" });
  }
}

function connect(model) {
  const waiting = new Map();
  let reply = {};
  const listen = (message, buffers) => {
    if (message.plotly) reply.plotly = buffers[0];
    if (message.reveal) reply.reveal = message.reveal;
    // Every view of a widget hears this, and only the one that asked should save the file.
    if (message.download && waiting.size) saveFile(message.download, message.text);
    if (message.done === undefined) return;
    waiting.get(message.done)?.(reply);
    waiting.delete(message.done);
    reply = {};
  };
  model.on("msg:custom", listen);
  const ask = (content, buffers) =>
    new Promise((resolve) => {
      const id = content.id ?? newId();
      const lost = setTimeout(() => window.tasbanSite?.reconnect(), PATIENCE_MS);
      waiting.set(id, (answer) => {
        clearTimeout(lost);
        resolve(answer);
      });
      try {
        model.send({ ...content, id }, undefined, buffers);
      } catch {} // The link is closed, as when the page is being left. The timer above copes.
    });
  return { ask, fetchPlotly: () => ask({ kind: "plotly" }).then(({ plotly }) => plotly) };
}

function render({ model, el }) {
  const root = Object.assign(document.createElement("div"), { className: "tb" });
  const content = document.createElement("div");
  const announcer = Object.assign(document.createElement("div"), { className: "tb-unseen" });
  announcer.setAttribute("aria-live", "polite");
  root.append(content, announcer);
  // Keys pressed here are not JupyterLab's shortcuts.
  root.dataset.lmSuppressShortcuts = "true";
  root.classList.toggle("tb-on-site", Boolean(window.tasbanSite));
  el.append(root);

  const { ask, fetchPlotly } = connect(model);
  const view = () => model.get("_view");
  const ownsAddress = Boolean(document.body.dataset.voila) && !window.tasbanAddressTaken;
  window.tasbanAddressTaken ||= ownsAddress;
  // A tap that got no reply is sent again after a reload, by the same pupil only.
  const unsentKey = () => `tasban:unsent:${view().resend}`;
  let ready = false;
  let timer;
  let drawing = Promise.resolve();

  const redrawCharts = () => drawCharts(content, () => view().figures, fetchPlotly);

  function keepFocus(update) {
    const before = content.contains(document.activeElement) ? document.activeElement : null;
    const action = before?.dataset.do;
    update();
    if (!before || (before.isConnected && before.dataset.do === action && !before.disabled)) return;
    const same = action && content.querySelector(`[data-do="${CSS.escape(action)}"]`);
    (same || content.querySelector("[data-first]"))?.focus({ preventScroll: true });
  }

  function sleep() {
    clearTimeout(timer);
    if (view().wake == null) return;
    timer = setTimeout(() => ask({ kind: "wake" }).then(sleep), view().wake);
  }

  function show() {
    if (!ready) return;
    const { html, lang, dir, address, announce, store } = view();
    const fresh = Object.assign(document.createElement("template"), { innerHTML: html }).content;
    for (const link of fresh.querySelectorAll("[data-href]")) {
      link.href = (window.tasbanSite?.base ?? "") + link.dataset.href;
    }
    Object.assign(root, { lang, dir });
    keepFocus(() => morph(content, fresh));
    if (announcer.textContent !== (announce ?? "")) announcer.textContent = announce ?? "";
    if (ownsAddress && window.tasbanSite) Object.assign(document.documentElement, { lang, dir });
    if (ownsAddress && address && location.search !== `?${address}`) {
      history.replaceState(null, "", `?${address}`);
    }
    if (store?.text !== undefined) stored("localStorage", store.key, store.text);
    for (const box of content.querySelectorAll("[data-draft]")) {
      box.value ||= stored("sessionStorage", `tasban:draft:${box.dataset.draft}`);
    }
    tumble(root);
    sleep();
    drawing = redrawCharts();
  }

  let busy = 0;
  async function whileBusy(work) {
    root.setAttribute("aria-busy", Boolean(++busy));
    await work();
    await drawing;
    root.setAttribute("aria-busy", Boolean(--busy));
  }

  function press(message, buffers) {
    const resend = view().resend && !buffers;
    if (resend) stored("sessionStorage", unsentKey(), JSON.stringify(message));
    return whileBusy(async () => {
      const { reveal } = await ask(message, buffers);
      if (resend) stored("sessionStorage", unsentKey(), "");
      await settle();
      content.querySelector(`[data-key="${reveal}"]`)?.scrollIntoView({ block: "start" });
      content.querySelector(".tb-notice")?.scrollIntoView({ block: "nearest" });
    });
  }

  function tap(element, fields = [], buffers = undefined) {
    const typed = [...fields].filter(([, value]) => typeof value === "string");
    const named = Object.fromEntries(typed.map(([name, value]) => [`.${name}`, value]));
    return press({ kind: "press", id: newId(), name: element.dataset.do, ...named }, buffers);
  }

  root.addEventListener("click", async (event) => {
    const copier = event.target.closest("[data-copy]");
    if (copier) {
      await copyText(copier.dataset.copy || location.href, copier);
      announcer.textContent = copier.textContent = view().copied;
    }
    const element = event.target.closest("[data-do]");
    if (element && !element.matches("form, input, select")) tap(element);
  });
  root.addEventListener("submit", (event) => {
    event.preventDefault();
    for (const box of event.target.querySelectorAll("[data-draft]")) {
      stored("sessionStorage", `tasban:draft:${box.dataset.draft}`, "");
    }
    tap(event.target, new FormData(event.target));
  });
  root.addEventListener("input", ({ target }) => {
    const { draft } = target.dataset;
    if (draft) stored("sessionStorage", `tasban:draft:${draft}`, target.value);
  });
  root.addEventListener("change", async ({ target }) => {
    if (!target.dataset.do) return;
    const file = target.files?.[0];
    if (!file) return tap(target, [["value", target.value]]);
    // One byte past the limit is enough for the kernel to refuse the file.
    const bytes = await file.slice(0, Number(target.dataset.limit) + 1).arrayBuffer();
    target.value = "";
    tap(target, [["value", file.name]], [bytes]);
  });
  root.addEventListener("keydown", (event) => {
    if (event.target.matches("input, textarea, select") || event.ctrlKey || event.metaKey) return;
    if (event.target.matches("g[data-do]") && [" ", "Enter"].includes(event.key)) {
      event.preventDefault();
      return tap(event.target);
    }
    const key = event.code.replace(/^(Digit|Numpad|Key)/, "");
    const shortcut = key && content.querySelector(`[aria-keyshortcuts~="${CSS.escape(key)}"]`);
    if (shortcut?.dataset.do) tap(shortcut);
  });

  const resizing = new ResizeObserver(() => ready && requestAnimationFrame(redrawCharts));
  resizing.observe(root);
  model.on("change:_view", show);

  const kept = view().store ? stored("localStorage", view().store.key) : "";
  // Only a published page must hear its address first. A notebook's kernel may be busy.
  ready = !ownsAddress;
  show();
  whileBusy(async () => {
    await ask({ kind: "arrive", query: ownsAddress ? location.search.slice(1) : null, stored: kept });
    await settle();
    ready = true;
    show();
    window.tasbanSite?.shown();
    const unsent = stored("sessionStorage", unsentKey());
    if (unsent && view().resend) await press(JSON.parse(unsent));
  });

  return () => {
    ready = false;
    clearTimeout(timer);
    resizing.disconnect();
  };
}

export default { render };
