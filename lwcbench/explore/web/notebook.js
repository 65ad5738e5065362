// The notebook's widget: the kernel computes each view, and writes the tables that are exported.

function render({ model, el }) {
  let exporting = false;
  const exported = (form) => () => ((exporting = true), model.send(form));
  const explorer = mount(el.appendChild(h("div")), unpack(model.get("_outline")), {
    live: true,
    view: () => model.get("view"),
    change: (view) => (model.set("view", view), model.save_changes()),
    exports: { CSV: exported("csv"), LaTeX: exported("latex") },
  });

  function show() {
    const { view, refusal, ...results } = unpack(model.get("_shown"));
    explorer.show(view, () => {
      if (refusal) throw new Refusal(refusal);
      return results;
    });
  }

  model.on("change:_shown", show);
  // Every display of the widget gets the message; the one that asked saves it.
  model.on("msg:custom", ({ name, text }) => {
    if (exporting) download(name, text);
    exporting = false;
  });
  show();
  return explorer.close;
}

export default { render };
