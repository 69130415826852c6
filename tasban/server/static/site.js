// Get a kernel for this page, start Voilà on it, and come back if the link to it is lost.
(() => {
  const TAKEN_OVER = 4001;
  const site = JSON.parse(document.getElementById("tasban-site").textContent);
  const status = document.getElementById("tasban-status");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let leaving = false;

  function say(what) {
    status.hidden = !what;
    status.className = what ? "tb-banner" : "";
    if (what) status.textContent = site.words[what];
  }

  async function answers() {
    const timeout = new AbortController();
    setTimeout(() => timeout.abort(), 4000);
    const reply = await fetch(`${site.base}api/ping`, { signal: timeout.signal }).catch(() => null);
    return reply?.status === 204;
  }

  // What must survive is in the address, the browser or the store, so a reload is all it takes.
  async function reconnect() {
    if (leaving) return;
    leaving = true;
    await pause(300); // A page that is being left also loses its link.
    say("lost");
    do await pause(500 + 1000 * Math.random());
    while (document.hidden || !(await answers()));
    location.reload();
  }

  let link;
  window.WebSocket = class extends WebSocket {
    constructor(...given) {
      // After a loss, Voilà's own attempts would only take the kernel from another tab.
      if (link) return { close() {}, send() {} };
      super(...given);
      link = this;
      this.addEventListener("close", ({ code }) => (code === TAKEN_OVER ? say("elsewhere") : reconnect()));
    }
  };
  addEventListener("offline", async () => (await answers()) || reconnect());
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  site.shown = () => leaving || say(null);
  site.reconnect = reconnect;
  window.tasbanSite = site;

  // Voilà starts on the window's load event, which may be long past by the time that it comes.
  const listen = window.addEventListener.bind(window);
  window.addEventListener = (type, listener, options) =>
    type === "load" && document.readyState === "complete"
      ? setTimeout(listener)
      : listen(type, listener, options);

  async function claim() {
    for (;;) {
      const reply = await fetch(site.claim, { method: "POST" }).catch(() => null);
      if (reply?.ok) return reply.json();
      if (reply?.status === 403 && navigator.cookieEnabled) return location.replace(site.base);
      say(reply ? (reply.status === 503 ? "full" : "failed") : "lost");
      await pause(3000 + 2000 * Math.random());
    }
  }

  claim().then((claimed) => {
    if (!claimed) return;
    const add = (script) => document.body.append(Object.assign(document.createElement("script"), script));
    document.getElementById("tasban-cells").innerHTML = claimed.html;
    // One of our widgets says when it is shown; other notebooks have nobody to say it.
    if (!claimed.html.includes("u003ctasban.")) site.shown();
    add({ id: "jupyter-config-data", type: "application/json", text: JSON.stringify(claimed.config) });
    add({ src: site.voila, onerror: reconnect });
  });
})();
