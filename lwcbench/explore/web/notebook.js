// The notebook's widget: the kernel computes each view, and writes the tables that are exported.

function render({ model, el }) {
  let asked = false, waiting;
  // The kernel has one question at a time; of the changes made meanwhile, only the last is asked next.
  function ask(view) {
    waiting = asked ? view : undefined;
    if (asked) return;
    if (JSON.stringify(view) === JSON.stringify(model.get("view"))) return show();
    asked = true;
    model.set("view", view);
    model.save_changes();
  }

  function show() {
    asked = false;
    if (waiting) return ask(waiting);
    const { view, refusal, ...results } = unpack(model.get("_shown"));
    explorer.show(view, () => {
      if (refusal) throw new Refusal(refusal);
      return results;
    });
  }

  let exporting = false;
  const exported = (form) => () => ((exporting = true), model.send(form));
  const explorer = mount(el.appendChild(h("div")), unpack(model.get("_outline")), {
    live: true,
    change: ask,
    exports: { CSV: exported("csv"), LaTeX: exported("latex") },
  });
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
