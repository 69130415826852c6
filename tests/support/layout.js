// Rulers for the pages' layout.

// Return the texts that run off the screen, or out of the button or card that holds them.
function textsOutOfBounds() {
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page itself"] : [];
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    // These scroll, are cut short on purpose, or are not seen.
    if (parent.closest(".tb-scroll, .tb-name bdi, .tb-unseen, option")) continue;
    const range = document.createRange();
    range.selectNodeContents(texts.currentNode);
    const text = range.getBoundingClientRect();
    const box = parent.closest("button, .tb-card, .tb-table, .tb-chart, main").getBoundingClientRect();
    if (text.width && (text.left < box.left - 2 || text.right > box.right + 2)) found.push(parent.textContent);
  }
  return found;
}

// Return the labels of the page's pictures through which a line or a thin bar passes.
function crossedLabels() {
  const crossed = [];
  for (const canvas of document.querySelectorAll(".tb-canvas")) {
    const points = [...canvas.querySelectorAll("path, polyline, rect.tb-glides")].filter(isLine).flatMap(pointsAlong);
    for (const label of canvas.querySelectorAll(".tb-label")) {
      const { left, right, top, bottom } = label.getBoundingClientRect();
      if (points.some(({ x, y }) => x > left + 1 && x < right - 1 && y > top + 2 && y < bottom - 2)) crossed.push(label.textContent);
    }
  }
  return crossed;
}

function isLine(shape) {
  if (shape.matches("rect")) return shape.getBoundingClientRect().width < 4;
  return getComputedStyle(shape).stroke !== "none";
}

function pointsAlong(shape) {
  const length = shape.getTotalLength();
  const toScreen = shape.getScreenCTM();
  return Array.from({ length: length && 150 }, (_, n) => shape.getPointAtLength((length * n) / 150).matrixTransform(toScreen));
}
