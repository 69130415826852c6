// Carry a view's messages through anywidget. This follows the scripts in ui/static.

// anywidget gives a module two seconds to load. If a busy machine takes longer, the widget is shown
// but drops every message for good. We are loaded by now, so messages need not pass that wait.
async function hearEverything(model) {
  let whole;
  try {
    whole = await model.widget_manager.get_model(model.get("_id"));
    const { _handle_comm_msg: handle } = Object.getPrototypeOf(Object.getPrototypeOf(whole));
    if (handle) whole.comm.on_msg(handle.bind(whole));
  } catch {} // Not every front end has such a manager, and a saved widget has no comm.
  return whole ?? model;
}

// Plotly's own extension is fetched whenever JupyterLab or Voilà starts, but runs only for a figure.
async function plotlyFromExtension(whole) {
  const type = "application/vnd.plotly.v1+json";
  try {
    const renderer = whole.widget_manager.rendermime.createRenderer(type);
    await renderer.renderModel({ data: { [type]: { data: [], layout: {} } }, setData() {} });
    window.Plotly.purge(renderer.node);
    renderer.dispose();
  } catch {} // It is not installed, or this browser is too old for it.
  return hasPlotly();
}

// Every chart on the page waits for this, so it must outlast the view that asked, or else fail.
function plotlyFromKernel(whole) {
  return new Promise((resolve, reject) => {
    const fail = () => reject(new Error("The widget that asked for plotly.js has no kernel."));
    if (whole.comm_live === false) return fail();
    whole.on("comm:close", fail);
    whole.on("comm_live_update", () => whole.comm_live || fail());
    whole.on("msg:custom", (message, buffers) => {
      if (message === "plotly") resolve(URL.createObjectURL(new Blob(buffers, { type: "text/javascript" })));
    });
    whole.send("plotly");
  });
}

// piece.js gives `lastFrame`. A piece reads a published page's language, and leaves its address alone.
async function render({ model, el }, lastFrame) {
  const whole = await hearEverything(model);
  const site = window.tasbanSite;
  const [isPiece, onAPage] = [Boolean(lastFrame), Boolean(site || document.body.dataset.voila)];
  const published = onAPage && !isPiece && !window.tasbanAddressTaken;
  const lang = site ? document.documentElement.lang : new URLSearchParams(location.search).get("lang");
  window.tasbanAddressTaken ||= published;
  el.classList.toggle("tb-piece", isPiece);
  let asked, answered;

  function send(content, upload) {
    try {
      model.send(content, undefined, upload && [upload]);
    } catch {} // The link is closed. The page says that it waits, and our server's frame reconnects.
  }

  function onMessage(listener) {
    model.on("msg:custom", listener);
    return () => model.off("msg:custom", listener);
  }

  return mount(el, {
    frame: lastFrame?.() ?? model.get("_frame"),
    published,
    isPiece,
    lang: isPiece && onAPage && lang,
    linkTo: site && ((href) => site.base + href),
    // Our server gives a URL that the browser can cache. Anywhere else it is plotly's extension, or the kernel.
    plotly: async () => site?.plotly ?? ((await plotlyFromExtension(whole)) ? null : plotlyFromKernel(whole)),
    shown: site?.shown,
    send(request, upload) {
      [asked, answered] = [request.id, site?.expectReply()];
      send(request, upload);
    },
    listen: (listener) =>
      onMessage((reply) => {
        if (reply.id === asked) answered?.();
        listener(reply);
      }),
  });
}

export default { render };
