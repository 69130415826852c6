// All the script that one piece brings. The rest is in a model that a kernel's pieces share.

let frame;

// Add the shared style sheet to the page, and import the shared script.
async function load(shared) {
  const style = document.getElementById("tasban-style") ?? document.createElement("style");
  document.head.append(Object.assign(style, { id: "tasban-style", textContent: shared.get("style") }));
  return import(URL.createObjectURL(new Blob([shared.get("script")], { type: "text/javascript" })));
}

export default {
  // A piece may change before it is shown, while its kernel is too busy to be asked.
  initialize({ model }) {
    frame = model.get("_frame");
    model.on("msg:custom", (reply) => (frame = reply.frame ?? frame));
  },
  async render({ model, el }) {
    const shared = await model.widget_manager.get_model(model.get("_shared"));
    const host = await (shared.loaded ??= load(shared));
    return host.default.render({ model, el }, () => frame);
  },
};
