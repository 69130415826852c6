// The browser's storage. It can be switched off or full; a page then works on without it.

const TAB_FORMAT = 1;

function readStorage(area, key) {
  try {
    return window[area].getItem(key) ?? "";
  } catch {
    return "";
  }
}

// A browser may erase a site's storage to make room, unless it has agreed to keep it. Firefox puts
// the question to the user, so it is asked once in a tab, and only after they have done something.
// Safari refuses an ordinary tab, which is why a pupil is also reminded to hand their work in.
function askToKeepStorage() {
  if (navigator.userActivation?.hasBeenActive === false || recall("asked-to-keep")) return;
  remember("asked-to-keep", true);
  navigator.storage?.persist?.().catch(() => {});
}

function writeStorage(area, key, text) {
  if (area === "localStorage" && text) askToKeepStorage();
  try {
    if (text) window[area].setItem(key, text);
    else window[area].removeItem(key);
    return true;
  } catch {
    return false;
  }
}

// Return what `remember` kept in this tab, or null.
function recall(key) {
  try {
    const { format, value } = JSON.parse(readStorage("sessionStorage", `tasban:${key}`));
    return format === TAB_FORMAT ? value : null;
  } catch {
    return null;
  }
}

function remember(key, value) {
  writeStorage("sessionStorage", `tasban:${key}`, value && JSON.stringify({ format: TAB_FORMAT, value }));
}

// Return the newest work under a key. If it could not be saved, the tab has it, until something else is saved.
function storedWork(key) {
  const saved = key ? readStorage("localStorage", key) : "";
  const [savedThen, unsaved] = recall(`unsaved:${key}`) || [];
  return savedThen === saved ? unsaved : saved;
}

// Keep work under a key, and say whether it is saved. If it may not or cannot be, the tab's own
// storage still carries it over a reload.
function storeWork(key, work, maySave = true) {
  const isSaved = maySave && writeStorage("localStorage", key, work);
  remember(`unsaved:${key}`, isSaved ? null : [readStorage("localStorage", key), work]);
  return isSaved;
}

// Say whether a frame that was drawn for a newcomer is right here: there is no work, and the tab keeps nothing else.
function isNewTo(frame) {
  const tab = recall(`tab:${location.pathname}`);
  return !storedWork(frame.store_key) && (!tab || tab === frame.tab);
}

// What is typed into a form is kept until the view has taken it, or has put something else there.
function drafts(root, scope) {
  const BOXES = "form[data-do] :is(input, select, textarea)[name]";
  const key = (form, name) => `draft:${scope()}:${form}:${name}`;
  const keyOf = (box) => key(box.form.dataset.do, box.name);
  const drawn = (box) => box.getAttribute("value") ?? "";
  // A mark beside a box is about the value that was drawn there.
  const noteEdit = (box) => box.toggleAttribute("data-edited", box.value !== drawn(box));
  root.addEventListener("input", ({ target }) => {
    if (!target.matches(BOXES)) return;
    if (scope()) remember(keyOf(target), [drawn(target), target.value]);
    noteEdit(target);
  });
  return {
    restore() {
      for (const box of root.querySelectorAll(BOXES)) {
        const [drawnThen, typed] = (scope() && recall(keyOf(box))) || [];
        if (drawnThen === drawn(box) && box.value !== typed) box.value = typed;
        noteEdit(box);
      }
    },
    forget({ name, fields }) {
      for (const [field, sent] of Object.entries(fields)) {
        const [, typed = sent] = recall(key(name, field)) || [];
        remember(key(name, field), typed === sent ? null : [sent, typed]); // Typing may have gone on.
      }
    },
  };
}
