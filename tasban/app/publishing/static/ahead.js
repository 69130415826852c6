// Show the view that the server draws ahead, and later hand it to its widget. This comes before site.js.

const VIEWS_OUTPUT = "script[data-output]";

let firstScreen; // The element that holds that view, once it is shown.
let kernelsCells; // What the claim of a kernel has brought. Either may come first.

// Resolves to the reply that the kernel's view is going to give to this browser, or to nothing.
// The one in the page is for a newcomer. Whoever has work or modes here must ask for their own.
async function drawingForThisBrowser({ drawing, url }) {
  if (drawing && isNewTo(drawing.frame)) return drawing;
  const tab = recall(`tab:${location.pathname}`) || "";
  async function ask(stored) {
    const body = JSON.stringify({ kind: "arrive", query: location.search.slice(1), stored, tab });
    const reply = await fetch(withPupil(url), { method: "POST", body }).catch(() => null);
    return reply?.status === 200 ? reply.json().catch(() => null) : null;
  }
  // Only a drawing tells where the view's work is kept.
  const stored = storedWork(drawing?.frame.store_key);
  let theirs = await ask(stored);
  if (theirs && stored !== storedWork(theirs.frame.store_key)) theirs = await ask(storedWork(theirs.frame.store_key));
  return theirs;
}

// Shows the first screen among `cells`. Its requests wait until the widget calls `site.takeOver`.
async function drawAhead(site, cells, onShown) {
  const drawing = await drawingForThisBrowser(site.ahead);
  const isTooLate = window.tasbanAddressTaken || (kernelsCells && !kernelsCells.isOneView);
  if (!drawing || isTooLate) return;
  if (kernelsCells) {
    firstScreen = document.createElement("div");
    cells.querySelector(VIEWS_OUTPUT).parentElement.before(firstScreen);
  } else {
    cells.innerHTML = drawing.cells;
    firstScreen = cells.querySelector("[data-room]");
  }
  onShown();
  const { frame, store } = drawing;
  // A newcomer's work holds the seed of their questions, which the kernel must then use too.
  if (store && !storedWork(frame.store_key)) storeWork(frame.store_key, store);
  let connection, unsent, hear;
  site.takeOver = (ofTheWidget) => {
    connection = ofTheWidget;
    connection.listen(hear);
    connection.send(...unsent);
  };
  mount(firstScreen, {
    frame,
    published: true,
    isDrawnAhead: true,
    isForThisBrowser: true,
    linkTo: (href) => site.base + href,
    plotly: () => site.plotly,
    shown: () => site.shown(),
    send: (...request) => (connection ? connection.send(...request) : (unsent = request)),
    listen(listener) {
      hear = listener;
      return () => {};
    },
  });
}

// Adds a kernel's output beside the first screen, without touching that, and says whether it could.
// It cannot if there is no first screen, or if the kernel shows anything but one view.
function joinFirstScreen(site, claimed) {
  kernelsCells = claimed;
  if (!firstScreen || !kernelsCells.isOneView) {
    site.takeOver = null;
    return false;
  }
  const { content } = Object.assign(document.createElement("template"), { innerHTML: kernelsCells.html });
  firstScreen.after(content.querySelector(VIEWS_OUTPUT).parentElement);
  return true;
}
