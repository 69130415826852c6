// The backup page. A file is checked as soon as it is picked, and restored when the teacher agrees.

const form = document.getElementById("restore");
const picker = form.elements.file;
const report = form.querySelector("[role=status]");

function paragraph(textContent, className = "") {
  return Object.assign(document.createElement("p"), { textContent, className });
}

// Uploads the picked file to be checked or restored, and shows the server's answer or goes where it says.
async function sendFile(url, waitingWords) {
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: waitingWords });
  // This takes the button away too, so that a double tap restores once.
  report.replaceChildren(paragraph(waitingWords), bar);
  picker.disabled = true;
  try {
    const response = await fetch(url, { method: "POST", body: picker.files[0] });
    const { html, onward } = await response.json();
    if (onward) return location.assign(onward);
    report.innerHTML = html;
  } catch {
    report.replaceChildren(paragraph(form.dataset.lost, "tb-notice"));
  }
  picker.disabled = false;
  const button = report.querySelector("button");
  if (!button) form.reset(); // Or picking the same file again would do nothing.
  report.scrollIntoView({ block: "nearest" });
}

picker.addEventListener("change", () => {
  if (picker.files.length) sendFile(form.dataset.check, form.dataset.checking);
  else report.replaceChildren();
});

addEventListener("submit", (event) => {
  if (event.target === form) {
    event.preventDefault();
    if (report.querySelector("button")) sendFile(form.dataset.restore, form.dataset.restoring);
  } else if (!confirm(event.target.dataset.confirm)) {
    event.preventDefault();
  }
});
