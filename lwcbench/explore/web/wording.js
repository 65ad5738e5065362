// Numbers, marks and commands as text, and elements made without parsing any of it as HTML.

const CAVEAT = "§";

function h(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// The inverse of packing.pack.
function unpack(text) {
  const entries = JSON.parse(text);
  for (const entry of entries.filter((entry) => !Array.isArray(entry))) {
    for (const [name, value] of Object.entries(entry)) entry[name] = entries[value?.["@"]] ?? value;
  }
  return entries.at(-1);
}

// Prints what wording.number prints, which takes an exact half to the even digit.
function formatted(value, decimals) {
  if (value == null) return "";
  if (!Number.isFinite(value)) return "any";
  decimals ??= [0, 1].find((d) => Math.abs(value.toFixed(d) - value) < 1e-9) ?? 2;
  if (decimals && value && value < 10 ** (1 - decimals)) {
    decimals = Math.min(1 - Math.floor(Math.log10(value)), 12);
  }
  const half = (value * 2 ** (decimals + 1)) % 2 === 1;
  const rounded = half ? (2 * Math.round((value * 10 ** decimals) / 2)) / 10 ** decimals : value;
  return rounded.toFixed(decimals).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const counted = (count, noun) => `${formatted(count)} ${noun}${count === 1 ? "" : "s"}`;
const nameOf = (label) => label.split(" [")[0];
const unitOf = (label) => label.match(/\[(.*)\]/)?.[1] ?? "";

function legendOf(study, text) {
  const { over, derived, estimated } = study.signs;
  const meanings = [
    [over, "over the area limit"],
    [derived, "rests on a derived value"],
    [estimated, "estimate"],
    [CAVEAT, "has a caveat: not comparable"],
  ];
  return meanings.flatMap(([sign, meaning]) => (text.includes(sign) ? `${sign} ${meaning}.` : [])).join(" ");
}

// `options` is a list of [name, value] in the API's words; true stands for a flag.
function shellCommand(study, options) {
  const quoted = (word) => (/^[\w+,./:@=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`);
  const settings = Object.entries(study.settings).map(([key, value]) => ["set", `${key}=${value}`]);
  const words = [...options, ...settings].flatMap(([name, values]) =>
    [values].flat().flatMap((value) => {
      const flag = `--${name.replaceAll("_", "-")}`;
      return value === true ? flag : String(value).startsWith("-") ? `${flag}=${value}` : [flag, String(value)];
    }),
  );
  return ["lwcbench", "rank", study.argument.replace(/^-/, "./-"), ...words].map(quoted).join(" ");
}

function pythonCall(study, method, options) {
  const literal = (value) => (value === true ? "True" : JSON.stringify(value).replace(/^"([1-9]\d*)"$/, "$1"));
  const settings = Object.keys(study.settings).length ? `, set=${JSON.stringify(study.settings)}` : "";
  const named = options.map(([name, value]) => `${name}=${literal(value)}`);
  return `lwcbench.load(${JSON.stringify(study.argument)}${settings}).${method}(${named.join(", ")})`;
}

function download(name, content) {
  const link = h("a", { download: name, href: URL.createObjectURL(new Blob([content])) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
