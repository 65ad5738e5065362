// The offline page: results are looked up in the file, and the view is kept in the URL.

const LISTS = ["where", "compare"];
const PAGE_OPTIONS = ["platform", "workload", "size", "metric", "area_unit", "area_limit", "strict", "protection",
  "relative_to", "more", "x", "y", "x_scale", "y_scale", "all", "excluded", ...LISTS];

async function shipped() {
  const text = atob(document.getElementById("results").textContent);
  const bytes = new Uint8Array(text.length).map((_, k) => text.charCodeAt(k));
  return unpack(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text());
}

function viewInUrl() {
  const query = new URLSearchParams([...new URLSearchParams(location.hash.slice(1))].filter(([, value]) => value));
  return Object.fromEntries([...query].map(([name, value]) => [name, LISTS.includes(name) ? query.getAll(name) : value]));
}

function lookUp({ study, platforms }, view) {
  const among = (what, word, choices) => {
    if (word === undefined || choices.includes(word)) return word ?? choices[0];
    throw new Refusal(`this page has no ${what} '${word}' here; choose from ${choices.join(", ")}`);
  };
  for (const name of Object.keys(view)) among("option", name, PAGE_OPTIONS);
  const facts = platforms[`_${among("platform", view.platform, study.platforms.map(([name]) => name))}`];
  const all = facts.cases[[
    among("workload", view.workload, facts.workloads),
    among("size", view.size, facts.sizes),
    among("area unit", view.area_unit, facts.units),
    among("protection", view.protection, facts.protections),
  ].join(" ")];
  const metric = among("metric", view.metric ?? all.metric, Object.keys(all.metrics));
  const needed = new Set([metric, "throughput", "energy"]);
  const metrics = Object.entries(all.metrics).map(([name, answer]) =>
    [name, needed.has(name) ? filtered(study, facts.attributes, answer, view.where ?? []) : answer]);
  return { facts, answers: { ...all, metric, metrics: Object.fromEntries(metrics) } };
}

// On moving to another platform, the choices that it lacks go back to their defaults.
function carriedOver({ platforms }, view) {
  const facts = platforms[`_${view.platform}`];
  const offered = { workload: facts.workloads, size: facts.sizes, metric: Object.keys(Object.values(facts.cases)[0].metrics) };
  return Object.fromEntries(Object.entries(view).filter(([name, value]) => offered[name]?.includes(value) ?? true));
}

const data = await shipped();
let latest, urlTimer;
const show = (view) => explorer.show((latest = view), () => lookUp(data, view));
const explorer = mount(document.getElementById("explorer"), data.study, {
  view: () => latest,
  change(view) {
    if (view.platform && view.platform !== latest.platform) view = carriedOver(data, view);
    const query = new URLSearchParams(Object.entries(view).flatMap(([name, value]) => [value].flat().map((one) => [name, one])));
    // Browsers refuse a burst of history changes, such as dragging the slider makes.
    clearTimeout(urlTimer);
    urlTimer = setTimeout(() => history.replaceState(null, "", `#${query}`), 100);
    show(view);
  },
});
addEventListener("hashchange", () => show(viewInUrl()));
await show(viewInUrl());
// If that view was refused, the default one fills the controls, with which it can be put right.
if (!document.querySelector(".lwc-plot svg")) await show({}).then(() => show(viewInUrl()));
