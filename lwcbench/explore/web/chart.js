// Feeds a scene to the chart that chart.json defines.

const MOST_NAMES = 40;
const SAVED = { width: 680, height: 450, keyWidth: 150, keyRows: 30 };
const polygon = (points) => `M${points.map((point) => point.map((v) => +v.toFixed(2))).join("L")}Z`;
const regular = (corners, radii = [1.1]) =>
  polygon(Array.from({ length: corners }, (_, k) => {
    const [angle, radius] = [(2 * Math.PI * k) / corners, radii[k % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  }));
// The palette's markers as paths in a box from -1 to 1.
const SHAPES = {
  o: "M-1,0A1,1 0 1 0 1,0A1,1 0 1 0 -1,0Z",
  s: "M-.9,-.9H.9V.9H-.9Z",
  "^": "M0,-1L1,1H-1Z",
  v: "M0,1L1,-1H-1Z",
  "<": "M-1,0L1,1V-1Z",
  ">": "M1,0L-1,1V-1Z",
  D: regular(4, [1.2]),
  d: regular(4, [1.25, 0.75]),
  p: regular(5),
  h: regular(6),
  "*": regular(10, [1.3, 0.55]),
  P: "M-.35,-1H.35V-.35H1V.35H.35V1H-.35V.35H-1V-.35H-.35Z",
  X: "M-.5,-1L0,-.5L.5,-1L1,-.5L.5,0L1,.5L.5,1L0,.5L-.5,1L-1,.5L-.5,0L-1,-.5Z",
  hourglass: "M-1,-1H1L-1,1H1Z",
  bowtie: "M-1,-1V1L1,-1V1Z",
  bar: "M-1.1,-.45H1.1V.45H-1.1Z",
};

function candidateStyles(study) {
  return new Map(study.styles.map(([name, colour, marker, filled]) => [name, { colour, filled, shape: SHAPES[marker] }]));
}

function swatch({ colour, filled, shape }) {
  const icon = h("span.lwc-swatch");
  icon.innerHTML = `<svg viewBox="-1.5 -1.5 3 3"><path d="${shape}" stroke-width=".25" stroke="${colour}"
    fill="${filled ? colour : "white"}"/></svg>`;
  return icon;
}

// A domain with room for the markers, and ticks that read well on it.
function axisOver(values, scale, title, pixels) {
  const [low = 1, high = 10] = extent(values);
  const margin = Math.max((high / low) ** 0.05, 1.05);
  const domain = scale === "log" ? [low / margin, high * margin] : [0, high * 1.05];
  const decades = Math.log10(domain[1] / domain[0]);
  if (scale !== "log" || decades < 0.9) return { title, domain, ticks: null };
  const powers = Array.from({ length: decades + 2 }, (_, k) => Math.floor(Math.log10(domain[0])) + k);
  const digits = pixels / decades > 90 ? [1, 2, 5] : pixels / decades > 50 ? [1, 3] : [1];
  const ticks = powers.flatMap((power) => digits.map((digit) => +`${digit}e${power}`));
  return { title, domain, ticks: ticks.filter((tick) => tick >= domain[0] && tick <= domain[1]) };
}

const axisTitle = (scene, axis) => axis.label + (axis.power && scene.powerNote ? `, ${scene.powerNote}` : "");

// The chart as a file: at a fixed size, with the whole title and the key that the controls give on screen.
async function chartAsSvg(scene, styles) {
  const chart = makeChart(h("div"), styles, {});
  const svg = await (await chart.draw(scene, true)).toSVG();
  chart.close();
  return svg;
}

function framing(scene, styles, points, element, saved) {
  const { padding } = CHART;
  if (!saved) {
    const width = Math.max(element.clientWidth - padding.left - padding.right, 100);
    const height = Math.max(element.clientHeight - padding.top - padding.bottom, 100);
    return { width, height, padding, heading: [scene.title], key: [] };
  }
  const { width, height, keyWidth, keyRows } = SAVED;
  const names = new Set(points.filter(({ status }) => status !== "excluded").map(({ design }) => scene.study.candidates[design]));
  const key = [...names].sort((a, b) => a.localeCompare(b)).map((name, k) =>
    ({ name, left: width + 20 + keyWidth * Math.floor(k / keyRows), top: 5 + 15 * (k % keyRows), ...styles.get(name) }));
  const heading = scene.title.match(/.{1,115}(, |$)|.{115}/g);
  const room = { top: padding.top + 13 * (heading.length - 1), right: 20 + keyWidth * Math.ceil(key.length / keyRows) };
  return { width, height, padding: { ...padding, ...room }, heading, key };
}

function makeChart(element, styles, { onHover, onPick }) {
  let view, scales, built, byDesign = new Map();

  // A scale's type is the one thing that Vega cannot change in a running chart.
  async function rebuild(types, earlier) {
    await earlier;
    view?.finalize();
    const spec = { ...CHART, scales: CHART.scales.map((scale, k) => ({ ...scale, type: types[k] })) };
    const options = { renderer: "svg", actions: false, defaultStyle: false, tooltip: false, hover: false };
    ({ view } = await vegaEmbed(element, spec, options));
    view.addEventListener("pointermove", (event, item) => onHover(item?.datum?.design, event));
    view.addEventListener("click", (_, item) => item?.datum?.design !== undefined && onPick(item.datum.design));
  }

  async function draw(scene, saved = false) {
    const { study, axes, limit } = scene;
    const types = [scene.view.x_scale, scene.view.y_scale].map((type) => (type === "linear" ? type : "log"));
    if (String(types) !== String(scales)) [scales, built] = [types, rebuild(types, built)];
    await built;
    const [front, compared] = [new Set(scene.front), new Set(scene.compared)];
    const shown = scene.plotted.filter((i) => isOn(scene.view.excluded, true) || !scene.exclusion(i));
    byDesign = new Map(shown.map((i) => [i, {
      design: i,
      x: axes[0].values[i],
      y: axes[1].values[i],
      status: front.has(i) ? "pareto" : scene.exclusion(i) ? "excluded" : "dominated",
      own: scene.isOwn(i),
      ...styles.get(study.candidates[i]),
    }]));
    const points = [...byDesign.values()];
    const having = (status) => points.filter((point) => point.status === status);
    const picked = points.filter((point) => compared.has(point.design) || point.design === scene.reference);
    const own = points.filter((point) => point.own);
    const leading = scene.front.map((i) => byDesign.get(i));
    const named = [...new Set([...picked, ...own.slice(0, MOST_NAMES / 2), ...leading.toReversed()])].slice(0, MOST_NAMES);
    const rules = axes.flatMap(({ name, base }, k) => [
      { at: name === "area" && limit / base, colour: "#c2185b", dash: [] },
      { at: name === "area" && (limit + scene.more) / base, colour: "#c2185b", dash: [2, 4] },
      { at: scene.reference !== undefined && 1, colour: "#8b949e", dash: [5, 3] },
    ].filter(({ at }) => at && at < Infinity).map((rule) => ({ ...rule, axis: "xy"[k] })));
    const { key, ...frame } = framing(scene, styles, points, element, saved);
    // A sign that every point has goes on the axis; any other goes beside its point. Grey stands for the star.
    const signsOf = (axis, i) => [...axis.marks(i).replace(study.signs.over, "")];
    const common = axes.map((axis) =>
      shown.length ? signsOf(axis, shown[0]).filter((sign) => shown.every((i) => axis.marks(i).includes(sign))) : []);
    const signed = points.map(({ x, y, design }) => {
      const signs = axes.flatMap((axis, k) => signsOf(axis, design).filter((sign) => !common[k].includes(sign)));
      return { x, y, signs: [...new Set(signs)].join("") };
    }).filter(({ signs }) => signs);
    const [xAxis, yAxis] = axes.map((axis, k) => axisOver(
      points.map((point) => point["xy"[k]]), types[k], axisTitle(scene, axis) + common[k].join(""), [frame.width / 2, frame.height][k]));
    const data = {
      designs: [...having("excluded"), ...having("dominated"), ...leading],
      // Vega's labelling fails if the line that it avoids has no point; a single one draws nothing.
      front: leading.length ? leading : points.slice(0, 1),
      rings: [
        ...own.map((point) => ({ ...point, ring: "#f0a500", size: 280 })),
        ...picked.map((point) => ({ ...point, ring: "#0b63b0", size: 400 })),
      ],
      named: named.map((point) =>
        ({ ...point, label: study.variants[point.design], size: point.own || picked.includes(point) ? 440 : 200 })),
      signed,
      rules,
      key,
      hovered: [],
    };
    // Vega tags the objects it is given, so each data set gets its own.
    for (const [name, rows] of Object.entries(data)) view.data(name, rows.map((row) => ({ ...row })));
    const statuses = saved ? "Large markers: Pareto-optimal. Small: dominated. Grey: excluded. Red line: area limit. " : "";
    const footnote = statuses + legendOf(study, common + signed.map(({ signs }) => signs));
    const signals = { xAxis, yAxis, footnote, ...frame };
    for (const [name, value] of Object.entries(signals)) view.signal(name, value);
    return view.runAsync();
  }

  return {
    draw,
    highlight: (i) => view?.data("hovered", byDesign.has(i) ? [{ x: byDesign.get(i).x, y: byDesign.get(i).y }] : []).runAsync(),
    close: () => view?.finalize(),
  };
}
