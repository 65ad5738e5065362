// The controls. Each is made once, changes one part of the view, and follows the view when that changes.

const FILTERS = ["area>=", "area<=", "throughput>=", "throughput<=", "key_bits>=", "hash="];
const ABOUT_CANDIDATES = /^candidate!?=/;
const SLIDER_STEPS = 400;

// `live` is true with a kernel, which can compute any case. `change` merges its argument into the view.
function makeControls(study, styles, live, current, change) {
  const followers = [];
  const where = () => current().where ?? [];
  const conditionsBut = (isOurs, ...ours) => [...where().filter((text) => !isOurs(text)), ...ours];
  const labelled = (text, ...inputs) => h("label", {}, h("span", {}, text), ...inputs);
  const pair = (...fields) => h("div.lwc-pair", {}, ...fields);
  const when = (isRelevant, element) => {
    followers.push((scene) => (element.hidden = !isRelevant(scene)));
    return element;
  };

  // An option of the view, or a condition such as "area>=". `read` gives the value where the view has none.
  function bound(input, name, { read = () => "", also = () => ({}) } = {}) {
    const isOurs = (text) => text.startsWith(name);
    const isFilter = FILTERS.includes(name);
    input.name = name;
    // Text is replaced only when the view's value changes, so that results arriving late do not undo typing.
    let written;
    input.onchange = () => {
      written = undefined;
      const value = input.type === "checkbox" ? String(input.checked) : input.value.trim();
      change(isFilter ? { where: conditionsBut(isOurs, ...(value ? [name + value] : [])) } : { [name]: value, ...also() });
    };
    followers.push((scene) => {
      const value = (isFilter ? where().findLast(isOurs)?.slice(name.length) : current()[name]) ?? read(scene);
      if (input.type === "checkbox") input.checked = isOn(value);
      else if (input.tagName === "SELECT" || value !== written) input.value = written = value;
    });
    return input;
  }

  function select(name, choices, options) {
    const input = h("select");
    let shown;
    followers.push((scene) => {
      const listed = choices(scene).map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
      if (shown !== (shown = JSON.stringify(listed))) input.replaceChildren(...listed.map(([value, text]) => new Option(text, value)));
    });
    return bound(input, name, options);
  }

  const typed = (name, placeholder, options) => bound(h("input", { placeholder, ariaLabel: name }), name, options);
  const tick = (name, text, read) => h("label.lwc-tick", {}, bound(h("input", { type: "checkbox" }), name, { read }), text);
  const labelOf = (scene, name) => study.labels[scene.unit][study.quantities[name].column];
  const hasArea = (scene) => scene.limit < Infinity || scene.answer.columns.area.some((area) => area !== null);
  const hasSpeed = (scene) => scene.available.includes("throughput") || !scene.order.length;
  const unitName = () => {
    const span = h("span");
    followers.push((scene) => (span.textContent = study.units[scene.unit]));
    return span;
  };
  // Amounts of area mean nothing in another unit.
  const withoutAreas = () => ({ area_limit: "", more: "", where: conditionsBut((text) => /^area[<>]/.test(text)) });

  function slider() {
    const input = h("input", { type: "range", name: "slider", max: SLIDER_STEPS, ariaLabel: "Area limit" });
    let low, high;
    followers.push((scene) => {
      [low = 1, high = 1] = extent(scene.answer.columns.area);
      [low, high] = [low / 1.05, high * 1.05];
      const position = (SLIDER_STEPS * Math.log(scene.limit / low)) / Math.log(high / low);
      if (input !== document.activeElement) input.value = Math.min(position, SLIDER_STEPS);
    });
    input.oninput = () => {
      const limit = (low * (high / low) ** (input.value / SLIDER_STEPS)).toPrecision(3);
      change({ area_limit: +input.value === SLIDER_STEPS ? "none" : String(+limit) });
    };
    return input;
  }

  function otherConditions() {
    const input = h("input", { name: "where", placeholder: "such as fmax_mhz>=100" });
    const isOurs = (text) => !ABOUT_CANDIDATES.test(text) && !FILTERS.some((start) => text.startsWith(start));
    let written;
    input.onchange = () => {
      const conditions = input.value.split(";").map((text) => text.trim()).filter(Boolean);
      written = undefined;
      change({ where: conditionsBut(isOurs, ...conditions) });
    };
    followers.push(() => {
      const text = where().filter(isOurs).join("; ");
      if (text !== written) input.value = written = text;
    });
    return labelled("Other conditions", input);
  }

  function candidates() {
    const names = [...styles.keys()];
    const keep = (kept) => {
      const hidden = names.filter((name) => !kept.includes(name));
      const short = kept.length && kept.length < hidden.length && !kept.some((name) => name.includes("|"));
      const conditions = short ? [`candidate=${kept.join("|")}`] : hidden.map((name) => `candidate!=${name}`);
      change({ where: conditionsBut((text) => ABOUT_CANDIDATES.test(text), ...conditions) });
    };
    const boxes = names.map((value) => h("input", { type: "checkbox", name: "candidate", value, checked: true }));
    for (const box of boxes) box.onchange = () => keep(names.filter((_, k) => boxes[k].checked));
    followers.push((scene) => {
      const verdicts = scene.where.filter((text) => ABOUT_CANDIDATES.test(text))
        .map((text) => holds(parsed(study, text), { candidate: names }));
      boxes.forEach((box, k) => (box.checked = verdicts.every((verdict) => verdict[k])));
    });
    const buttons = [["All", names], ["None", []]].map(([text, kept]) => h("button", { onclick: () => keep(kept) }, text));
    const labels = names.toSorted((a, b) => a.localeCompare(b)).map((name) =>
      h("label.lwc-tick", { title: name }, boxes[names.indexOf(name)], swatch(styles.get(name)), h("span", {}, name)));
    return h("div.lwc-candidates", {}, h("div", {}, h("b", {}, "Candidates"), ...buttons), ...labels);
  }

  const axis = (name, k) => h("span.lwc-axis", {},
    labelled(name.toUpperCase(), select(
      name,
      (scene) => [...new Set([...scene.available, scene.axes[k].name])].map((q) => [q, nameOf(labelOf(scene, q)) + " per day".repeat(q === "energy-per-day")]),
      { read: (scene) => scene.axes[k].name },
    )),
    Object.assign(select(`${name}_scale`, () => ["log", "linear"], { read: () => "log" }), { ariaLabel: `${name} scale` }));
  const range = (text, name) => labelled(text, pair(typed(`${name}>=`, "min"), typed(`${name}<=`, "max")));
  const keySizes = (scene) => [...new Set(scene.facts.attributes.key_bits)].filter(Boolean).sort((a, b) => a - b);
  const metrics = (scene) => Object.entries(study.metrics).filter(
    ([name]) => name in scene.answers.metrics || (live && "energy" in scene.answers.metrics));
  const baselines = [...new Set([study.baseline, ...study.variants.toSorted((a, b) => a.localeCompare(b))])].filter(Boolean);

  const side = [
    labelled("Platform", select("platform", () => study.platforms, {
      read: (scene) => scene.answers.platform,
      also: () => ({ area_unit: "", protection: "", ...withoutAreas() }),
    })),
    pair(
      labelled("Workload", select("workload", (scene) => (scene.facts.workloads ?? Object.keys(study.workloads))
        .map((name) => [name, capitalised(study.workloads[name])]), { read: () => "pt" })),
      labelled("Size [bytes]", live ? typed("size", "long") : select("size", (scene) => scene.facts.sizes, { read: () => "long" })),
    ),
    labelled("Rank by", select("metric", (scene) => metrics(scene).map(([name, label]) => [name, capitalised(label)]), {
      read: (scene) => scene.metric,
      also: () => ({ y: "" }),
    })),
    when((scene) => scene.facts.protections.length > 1, labelled("Protection",
      select("protection", (scene) => scene.facts.protections, { read: () => "none", also: () => ({ area_limit: "" }) }))),
    when(hasArea, h("div", {},
      pair(
        labelled("Area limit", typed("area_limit", "none", { read: (scene) => scene.answers.area_limit ?? "" })),
        labelled("Unit", select("area_unit", (scene) => scene.facts.units.map((unit) => [unit, study.units[unit]]), {
          read: (scene) => scene.unit,
          also: withoutAreas,
        })),
      ),
      slider(),
      tick("strict", "Rank only designs that fit", () => true),
      when((scene) => scene.limit < Infinity, h("label.lwc-inline", {},
        "What if I had", typed("more", "", { read: (scene) => scene.more }), h("span", {}, "more ", unitName(), "?"))),
    )),
    labelled("Relative to", select("relative_to", () => [["", "no baseline"], ...baselines])),
    live && h("details", { open: true }, h("summary", {}, "Traffic and clock"),
      pair(
        labelled("AD [bytes]", typed("ad_size", "none")),
        labelled("Mix", Object.assign(typed("mix", "64:3,1500:1", { also: () => ({ size: "" }) }), {
          title: `[AD+]SIZE:WEIGHT,... A size may be ${study.use_cases.join(", ")}`,
        })),
      ),
      pair(
        labelled("Clock [MHz]", typed("clock", "or fmax", { also: () => ({ rate: "" }) })),
        labelled("Rate [Mbit/s]", typed("rate", "", { also: () => ({ clock: "" }) })),
      ),
      pair(labelled("Messages a day", typed("messages_per_day", "")), labelled("Idle [mW]", typed("idle_mw", ""))),
      tick("reuse_key", "Reuse the key", () => false),
    ),
    h("details", { open: true }, h("summary", {}, "Filters"),
      when(hasArea, range("Area", "area")),
      when(hasSpeed, range("Throughput [Mbit/s]", "throughput")),
      pair(
        labelled("Can hash", select("hash=", () => [["", "either"], "yes", "no"])),
        when((scene) => keySizes(scene).length, labelled("Key [bits]",
          select("key_bits>=", (scene) => [["", "any"], ...keySizes(scene).map((bits) => [bits, `${bits} or more`])]))),
      ),
      otherConditions(),
    ),
  ];
  return {
    side,
    axes: [axis("y", 1), axis("x", 0)],
    candidates: candidates(),
    excluded: tick("excluded", "Excluded", () => true),
    all: tick("all", "Every design", () => false),
    follow: (scene) => followers.forEach((follow) => follow(scene)),
  };
}
