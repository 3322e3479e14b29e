// Numbers as words, and elements. Strings only ever become text nodes.

const numberFormats = new Map();

function significant(value, digits = 3) {
  const options =
    value >= 10 ** digits ? {maximumFractionDigits: 0} : {maximumSignificantDigits: digits};
  // Making a format takes far longer than using one.
  const key = JSON.stringify(options);
  if (!numberFormats.has(key)) numberFormats.set(key, new Intl.NumberFormat("en-US", options));
  return numberFormats.get(key).format(value);
}

function secondsText(seconds) {
  const [scale, unit] = seconds >= 1 ? [1, "s"] : seconds >= 1e-3 ? [1e3, "ms"] : [1e6, "µs"];
  return seconds ? `${significant(seconds * scale)} ${unit}` : "0";
}

const percentText = (share) => `${significant(share * 100, share < 0.1 ? 2 : 3)}%`;

function ratioText(ratio) {
  if (!ratio?.speed) return "";
  const isPlain = ratio.speed >= 0.1 && ratio.speed < 10;
  const digits = isPlain ? ratio.speed.toFixed(2) : significant(ratio.speed);
  return `${ratio.within_noise ? "≈ " : ""}${digits}×`;
}

const pairsText = (pairs) =>
  Object.entries(pairs ?? {})
    .map((pair) => pair.join(" "))
    .join(", ");
const joined = (parts, between = ", ") => parts.filter(Boolean).join(between);
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Names differ at their ends as often as at their starts.
function shortened(text, most) {
  const letters = [...text],
    half = Math.floor(most / 2);
  if (letters.length <= most) return text;
  return `${letters.slice(0, half).join("")}…${letters.slice(1 - half).join("")}`;
}

// element("p.note", "text", child): children that are empty or false are left out.
function element(kind, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.classList.add(...classes);
  for (const child of children.flat(Infinity)) if (child) made.append(child);
  return made;
}

function facts(pairs) {
  return element(
    "dl",
    pairs
      .filter(([, value]) => value)
      .map(([name, value]) => [element("dt", name), element("dd", value)]),
  );
}

function notes(lines) {
  return (
    lines.length > 0 &&
    element(
      "ul.notes",
      lines.map((line) => element("li", line)),
    )
  );
}

// A column is {title, cell(row), number}. Columns with nothing in them are left out.
function table(columns, rows, classOf = () => "") {
  const used = columns.filter((column) => rows.some(column.cell));
  const cell = (tag, column, content) => element(column.number ? `${tag}.number` : tag, content);
  const line = (row) =>
    element(
      joined(["tr", classOf(row)], "."),
      used.map((column) => cell("td", column, column.cell(row))),
    );
  const head = element(
    "tr",
    used.map((column) => cell("th", column, column.title)),
  );
  return element(
    "div.scroll",
    element("table", element("thead", head), element("tbody", rows.map(line))),
  );
}

// The content is made when it is first opened, since it may be thousands of rows.
function folded(title, makeContent) {
  const details = element("details", element("summary", title));
  details.addEventListener("toggle", () => details.append(makeContent()), {once: true});
  return details;
}

// Nothing if there is no choice. `pick` gets the position of the choice.
function picker(title, choices, chosen, pick) {
  if (choices.length < 2) return null;
  const select = element(
    "select",
    choices.map((choice) => element("option", choice || "none")),
  );
  select.name = title;
  select.selectedIndex = chosen;
  select.addEventListener("change", () => pick(select.selectedIndex));
  return element("label", title, select);
}
