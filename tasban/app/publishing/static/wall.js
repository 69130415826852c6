// Fit a class's wall to its screen. The stage holds a list of blocks, which flow through columns.
// This picks the columns that allow the largest type, and lets pictures grow into what is left.
// Where even the smallest type is too large, the rest waits behind a button. wall.css has the styles.

// Pixels on a screen of 1280 by 720, and in proportion on any other.
const SMALLEST_TYPE = 20;
const LARGEST_TYPE = 64;
const USUAL_SCREEN = 1280 * 720;
const SMALLEST_ON_A_PHONE = 14;

const MOST_GROWTH = 15; // Tenths that are added to a picture's size.
const CLEAR_GAIN = 1.05; // By which a layout's type must be larger than that of a plainer one.

// The plainest comes first. With `across`, the first block is a heading over all the columns.
const LAYOUTS = [
  { columns: 1, across: false },
  { columns: 2, across: true },
  { columns: 2, across: false },
  { columns: 3, across: true },
  { columns: 3, across: false },
];

let fitted = {};

// These go on the document, since the next frame would take them off the wall's own elements.
function setWallStyle(values) {
  for (const [name, value] of Object.entries(values)) document.documentElement.style.setProperty(`--wall-${name}`, value);
}

// Applies a layout. `type` is the size of text in pixels, and `growth` the tenths that pictures gain.
function arrange({ columns, across, type, growth, isPaged = false }) {
  setWallStyle({ columns, span: across ? "all" : "none", type: `${type}px`, growth: 1 + growth / 10 });
  document.documentElement.classList.toggle("tb-paged", isPaged);
}

// Returns the elements within a part that must not break across columns.
function blocksOf(part) {
  return [...part.children].flatMap((child) => (getComputedStyle(child).breakInside === "avoid" ? [child] : blocksOf(child)));
}

// Lays the stage out, and returns whether no block is too wide, nor all of them too tall.
function fits(stage, layout) {
  arrange(layout);
  if (!layout.isPaged && stage.offsetHeight > stage.parentElement.clientHeight) return false;
  const gap = parseFloat(getComputedStyle(stage).columnGap);
  const column = (stage.clientWidth + gap) / layout.columns - gap;
  const roomFor = (block) => (layout.across && block === stage.firstElementChild ? stage.clientWidth : column);
  // A picture's label may reach a little way into the gap.
  return blocksOf(stage).every((block) => block.scrollWidth <= roomFor(block) + gap / 4);
}

// Returns the layout with one of its whole numbers as large as fits. It must fit as it is.
function enlarged(stage, layout, name, most) {
  let [low, high] = [layout[name], most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(stage, { ...layout, [name]: middle })) low = middle;
    else high = middle - 1;
  }
  return { ...layout, [name]: low };
}

// Returns the layout that allows the largest type, or one of several pages if none fits.
function bestLayout(stage, layouts) {
  // Whole pixels, since a browser is slow to prepare each new size of type.
  const scale = Math.sqrt((innerWidth * innerHeight) / USUAL_SCREEN);
  const [smallest, largest] = [Math.max(SMALLEST_TYPE * scale, SMALLEST_ON_A_PHONE), LARGEST_TYPE * scale].map(Math.round);
  setWallStyle({ smallest: `${smallest}px` });
  let best;
  for (const { columns, across } of layouts) {
    const layout = { columns, across, growth: 0, type: best ? Math.ceil(best.type * CLEAR_GAIN) : smallest };
    if (layout.type <= largest && fits(stage, layout)) best = enlarged(stage, layout, "type", largest);
  }
  if (best) return enlarged(stage, best, "growth", MOST_GROWTH);
  const paged = [2, 1].map((columns) => ({ columns, growth: 0, type: smallest, isPaged: true }));
  // Only a block that is wider than the whole screen, such as a vast table, gets smaller type.
  return paged.find((layout) => fits(stage, layout)) ?? enlarged(stage, { ...paged[1], type: Math.round(smallest / 2) }, "type", smallest);
}

// Scrolls the stage to a page, counting from 0, or back to the first after the last.
// The columns that have no room stand beside the stage, a stage's width and a gap for each page.
function turnToPage(stage, page) {
  const { columnGap, direction } = getComputedStyle(stage);
  const stride = stage.clientWidth + parseFloat(columnGap);
  const pages = fitted.layout.isPaged ? Math.ceil((stage.scrollWidth - 2) / stride) : 1;
  fitted.page = page < pages ? page : 0;
  stage.scrollLeft = fitted.page * stride * (direction === "rtl" ? -1 : 1);
  setWallStyle({ page: fitted.page + 1, pages, more: pages > 1 ? "block" : "none" });
}

// Lays the wall out after a new frame or a resize. It keeps the layout for as long as that fits.
function fitWall() {
  const stage = document.querySelector(".tb-stage");
  document.documentElement.classList.toggle("tb-has-wall", Boolean(stage));
  if (!stage) return;
  setWallStyle({ above: `${stage.closest(".tb-wall").getBoundingClientRect().top + scrollY}px` });
  const { scene } = stage.dataset;
  const shape = [scene, blocksOf(stage).length, innerWidth, innerHeight, stage.parentElement.clientHeight].join();
  // Results come in several times a second, and a slider may be under the mouse, so little may move.
  if (shape !== fitted.shape) {
    fitted = { scene, shape, layout: bestLayout(stage, LAYOUTS), page: scene === fitted.scene ? fitted.page : 0 };
  } else if (!fits(stage, fitted.layout)) {
    const inSameColumns = bestLayout(stage, [fitted.layout]);
    fitted.layout = inSameColumns.isPaged ? bestLayout(stage, LAYOUTS) : inSameColumns;
  }
  arrange(fitted.layout);
  turnToPage(stage, fitted.page);
}

addEventListener("resize", fitWall);
addEventListener("click", ({ target }) => {
  if (target.closest(".tb-more")) turnToPage(document.querySelector(".tb-stage"), fitted.page + 1);
});
