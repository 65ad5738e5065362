// The text around the chart: the leaders, the ranking, details of designs, and how to reproduce the view.

const FIRST_ROWS = 100;
const CASE_OPTIONS = ["workload", "size", "ad_size", "mix", "clock", "rate", "protection", "relative_to",
  "messages_per_day", "idle_mw"];

const withUnit = (quantity, i) => `${quantity.text(i)} ${unitOf(quantity.label) || quantity.label.toLowerCase()}`;
// Hovering over the element shows the design's details.
const about = (design, element) => ((element.dataset.design = design), element);
const powerFootnote = (scene) => scene.powerNote && `Energy and power: ${scene.powerNote}.`;
const headerOf = (label) => h("th.n", {}, nameOf(label), h("small", {}, unitOf(label)));

function gain(quantity, before, after) {
  if (before === undefined) return "";
  const percent = 100 * (quantity.values[after] / quantity.values[before] - 1);
  return `${percent < 0 ? "−" : "+"}${formatted(Math.abs(percent), Math.abs(percent) < 10 ? 1 : 0)}%`;
}

// For the chosen metric, throughput and energy: the best design that fits, and what more area would buy.
function leaders(scene) {
  const { study, limit, more } = scene;
  const units = study.units[scene.unit];
  const metrics = [...new Set([scene.metric, "throughput", "energy"])];
  return metrics.filter((name) => scene.answers.metrics[name]?.order.length).map((name) => {
    const of = scene.answers.metrics[name];
    const [value, area] = [scene.quantity(name, { of }), scene.quantity("area", { of, within: Infinity })];
    const bestWithin = (limit) => representatives(study, of, limit, true)[0];
    const [now, roomier] = [bestWithin(limit), bestWithin(limit + more)];
    const better = of.order.slice(0, now === undefined ? undefined : of.order.indexOf(now));
    const next = bestWithin(extent(better.filter((i) => !of.columns.caveat[i]).map((i) => area.values[i]))[0] ?? 0);
    const step = (i) => `${study.variants[i]}, ${withUnit(value, i)} ${now === undefined ? "" : `(${gain(value, now, i)})`}`;
    let outlook = `More ${units} buy nothing better.`;
    if (roomier !== now) outlook = `${formatted(more)} more ${units} buy ${step(roomier)}`;
    else if (next !== undefined) outlook = `${formatted(more)} more buy nothing. At ${withUnit(area, next)}: ${step(next)}`;
    const values = now === undefined ? [] : [...new Set([value, area].filter((q) => q.text(now)).map((q) => withUnit(q, now)))];
    return h("div.lwc-card", {},
      h("small", {}, h("b", {}, `${value.higher ? "Highest" : "Lowest"} ${study.metrics[name]}`), " · ", of.title),
      h("div", {}, h("strong", {}, now === undefined ? (limit < Infinity ? "Nothing fits" : "No comparable design") : study.variants[now]), " ", h("span", {}, values.join(", "))),
      limit < Infinity && h("div.lwc-outlook", {}, outlook));
  });
}

function rankingTable(scene, styles, everyRow, showEveryRow) {
  const { study, limit, more, listed } = scene;
  const names = [...new Set([scene.metric, "area", ...scene.axes.map((axis) => axis.name)])].filter((name) => name !== "place");
  const columns = names.flatMap((name, k) => [
    scene.quantity(name),
    ...(scene.reference !== undefined && k < 2 ? [scene.quantity(name, { relative: true })] : []),
  ]).filter((column) => listed.some((i) => column.values[i] !== null));
  const [goal, area] = [scene.quantity(scene.metric), scene.answer.columns.area];
  const roomier = new Map(representatives(study, scene.answer, limit + more, true).map((i) => [study.candidates[i], i]));
  const upgrade = (i) => {
    const next = scene.ranks.has(i) ? roomier.get(study.candidates[i]) : undefined;
    if (next === undefined || (next === i && area[i] <= limit)) return h("td");
    const text = next === i ? "fits" : gain(goal, i, next) + [...new Set(goal.marks(i) + goal.marks(next))].join("");
    return about(next, h("td.n.lwc-gain", {}, text));
  };
  const shown = everyRow ? listed : listed.filter((i, k) => k < FIRST_ROWS || scene.isOwn(i));
  const rows = shown.map((i) => {
    const rank = scene.ranks.has(i) ? scene.ranks.get(i) + study.signs.over.repeat(area[i] > limit) : "";
    return about(i, h(`tr${".lwc-own".repeat(scene.isOwn(i))}`, {},
      h("td.n", {}, rank),
      h("td", {}, h("label.lwc-tick", {},
        h("input", { type: "checkbox", name: "compare", checked: scene.compared.includes(i), title: "Compare" }),
        swatch(styles.get(study.candidates[i])),
        h("span.lwc-variant", {}, study.variants[i]))),
      columns.map((column) => h("td.n", {}, column.text(i))),
      limit < Infinity && upgrade(i)));
  });
  const head = h("tr", {}, h("th.n", {}, "#"), h("th", {}, "Design", h("small", {}, "tick to compare")),
    columns.map((column) => headerOf(column.label.replace(/ ratio$/, " [ratio]"))),
    limit < Infinity && headerOf(`+${formatted(more)} [${study.units[scene.unit]}]`));
  return [
    h("table", {}, h("thead", {}, head), h("tbody", {}, rows)),
    !rows.length && h("p", {}, "No design is ranked in this view. The reasons are listed under “left out”."),
    shown.length < listed.length && h("button", { onclick: showEveryRow }, `Show all ${formatted(listed.length)} rows`),
  ];
}

// Rows of [label, ...one text for each design]. `full` adds all that the study says about them.
function details(scene, designs, full) {
  const { study, answer } = scene;
  const labels = study.labels[scene.unit];
  const row = (label, text, blank = () => false) => [label, ...designs.map((i) => (blank(i) ? "" : text(i)))];
  const result = (label, text) => row(label, text, (i) => !scene.hasResult(i));
  const number = (column) => (i) => formatted(answer.columns[column]?.[i], study.decimals[column]);
  const fact = (value) => (typeof value === "string" ? value.replace(/^Infinity$/, "any") : formatted(value));
  const status = (i) => (scene.front.includes(i) ? "Pareto-optimal" : scene.exclusion(i) ? `excluded: ${scene.exclusion(i)}`
    : scene.plotted.includes(i) ? "dominated" : "no value on one of the axes");
  const quantities = Object.keys(study.quantities).filter((name) => name !== "place").flatMap((name) => [
    scene.quantity(name),
    ...(scene.reference !== undefined && [scene.metric, ...scene.axes.map((axis) => axis.name)].includes(name)
      ? [scene.quantity(name, { relative: true })] : []),
  ]);
  const facts = Object.entries(scene.facts.attributes).filter(([name]) => full || ["features", "key_bits", "hash"].includes(name));
  return [
    row("Candidate", (i) => study.candidates[i] + " (this study's own)".repeat(scene.isOwn(i))),
    row("Status", status),
    row("Rank", (i) => (scene.ranks.get(i) ?? "") + study.signs.over.repeat(scene.ranks.has(i) && answer.columns.area[i] > scene.limit)),
    ...quantities.map((quantity) => result(quantity.label, quantity.text)),
    ...["clock_mhz", "power_clock_mhz", "static_share"].map((column) => result(labels[column], number(column))),
    ...facts.filter(([name]) => name !== "fmax_mhz" && name !== scene.unit && !/throughput_mbps$/.test(name))
      .map(([name, values]) => row(Object.hasOwn(labels, name) ? labels[name] : name, (i) => fact(values[i]) + scene.facts.derived[name][i])),
    row("Caveat", (i) => answer.columns.caveat[i] || answer.columns.power_caveat[i]),
  ].filter(([, ...texts]) => texts.some(Boolean));
}

function detailsTable(scene, designs, full, header = (i) => scene.study.variants[i]) {
  const rows = details(scene, designs, full);
  return [
    h("table", {},
      h("thead", {}, h("tr", {}, full && h("th"), designs.map((i) => h("th", { colSpan: full ? 1 : 2 }, header(i))))),
      h("tbody", {}, rows.map(([label, ...texts]) => h("tr", {}, h("th", {}, label), texts.map((text) => h("td", {}, text)))))),
    h("small", {}, legendOf(scene.study, rows.flatMap((row) => row.filter((text) => /^\d/.test(text))).join("")), " ",
      designs.some((i) => scene.answer.columns.total_mw[i] !== null) && powerFootnote(scene)),
  ];
}

function leftOutList(scene) {
  const groups = new Map();
  scene.leftOut.forEach((reason, i) => {
    const caveat = scene.answer.columns.caveat[i];
    const why = reason || (caveat ? `listed without a rank: ${caveat}` : "");
    if (why) (groups.get(why) ?? groups.set(why, []).get(why)).push(scene.study.variants[i]);
  });
  return {
    summary: `${counted([...groups.values()].flat().length, "design")} left out`,
    items: [...groups].flatMap(([why, names]) => [h("dt", {}, capitalised(why)), h("dd", {}, names.join(", "))]),
  };
}

// The view as options of `rank`, with the choices that the study made written out.
function reproduction(scene) {
  const { study, view } = scene;
  const options = [
    ["platform", scene.answers.platform],
    ...CASE_OPTIONS.map((name) => [name, view[name]]),
    ["reuse_key", isOn(view.reuse_key)],
    ["metric", scene.metric],
    ["area_unit", view.area_unit],
    ["area_limit", scene.limit < Infinity ? String(scene.limit) : "none"],
    ["strict", scene.strict],
    ["where", scene.where.length > 0 && scene.where],
  ].filter(([, value]) => value);
  const ranking = isOn(view.all) ? [...options, ["all", true]] : options;
  const axes = [...new Set(scene.axes.map((axis) => axis.name))].filter((name) => name in study.metrics);
  return {
    command: shellCommand(study, ranking),
    call: `import lwcbench\n${pythonCall(study, "rank", ranking)}`,
    front: axes.length === 2 ? shellCommand(study, [...options, ["pareto", axes.join(",")]]) : "",
  };
}
