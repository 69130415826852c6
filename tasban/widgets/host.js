// Carry a view's messages through anywidget. This follows the scripts in views/static.

// anywidget gives a module two seconds to load. If a busy machine takes longer, the widget is shown
// but drops every message for good. We are loaded by now, so messages need not pass that wait.
async function hearEverything(model) {
  try {
    const whole = await model.widget_manager.get_model(model.get("_id"));
    const { _handle_comm_msg: handle } = Object.getPrototypeOf(Object.getPrototypeOf(whole));
    if (handle) whole.comm.on_msg(handle.bind(whole));
  } catch {} // Not every front end has such a manager, and a saved widget has no comm.
}

async function render({ model, el }) {
  await hearEverything(model);
  const site = window.tasbanSite;
  const published = Boolean(site || document.body.dataset.voila) && !window.tasbanAddressTaken;
  window.tasbanAddressTaken ||= published;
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

  // Our server gives a URL that the browser can cache. Anywhere else the kernel sends the script.
  const plotlyFromKernel = () =>
    new Promise((resolve) => {
      onMessage((message, buffers) => {
        if (message === "plotly") resolve(URL.createObjectURL(new Blob(buffers, { type: "text/javascript" })));
      });
      send("plotly");
    });

  return mount(el, {
    frame: model.get("_frame"),
    published,
    base: site?.base,
    plotly: () => site?.plotly ?? plotlyFromKernel(),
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
