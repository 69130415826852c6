// The export page's two forms. This follows export/static/python.js.

let isBusy;

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body });
  if (!response.ok) throw new Error(response.status);
  return response;
}

// If this browser cannot, the export is made from source, and each visitor's browser compiles it.
async function compileHere({ parts, uncompiled }, bar) {
  for (const part of Object.values(parts)) part.file = site.parts + part.file;
  const running = python({ parts }, () => {});
  try {
    await running.boot(["engine"]);
    for (const [done, kind] of uncompiled.entries()) {
      bar.value = (done + 1) / (uncompiled.length + 1);
      const gzipped = new Blob([await running.ask("compile", kind, false)]);
      await post(site.parts + kind, await new Response(gzipped.stream().pipeThrough(new DecompressionStream("gzip"))).blob());
    }
  } finally {
    running.end();
  }
}

async function make(form) {
  const status = form.querySelector("[role=status]");
  const line = (textContent, className = "") => Object.assign(document.createElement("p"), { textContent, className });
  const wait = (what) => {
    const bar = Object.assign(document.createElement("progress"), { ariaLabel: site.words[what] });
    status.replaceChildren(line(site.words[what]), bar);
    return bar;
  };
  const fields = new URLSearchParams(new FormData(form));
  try {
    wait("fetching");
    let answer = await (await post(site.prepare)).json();
    if (answer.uncompiled?.length) await compileHere(answer, wait("compiling")).catch(console.warn);
    wait("writing");
    if (!answer.trouble) answer = await (await post(site.export, fields)).json();
    if (answer.trouble) return status.replaceChildren(line(answer.trouble, "tb-notice"));
    saveFile(...answer.file);
    status.replaceChildren(...answer.notes.map((note, at) => line(note, at ? "tb-notice" : "tb-verdict")));
  } catch {
    status.replaceChildren(line(site.words.lost, "tb-notice"));
  }
}

addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isBusy) return;
  const buttons = document.querySelectorAll("form button");
  buttons.forEach((button) => (button.ariaDisabled = isBusy = true));
  await make(event.target);
  buttons.forEach((button) => (button.ariaDisabled = isBusy = false));
});
