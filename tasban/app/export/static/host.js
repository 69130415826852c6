// An exported page: its first screen is there already, and its views' messages go to Python.

const page = JSON.parse(document.getElementById("tasban-page").textContent);
const starting = document.getElementById("tasban-starting");
const RETRY_MS = 3000;

function linkTo(href) {
  const [path, query = ""] = href.split("?");
  const lang = new URLSearchParams(query).get("lang") ?? page.lang;
  return `${path.replace("page/", "") || "index"}${page.endings[lang]}?${query}`;
}

function fallBack(error) {
  console.warn(error);
  const isDownload = /download/.test(error.message);
  const why = !isDownload ? "failed" : location.protocol === "file:" ? "disk" : "download";
  document.getElementById("tasban-why").textContent = page.words[why];
  document.documentElement.classList.remove("tb-able");
}

const running = page.notebook && python(page, (share) => (starting.lastChild.value = share));
const started = running && running.boot(page.packs).then(() => running.ask("call", "start", page.notebook, page.lang, page.homework));

let plotlyUrl;
const plotly = () => (plotlyUrl ??= fetchPlotly().catch((error) => ((plotlyUrl = null), Promise.reject(error))));

async function fetchPlotly() {
  await running.downloaded; // Python's parts come first on a slow link.
  const bytes = await running.bytesOf("plotly");
  const script = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

// What was drawn ahead is the page as a newcomer finds it, and must not mislead anyone else.
function isAsDrawn(frame) {
  const query = new URLSearchParams(location.search);
  const own = new URLSearchParams(frame.address);
  const isAppended = (name) => !own.has(name) && /^(utm_|\w*clid$)/.test(name);
  const differs = [...query].some(([name, value]) => own.get(name) !== value && !isAppended(name));
  return !differs && !(frame.store_key && readStorage("localStorage", frame.store_key));
}

page.frames.forEach((frame, place) => {
  const holder = document.querySelectorAll(".tb-view")[place];
  const drawn = holder.firstChild;
  let hear;
  frame.html = drawn.innerHTML;
  drawn.remove();
  const isDrawnAhead = !running || isAsDrawn(frame);
  const heading = Object.assign(document.createElement("h1"), { className: "tb", textContent: document.title });
  if (!isDrawnAhead && !document.querySelector(".tb-prose h1, .tb-header h1")) holder.before(heading);

  async function send(request, upload) {
    if (!running) {
      // Such a view offers nothing but its other language.
      if (request.kind === "tap") return location.assign(`?lang=${request.name.slice("lang:".length)}`);
      return queueMicrotask(() => hear({ id: request.id, frame }));
    }
    await started;
    running.ask("call", "answer", place, JSON.stringify(request), upload).then(hear, (error) => {
      // A part that it needs now is out of reach. The page says that it waits.
      if (/download/.test(error.message)) setTimeout(() => send(request, upload), RETRY_MS);
      else fallBack(error);
    });
  }

  mount(holder, {
    frame,
    published: place === 0,
    linkTo: page.endings && linkTo,
    isDrawnAhead,
    isStarting: () => starting && !starting.hidden,
    plotly,
    shown() {
      heading.remove();
      if (starting) starting.hidden = true;
    },
    send: (request, upload) => send(request, upload).catch(() => {}),
    listen(listener) {
      hear = listener;
      return () => {};
    },
  });
});

async function workOffline() {
  if (page.cache && isSecureContext) await navigator.serviceWorker?.register("offline.js", { updateViaCache: "none" });
}

if (running) {
  started.then(async () => {
    // While the pupil reads, so that the first chart comes at once, and offline too.
    if (page.hasExperiments) await running.ask("call", "warm_up").catch(console.warn);
    if (page.mayDrawCharts && page.cache && window.caches) await plotly().catch(() => {});
    workOffline().catch(console.warn);
    await running.keepBytecode().catch(console.warn);
    document.documentElement.dataset.settled = true;
  }, fallBack);
} else workOffline().catch(console.warn);
