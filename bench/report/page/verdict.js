// The top of the page: the verdict, the chart of all programs, other measures, what is left out.

const standing = report.standing;
const leader = allSides[standing.leader];
const rivals = standing.rivals.map((index) => allSides[index]);

function outcomeCell(outcome) {
  if (!outcome) return element("span.note", "none");
  return [
    element("strong", `${outcome.is_clear ? "" : "≈ "}${outcome.speed}×`),
    element("span.note", outcome.interval),
    element("span.note", counted(outcome.programs, standing.noun)),
  ];
}

function measuresSection() {
  if (standing.lines.length === 0) return null;
  return element(
    "section.outcomes",
    section(
      "By each measure",
      null,
      element("p", `How many times as fast ${leader.name} is, with the 95% confidence interval.`),
      table(
        [
          {title: "", cell: (line) => line.title},
          ...rivals.map((rival, index) => ({
            title: [marker(rival), `as ${rival.name}`],
            cell: (line) => outcomeCell(line.cells[index]),
          })),
        ],
        standing.lines,
        (line) => line.is_part && "part",
      ),
    ),
  );
}

const verdictSection = () =>
  element(
    "section.verdict",
    element(
      "p.sentence",
      report.verdict.map(({text, kind}) => element(`span.${kind}`, text)),
    ),
    element("p.note", report.caveats.join(" ")),
  );

// Its shape tells the side too, for paper.
function marker(side) {
  const made = element(`span.marker.shape${side.look % 4}`);
  made.style.background = `var(--side${side.look % 8})`;
  return made;
}

// A logarithmic axis that holds `values`, with a few round ticks. place() gives a percentage.
function logAxis(values) {
  const logs = values.map(Math.log10);
  const least = best(logs, (x) => -x),
    most = best(logs, Number);
  const room = Math.max((most - least) * 0.06, 0.02);
  const from = least - room,
    span = most - least + 2 * room;
  const steps = [
    [0.15, [1, 1.05, 1.1, 1.2, 1.3, 8, 8.5, 9, 9.5]],
    [0.5, [1, 1.2, 1.5, 2, 3, 4, 5, 6.5, 8]],
    [1, [1, 1.5, 2, 3, 5, 7]],
    [2.2, [1, 2, 5]],
    [3.5, [1, 3]],
    [Infinity, [1]],
  ].find(([widest]) => span <= widest)[1];
  const stride = Math.ceil(span / 7);
  const ticks = [];
  for (let power = Math.floor(from / stride) * stride; power <= from + span; power += stride)
    ticks.push(...steps.map((step) => step * 10 ** power));
  const place = (value) => ((Math.log10(value) - from) / span) * 100;
  return {place, ticks: ticks.filter((tick) => place(tick) >= 0 && place(tick) <= 100)};
}

function placed(made, left, width) {
  made.style.left = `${left}%`;
  if (width !== undefined) made.style.width = `${width}%`;
  return made;
}

// A row's figures, each as {side, value, text}. A figure that is missing has no value.
function figuresOf({leads, seconds}) {
  if (rivals.length === 0) return [{side: leader, value: seconds, text: secondsText(seconds)}];
  return leads.map((lead, at) => ({side: rivals[at], value: lead.speed, text: ratioText(lead)}));
}

function chartRow(row, axis) {
  const figures = figuresOf(row),
    known = figures.filter(({value}) => value);
  const ends = known.map(({value}) => axis.place(value)).concat(rivals.length ? axis.place(1) : 0);
  const left = Math.min(...ends);
  const made = element(
    known.length ? "div.row" : "div.row.empty",
    element("span.name", row.title, row.labels.length > 0 && "*"),
    element(
      "span.track",
      placed(element("span.stem"), left, Math.max(...ends) - left),
      known.map(({side, value}) => placed(marker(side), axis.place(value))),
    ),
    figures.map(({value, text}) => element("span.value", value ? text : "–")),
  );
  const texts = known.map(({side, text}) => `${side.name}: ${text}`);
  made.title = [row.title, ...texts, ...row.labels].join("\n");
  return made;
}

function programChart(rows, isDense) {
  const values = rows.flatMap(figuresOf).map(({value}) => value);
  const axis = logAxis([...values.filter(Boolean), ...(rivals.length ? [1] : [])]);
  const tickText = rivals.length ? (tick) => `${significant(tick)}×` : secondsText;
  const tick = (value) =>
    placed(
      element(rivals.length && value === 1 ? "span.tick.even" : "span.tick", tickText(value)),
      axis.place(value),
    );
  const sides = rivals.length ? rivals : [leader];
  const chart = element(
    isDense ? "div.chart.dense" : "div.chart",
    element(
      "div.row.axis",
      element("span.name"),
      element("span.track", axis.ticks.map(tick)),
      sides.map((side) => element("span.value", marker(side))),
    ),
    rows.map((row) => chartRow(row, axis)),
  );
  chart.style.setProperty("--values", sides.length);
  chart.style.setProperty("--rows", rows.length);
  return chart;
}

// Where the rows are too many to name, the ends of the chart are.
function extremesNote(rows) {
  const drawn = rows.filter((row) => figuresOf(row)[0].value);
  const names = (some) => joined(some.map((row) => `${row.title} (${figuresOf(row)[0].text})`));
  return element(
    "p.note",
    `At the top: ${names(drawn.slice(0, 3))}. At the bottom: ${names(drawn.slice(-3))}.`,
  );
}

function chartLabels(rows) {
  const marks = rows.flatMap(({title, labels}) => labels.map((label) => ({title, label})));
  const lines = [...groupBy(marks, ({label}) => label)].map(
    ([label, alike]) => `${label} (${firstFew(alike.map(({title}) => title))})`,
  );
  return lines.length > 0 && folded("* What is not like for like", () => notes(lines));
}

function chartSection() {
  const kMostNamed = 60;
  const {charts} = standing;
  if (charts.length === 0) return null;
  const state = {chart: 0, names: 0};
  return live(element("section.programs"), (refill) => {
    const choose = (name) => (at) => {
      state[name] = at;
      refill();
    };
    const {title, rows} = charts[state.chart];
    const isLong = rows.length > kMostNamed,
      isDense = isLong && state.names === 0;
    const caption = rivals.length
      ? `${title}: right of 1×, ${leader.name} is the faster; left of it, the other is.`
      : `${title} on ${leader.name}, the longest first.`;
    return section(
      `All ${standing.noun}s`,
      [
        picker(
          "measure",
          charts.map((each) => each.title),
          state.chart,
          choose("chart"),
        ),
        isLong && picker("names", ["hidden", "shown"], state.names, choose("names")),
      ],
      element("p", caption),
      element(
        "p.legend",
        rivals.map((rival) => element("span", marker(rival), `against ${rival.name}`)),
      ),
      programChart(rows, isDense),
      isDense && extremesNote(rows),
      chartLabels(rows),
    );
  });
}

function leftOutSection() {
  if (report.left_out.length === 0) return null;
  const particulars = (items) =>
    table(
      [
        {title: "What", cell: (item) => item.what},
        {title: "Particulars", cell: (item) => item.detail},
      ],
      items,
    );
  const subjects = ({subjects, items}) =>
    items.length === 1
      ? [items[0].what, element("div.note", items[0].detail)]
      : subjects.length > 5 || items.some((item) => item.detail)
        ? folded(firstFew(subjects), () => particulars(items))
        : firstFew(subjects);
  return element(
    "section.left-out",
    section(
      "Left out",
      null,
      table(
        [
          {title: "Why", cell: (group) => group.reason},
          {title: "Where", cell: (group) => group.device},
          {title: "What", cell: subjects},
        ],
        report.left_out,
      ),
    ),
  );
}

function verificationSection() {
  if (report.checked.length === 0) return null;
  const columns = ["program", "device", "verification", "reason", "file"].map((key) => ({
    title: key[0].toUpperCase() + key.slice(1),
    cell: (each) => each[key],
  }));
  const classOf = (each) => each.verification === "differs" && "alert";
  return element("section", section("Verification", null, table(columns, report.checked, classOf)));
}
