// What a view shows. Values, their order and the reasons come from Python; the area limit is applied here.

const isOn = (value, otherwise = false) => (value === undefined ? otherwise : /^(true|yes|1)$/i.test(value));

// The least and the greatest of the values that are known.
function extent(values) {
  const known = values.filter((value) => value !== null);
  return known.length ? [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))] : [];
}

// Of designs in the model's order, each candidate's first that fits, or else its smallest.
function representatives(study, { order, columns }, limit, strict) {
  const area = (i) => columns.area[i] ?? Infinity;
  const rivals = order.filter((i) => !columns.caveat[i]);
  const chosen = new Map();
  for (const i of rivals) {
    const holder = chosen.get(study.candidates[i]);
    if (holder === undefined || (area(holder) > limit && area(i) < area(holder))) chosen.set(study.candidates[i], i);
  }
  const takesPart = (i) => area(i) <= limit || (!strict && area(i) < Infinity);
  return rivals.filter((i) => chosen.get(study.candidates[i]) === i && takesPart(i));
}

// The designs that no other beats on both axes. Values that differ only by noise tie, and ties stay.
function paretoFront(study, designs, axes) {
  const [first, second] = axes.map(({ name, values, higher }) => {
    const sorted = designs.toSorted((a, b) => (higher ? values[b] - values[a] : values[a] - values[b]));
    const [levels, noise] = [[], study.noise[name]];
    sorted.forEach((i, k) => {
      const before = sorted[k - 1];
      levels[i] = k && levels[before] + (Math.abs(values[i] - values[before]) > noise * values[i]);
    });
    return levels;
  });
  const front = [];
  for (const i of designs.toSorted((a, b) => first[a] - first[b] || second[a] - second[b])) {
    const last = front.at(-1);
    const tied = first[i] === first[last] && second[i] === second[last];
    if (last === undefined || second[i] < second[last] || tied) front.push(i);
  }
  return front;
}

// One column of an answer with its label and marks; with a `reference` design, as ratios to that design.
function quantityOf(study, name, answer, { unit, limit, reference }) {
  const { column, higher, basis, ratio } = study.quantities[name];
  const { columns } = answer;
  const [labels, relative] = [study.labels[unit], reference !== undefined && name !== "place"];
  const absolute = columns[column] ?? study.variants.map(() => null);
  const base = relative ? absolute[reference] : 1;
  const marks = (i) => {
    const bases = `${columns[basis]?.[i]} ${relative && columns[basis]?.[reference]}`;
    const doubted = (i) => columns.caveat[i] || (basis === "power_basis" && columns.power_caveat[i]);
    return [
      name === "area" && columns.area[i] > limit && study.signs.over,
      bases.includes("derived") && study.signs.derived,
      bases.includes("estimated") && study.signs.estimated,
      (doubted(i) || (relative && doubted(reference))) && CAVEAT,
    ].filter(Boolean).join("");
  };
  const values = absolute.map((value) => (value === null || !base ? null : value / base));
  const plain = labels[column] + (name === "cycles" && answer.per_block ? " per block" : "");
  const label = relative ? (labels[ratio] ?? `${nameOf(plain)} ratio`) : plain;
  const text = (i) => (values[i] === null ? "" : formatted(values[i], relative ? 2 : study.decimals[column]) + marks(i));
  return { name, label, higher, values, base, marks, text, power: basis === "power_basis" };
}

// Something to plot against for a study that has only one metric.
function withPlaces(answer) {
  const place = answer.reason.map(() => null);
  answer.order.filter((i) => !answer.columns.caveat[i]).forEach((i, k) => (place[i] = k + 1));
  return { ...answer, columns: { ...answer.columns, place } };
}

function sceneOf(study, view, { facts, answers }) {
  const { metric } = answers;
  const answer = withPlaces(answers.metrics[metric]);
  const unit = answers.area_unit;
  const typed = view.area_limit ?? answers.area_limit ?? "none";
  const limit = /^none$/i.test(typed) ? Infinity : positive("the area limit", typed);
  const [strict, area] = [isOn(view.strict, true), answer.columns.area];
  const reason = answer.reason.map(
    (text, i) => text || (area[i] === null && limit < Infinity ? `no area in ${study.labels[unit][unit]}` : ""),
  );
  const hasResult = (i) => !reason[i] || reason[i].startsWith("filtered");
  const designNamed = (name) => {
    const i = study.variants.findIndex((variant) => folded(variant) === folded(name));
    if (i < 0) throw new Refusal(`unknown variant '${name}'`);
    return i;
  };
  const reference = view.relative_to ? designNamed(view.relative_to) : undefined;
  if (view.relative_to && !hasResult(reference) && reason[reference] !== study.reasons.other_protection) {
    throw new Refusal(`relative to ${view.relative_to}: ${reason[reference]}`);
  }
  const quantity = (name, { of = answer, relative = false, within = limit } = {}) =>
    quantityOf(study, name, of, { unit, limit: within, reference: relative ? reference : undefined });
  const available = Object.keys(study.quantities).filter((name) =>
    answer.columns[study.quantities[name].column]?.some((value, i) => value !== null && hasResult(i)),
  );
  const usual = [metric, "area", "throughput", ...available].filter((name) => available.includes(name));
  const choice = (name, ...others) => {
    if (name && !Object.hasOwn(study.quantities, name)) throw new Refusal(`unknown axis '${name}'`);
    return name ?? others.find(Boolean);
  };
  const yName = choice(view.y, usual.find((name) => name !== "area" && name !== view.x), metric);
  const xName = choice(view.x, ["area", "place", ...usual].find((name) => name !== yName && usual.includes(name)), "area");
  const axes = [xName, yName].map((name) => quantity(name, { relative: true }));

  const order = answer.order.filter((i) => !reason[i]);
  const chosen = representatives(study, answer, limit, strict);
  const ranks = new Map(chosen.map((i, place) => [i, place + 1]));
  const own = new Set(study.own);
  const isOwn = (i) => own.has(study.variants[i]);
  const caveat = answer.columns.caveat;
  const listed = order.filter((i) => !caveat[i] && (isOn(view.all) || ranks.has(i) || isOwn(i)));
  const plotted = [...area.keys()].filter((i) => hasResult(i) && axes.every(({ values }) => values[i] !== null));
  const exclusion = (i) => reason[i] || caveat[i] || (area[i] > limit ? "over the area limit" : "");
  const front = paretoFront(study, plotted.filter((i) => !exclusion(i)), axes);
  const rankedCandidates = new Set(chosen.map((i) => study.candidates[i]));
  const leftOut = reason.map(
    (text, i) => text || (caveat[i] || rankedCandidates.has(study.candidates[i]) ? "" : study.reasons.nothing_fits),
  );
  const where = activeConditions(study, view.where ?? []);
  const title = [
    answer.title,
    limit < Infinity && `up to ${formatted(limit)} ${study.units[unit]}${strict ? " (strict)" : ""}`,
    ...where,
    view.relative_to && `relative to ${study.variants[reference]}`,
  ];
  // Beside a speed metric, energy and power still come from the power runs, whose size and clock differ.
  const powerNote = (answers.metrics.energy ?? answer).title.split(", ").filter((part) => !answer.title.split(", ").includes(part));
  return {
    ...{ study, view, facts, answers, answer, metric, unit, limit, strict, reference, where },
    ...{ quantity, available, axes, order, ranks, isOwn, plotted, exclusion, front, leftOut },
    title: title.filter(Boolean).join(", "),
    listed: [...listed, ...order.filter((i) => caveat[i])],
    compared: (view.compare ?? []).map(designNamed),
    powerNote: powerNote.join(", "),
    hasResult,
    // About a tenth of the platform's limit, as a round number.
    more: view.more ? positive("the extra area", view.more) : roundStep(answers.area_limit ?? limit),
  };
}

function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit / 10));
  return limit < Infinity ? power * [5, 2, 1].find((digit) => digit * power <= limit / 10) : 0;
}
