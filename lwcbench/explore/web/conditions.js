// The conditions of --where. The page applies them here, as model/filters.py does in the notebook.

// A mistake in the view, which is shown to the user.
class Refusal extends Error {}

const ORDERINGS = { "<": (a, b) => a < b, "<=": (a, b) => a <= b, ">": (a, b) => a > b, ">=": (a, b) => a >= b };
const folded = (text) => text.toUpperCase().toLowerCase();
// 1.500 is not among these: some write a thousand and a half that way.
const CLEAR_NUMBER = /^(|Infinity|-?0\.\d+|-?\d+(\.\d{1,2}|\.\d{4,})?)$/;
const DECIMAL = /^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

function positive(option, text, zero = false) {
  if (DECIMAL.test(text) && (zero || +text > 0)) return +text;
  throw new Refusal(`${option} must be a number ${zero ? "of zero or more" : "above zero"}, not '${text}'`);
}

function parsed(study, text) {
  const match = text.match(/^([^<>=!]+)(<=|>=|!=|==|=|<|>)(.*)$/);
  if (!match) throw new Refusal(`'${text}': write COLUMN, one of = != < <= > >=, and a value`);
  const name = match[1].trim().toLowerCase().replace(/[\s-]+/g, "_");
  const metric = name.replaceAll("_", "-");
  const column = Object.hasOwn(study.metrics, metric) ? study.quantities[metric].column : name;
  return { column, relation: match[2], value: match[3].trim() };
}

// The view's conditions, and those of the study on columns that the view does not mention.
function activeConditions(study, where) {
  const mentioned = new Set(where.map((text) => parsed(study, text).column));
  return [...study.where.filter((text) => !mentioned.has(parsed(study, text).column)), ...where];
}

function holds({ column, relation, value }, columns) {
  if (!Object.hasOwn(columns, column)) {
    throw new Refusal(`this page has no column '${column}'; it has ${Object.keys(columns).sort().join(", ")}`);
  }
  const cells = columns[column];
  if (ORDERINGS[relation]) {
    const bound = positive(column, value, true);
    const unclear = cells.find((cell) => typeof cell === "string" && !CLEAR_NUMBER.test(cell));
    if (unclear) throw new Refusal(`${column} holds '${unclear}', which is not a clear number`);
    return cells.map((cell) => cell !== null && cell !== "" && ORDERINGS[relation](+cell, bound));
  }
  const wanted = value.split("|").map((part) => part.trim());
  let equal;
  if (cells.some((cell) => typeof cell !== "string")) {
    const numbers = wanted.map((part) => (part ? positive(column, part, true) : null));
    equal = cells.map((cell) => numbers.includes(cell));
  } else {
    const [words, texts] = [new Set([...wanted, value].map(folded)), cells.map(folded)];
    const unknown = wanted.find((part) => !texts.includes(folded(part)));
    if (["variant", "candidate"].includes(column) && !texts.includes(folded(value)) && unknown !== undefined) {
      throw new Refusal(`unknown ${column} '${unknown}'`);
    }
    equal = texts.map((text) => words.has(text));
  }
  return relation === "!=" ? equal.map((is) => !is) : equal;
}

// One metric's answer, less the designs that a condition rejects.
function filtered(study, attributes, answer, where) {
  const columns = { ...attributes, ...answer.columns, variant: study.variants, candidate: study.candidates };
  const reason = [...answer.reason];
  for (const text of activeConditions(study, where)) {
    holds(parsed(study, text), columns).forEach((kept, i) => (reason[i] ||= kept ? "" : `filtered out by ${text}`));
  }
  return { ...answer, reason, order: answer.order.filter((i) => !reason[i]) };
}
