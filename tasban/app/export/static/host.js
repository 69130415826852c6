// An exported page: its first screen is there already, and its views' messages go to Python.

const page = JSON.parse(document.getElementById("tasban-page").textContent);
const starting = document.getElementById("tasban-starting");
const RETRY_MS = 3000;

// Turns a link as the server has it, such as "page/tasban?lang=fa", into one to this site's file.
function linkTo(href) {
  const [path, query = ""] = href.split("?");
  const lang = new URLSearchParams(query).get("lang") ?? page.lang;
  return `${path.replace("page/", "") || "index"}${page.endings[lang]}?${query}`;
}

const isFailedDownload = (error) => /download/.test(error.message);

// Says why the page cannot run, and shows its work for paper.
function fallBack(error) {
  console.warn(error);
  let why = "failed";
  if (isFailedDownload(error)) why = location.protocol === "file:" ? "disk" : "download";
  document.getElementById("tasban-why").textContent = page.words[why];
  document.documentElement.classList.remove("tb-able");
}

const running = page.notebook && python(page, (share) => (starting.lastChild.value = share));
const started = running && running.boot(page.packs).then(() => running.ask("call", "start", page.notebook, page.lang, page.homework));

let plotlyUrl;
// Resolves to a URL for plotly.js. It is fetched once, or again after a failure.
function plotly() {
  plotlyUrl ??= fetchPlotly().catch((error) => {
    plotlyUrl = null;
    throw error;
  });
  return plotlyUrl;
}

async function fetchPlotly() {
  await running.downloaded; // Python's parts come first on a slow link.
  const bytes = await running.bytesOf("plotly");
  const script = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}

// Returns whether a frame that was drawn at export is right for this visitor. It is not if their link
// asks for something else, or if they have stored work or modes.
function isAsDrawn(frame) {
  const asked = new URLSearchParams(location.search);
  const drawn = new URLSearchParams(frame.address);
  const isTracking = (name) => !drawn.has(name) && /^(utm_|\w*clid$)/.test(name); // Messengers add these.
  const differs = [...asked].some(([name, value]) => drawn.get(name) !== value && !isTracking(name));
  return !differs && (frame.store_key ? !storedWork(frame.store_key) : isNewTo(frame));
}

// Brings to life the view at some place on the page, counting from 0.
function mountView(frame, place) {
  const holder = document.querySelectorAll(".tb-view")[place];
  const drawn = holder.firstChild;
  let hear;
  frame.html = drawn.innerHTML;
  drawn.remove();
  const isDrawnAhead = !running || isAsDrawn(frame);
  const heading = Object.assign(document.createElement("h1"), { className: "tb", textContent: document.title });
  if (!isDrawnAhead && !document.querySelector(".tb-prose h1, .tb-header h1")) holder.before(heading);

  // Has Python answer one of the view's requests.
  async function send(request, upload) {
    if (!running) {
      // Such a view offers nothing but its other language.
      if (request.kind === "tap") return location.assign(`?lang=${request.name.slice("lang:".length)}`);
      return queueMicrotask(() => hear({ id: request.id, frame }));
    }
    await started;
    running.ask("call", "answer", place, JSON.stringify(request), upload).then(hear, (error) => {
      // A part that it needs now is out of reach. The page says that it waits.
      if (isFailedDownload(error)) setTimeout(() => send(request, upload), RETRY_MS);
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
}

page.frames.forEach(mountView);

// Registers the service worker that keeps an exported site for use offline.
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
