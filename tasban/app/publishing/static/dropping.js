// Many files as one upload, chosen or dropped anywhere on the page. markbook/dropped.py reads it.

const SEVERAL = "*";
const PICKER = ".tb-drop input";

// The class list takes what is dropped on it. All else goes to the picker of hand-ins.
function pickerFor(target) {
  const own = target.closest?.("[data-takes-drops]")?.querySelector(PICKER);
  return own ?? document.querySelector(`${PICKER}[multiple]`);
}

// Joins some files into one, after a line of JSON with their names and sizes, and gives that to a picker.
async function sendFiles(input, files) {
  // A folder looks like a file until it is read.
  const opens = (file) => file.slice(0, 1).arrayBuffer().then(() => true, () => false);
  const readable = await Promise.all(files.map(opens));
  const sizes = files.map((file, n) => [file.name, readable[n] ? file.size : -1]);
  const all = new DataTransfer();
  all.items.add(new File([JSON.stringify(sizes), "\n", ...files.filter((_, n) => readable[n])], SEVERAL));
  if (!input || !files.length) return;
  input.files = all.files;
  input.dispatchEvent(new CustomEvent("change", { bubbles: true, detail: SEVERAL }));
}

// Lights up the places that take a drop, while something is dragged over the page.
function showDrop(isOver) {
  document.documentElement.classList.toggle("tb-dragging", isOver);
}

addEventListener(
  "change",
  (event) => {
    if (!event.target.matches(PICKER) || event.detail === SEVERAL) return;
    event.stopPropagation();
    sendFiles(event.target, [...event.target.files]);
  },
  { capture: true },
);
// Left to itself, a browser would leave the page to show the file.
addEventListener("dragover", (event) => {
  if (event.target.matches?.("textarea, [type=text]") && !event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = pickerFor(event.target) ? "copy" : "none";
  showDrop(true);
});
addEventListener("dragleave", () => showDrop(false));
addEventListener("drop", (event) => {
  const { files } = event.dataTransfer;
  showDrop(false);
  if (!files.length && event.target.matches?.("textarea, [type=text]")) return;
  event.preventDefault();
  sendFiles(pickerFor(event.target), files.length ? [...files] : [new File([event.dataTransfer.getData("text/plain")], "")]);
});
