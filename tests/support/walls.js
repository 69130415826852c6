// A host for `mount` that is handed its frames, and a ruler for the wall that they show.

let hear;

async function showWall(frame) {
  document.querySelector(".tb")?.setAttribute("aria-busy", true); // Until its charts are drawn.
  if (hear) hear({ frame });
  else {
    mount(document.querySelector("main"), {
      frame,
      linkTo: (href) => href,
      plotly: () => null,
      send: ({ id }) => queueMicrotask(() => hear({ id, frame })),
      listen: (listener) => (hear = listener),
      shown: fitWall,
    });
  }
  await chartsDrawn();
}

async function chartsDrawn() {
  while (!document.querySelector(".tb[aria-busy=false] .tb-header")) await new Promise((later) => setTimeout(later));
}

// The page hears of a new size in one animation frame, and draws its charts in the next.
async function afterResizing() {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  await chartsDrawn();
}

function textsIn(element) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const range = new Range();
    range.selectNode(walker.currentNode);
    const [box, parent] = [range.getBoundingClientRect(), walker.currentNode.parentElement];
    if (!walker.currentNode.data.trim() || !box.width || parent.closest(".tb-unseen")) continue;
    const chart = parent.closest(".js-plotly-plot");
    const drawing = chart ? new DOMMatrix(chart.style.transform) : parent.getScreenCTM?.();
    const scale = drawing ? Math.hypot(drawing.a, drawing.b) : 1;
    texts.push({ box, size: parseFloat(getComputedStyle(parent).fontSize) * scale });
  }
  return texts;
}

// It goes by where the words and drawings are, and not by what the fitting says of itself.
function measureWall() {
  const stage = document.querySelector(".tb-stage"), room = stage.parentElement.getBoundingClientRect();
  const texts = textsIn(stage);
  const drawings = stage.querySelectorAll(".tb-chart, svg:not(.tb-chart *), table, .tb-hands i, button");
  const boxes = [...texts.map(({ box }) => box), ...[...drawings].map((drawing) => drawing.getBoundingClientRect())];
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])));
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])));
  const page = document.documentElement;
  return {
    scrolls: page.scrollHeight > innerHeight || page.scrollWidth > innerWidth,
    too_tall: top < room.top - 12 || bottom > innerHeight,
    too_wide: left < 0 || right > innerWidth,
    has_more: Boolean(document.querySelector(".tb-more")?.offsetWidth),
    width: (right - left) / room.width,
    height: (bottom - top) / (innerHeight - room.top),
    type: parseFloat(getComputedStyle(stage).fontSize),
    smallest: Math.min(...texts.map(({ size }) => size)),
  };
}
