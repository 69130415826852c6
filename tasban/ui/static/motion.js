// Short motions that show what a frame has changed. The table's data attributes name them.

const SHAKE = { transform: ["none", "translateX(-4%) rotate(-3deg)", "translateX(3%) rotate(2deg)", "none"] };

function tumble(table) {
  for (const [n, die] of table.querySelectorAll(".tb-thrown .tb-die").entries()) {
    const from = `translateY(-40%) rotate(${n % 2 ? 200 : -160}deg) scale(.6)`;
    die.animate({ transform: [from, "none"] }, { duration: 260 + 25 * n, easing: "ease-out" });
  }
}

// Animate an element from the middle of `from` to its own place.
function flyIn(element, from, duration) {
  const [a, b] = [from, element].map((each) => each.getBoundingClientRect());
  const [x, y] = [a.x + a.width / 2 - b.x - b.width / 2, a.y + a.height / 2 - b.y - b.height / 2];
  return element.animate({ transform: [`translate(${x}px, ${y}px) scale(1.5)`, "none"] }, { duration, easing: "ease-in-out" });
}

const MOTIONS = {
  hit(source, target) {
    target.animate({ ...SHAKE, filter: ["brightness(1.7)", "none"] }, { duration: 350, delay: source === target ? 0 : 300 });
    if (source === target) return;
    const ball = target.appendChild(Object.assign(document.createElement("i"), { className: "tb-ball" }));
    flyIn(ball, source, 300).onfinish = () => ball.remove();
  },
  take(source, target) {
    const piece = target.querySelector("svg");
    if (piece) flyIn(piece, source, 450);
  },
  bust(_source, target) {
    target.animate({ ...SHAKE, backgroundColor: ["#c2450c", "transparent"] }, 450);
  },
};

// Play the animations for a throw or a motion that the last frame did not have.
function move(root) {
  const table = root.querySelector(".tb-table:is([data-throw], [data-motion])");
  const { throw: thrown, motion } = table?.dataset ?? {};
  const before = root.moved ?? {};
  root.moved = { thrown, motion };
  if (!table || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  if (thrown && thrown !== before.thrown) tumble(table);
  if (!motion || motion === before.motion) return;
  const [kind, ...seats] = motion.split(" ", 3);
  MOTIONS[kind](...seats.map((seat) => table.querySelector(`[data-seat="${seat}"]`) ?? table));
}
