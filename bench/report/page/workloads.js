// A section for each workload: its ladder of variants, its sweep over sizes, and its crossovers.

const problemOf = (row) => new Map(Object.entries(row.problem));

// A picker for each axis. Not all combinations were run, so a choice leads to the nearest that was.
function problemPickers(rows, chosen, choose) {
  const problems = [...groupBy(rows, (row) => row.problemText).values()]
    .map(([row]) => row)
    .sort((a, b) => sizeOf(a) - sizeOf(b));
  const present = problemOf(chosen);
  const likeness = (row) =>
    [...problemOf(row)].filter(([axis, value]) => present.get(axis) === value).length;
  return distinct(problems.flatMap((row) => Object.keys(row.problem))).map((axis) => {
    const choices = groupBy(problems, (row) => problemOf(row).get(axis) ?? "");
    const values = [...choices.keys()];
    return picker(axis, values, values.indexOf(present.get(axis) ?? ""), (index) =>
      choose(best(choices.get(values[index]), likeness)),
    );
  });
}

const withoutSize = ({problem: {size, ...rest} = {}}) => pairsText(rest);

// Each side's fastest at each size: of one variant, or of all kernels. The host shows its best.
function sweepLines(rows, variant, clock) {
  const counts = (row) =>
    row.role === "baseline" || (variant === null ? row.role === "kernel" : row.variant === variant);
  const timed = rows.filter((row) => counts(row) && sizeOf(row) > 0 && rateOf(row, clock) > 0);
  return sidesOf(timed).map((side) => {
    const sizes = groupBy(
      timed.filter((row) => row.side === side),
      sizeOf,
    );
    const points = [...sizes]
      .sort(([a], [b]) => a - b)
      .map(([x, alike]) => {
        const row = best(alike, (each) => rateOf(each, clock)),
          y = rateOf(row, clock);
        return {
          x,
          y,
          size: row.problem.size,
          title: row.problemText,
          detail: joined([`${significant(y)} ${row.work.unit}`, row.title, ...row.labels]),
        };
      });
    return {side, points};
  });
}

function sweepFigure(rows, variant, clock, unit) {
  const lines = sweepLines(rows, variant, clock);
  const ticks = new Map(lines.flatMap(({points}) => points.map(({x, size}) => [x, size])));
  if (ticks.size < 2) return null;
  const around = (values, room) => ({
    min: best(values, (x) => -x) / room,
    max: best(values, Number) * room,
  });
  const rates = lines.flatMap(({points}) => points.map(({y}) => y));
  return lineFigure(
    `By size: ${variant ?? "each side's fastest kernel"}`,
    lines,
    {title: "size", log: true, ticks, more: around([...ticks.keys()], 1.1)},
    {title: unit, log: true, more: around(rates, 1.5)},
  );
}

function crossoverNotes(name, chosen) {
  return report.files.flatMap((file) =>
    (file.results.derived.crossovers ?? [])
      .filter((each) => each.workload === name && pairsText(each.problem) === withoutSize(chosen))
      .map((each) => {
        const at = file.results.sides.findIndex(({id}) => id === each.side);
        const side = allSides[file.owners[at]]?.name;
        if (!each.size) return `${side} does not overtake the CPU's best.`;
        const late = each.size_with_transfers;
        return (
          `${side} leads the CPU's best from size ${each.size}; with transfers, ` +
          (late ? `from ${late}.` : "it does not.")
        );
      }),
  );
}

function workloadSection({name, rows}) {
  const clocks = rows.some((row) => row.with_transfers)
    ? [kernelTime, timeWithTransfers]
    : [kernelTime];
  const variants = [
    null,
    ...distinct(rows.filter((row) => row.role !== "baseline").map((row) => row.variant)),
  ];
  const state = {chosen: firstProblem(rows), clock: kernelTime, variant: null};
  const everything = folded(`All ${counted(rows.length, "measurement")}`, () =>
    measurementTable(rows),
  );
  return live(element("section.whole"), (refill) => {
    const set = (change) => {
      Object.assign(state, change);
      refill();
    };
    const {chosen, clock, variant} = state;
    const shown = rows.filter((row) => row.problemText === chosen.problemText);
    const unit = shown.find((row) => row.work.unit)?.work.unit;
    const swept = rows.filter((row) => withoutSize(row) === withoutSize(chosen));
    const hasSweep = distinct(swept.map(sizeOf).filter(Boolean)).length > 1;
    const pickers = [
      problemPickers(rows, chosen, (row) => set({chosen: row})),
      picker(
        "time",
        clocks.map((each) => each.name),
        clocks.indexOf(clock),
        (at) => set({clock: clocks[at]}),
      ),
      hasSweep &&
        picker(
          "sweep",
          variants.map((each) => each ?? "fastest kernel"),
          variants.indexOf(variant),
          (at) => set({variant: variants[at]}),
        ),
    ];
    const caption = joined([
      unit ?? "Time",
      chosen.problemText,
      clock !== kernelTime && clock.name,
    ]);
    const ladder = barFigure(
      caption,
      barGroups(shown, clock, !unit),
      unit ? significant : secondsText,
    );
    return section(
      name,
      pickers,
      element(
        "div.columns",
        element("div", ladder, ratioNote(shown)),
        hasSweep &&
          element(
            "div",
            sweepFigure(swept, variant, clock, unit),
            notes(crossoverNotes(name, chosen)),
          ),
      ),
      labelNotes(shown),
      notes(statusNotes(rows)),
      everything,
    );
  });
}

// One run of a user's program: its kernels, the longest first, and then the whole of it.
function runContent(rows) {
  const kMostBars = 15;
  const longest = (alike) =>
    best(
      alike.map((row) => (row.isOk ? row.time.median : Infinity)),
      Number,
    );
  const kernels = [
    ...groupBy(
      rows.filter((row) => row.role !== "program"),
      (row) => row.title,
    ).values(),
  ].sort((a, b) => longest(b) - longest(a) || 0);
  const clocks = groupBy(
    rows.filter((row) => row.role === "program"),
    (row) => row.variant,
  );
  const drawn = kernels.slice(0, kMostBars).flat();
  const which = kernels.length > kMostBars ? `the ${kMostBars} longest kernels` : "each kernel";
  return [
    drawn.length > 0 &&
      barFigure(
        `Time in ${which} during one run; shorter is better`,
        barGroups(drawn, kernelTime, true),
        secondsText,
      ),
    ratioNote(drawn),
    measurementTable(
      [...clocks.values(), ...kernels].flat().map((row) => ({...row, problemText: ""})),
    ),
  ];
}

// Runs of other sources are other problems.
function runsOf(rows) {
  const problems = groupBy(rows, (row) => row.problemText);
  const isMixed = (row) => problems.get(row.problemText).some((it) => it.sources !== row.sources);
  const nameOf = (row) => joined([row.problemText, isMixed(row) && `sources ${row.sources}`]);
  return [...groupBy(rows, nameOf)];
}

// One program at a time, since there may be hundreds.
function programSection() {
  const programs = workloads
    .filter((each) => each.isProgram)
    .sort((a, b) => a.name.localeCompare(b.name));
  if (programs.length === 0) return null;
  let state = {program: 0, run: 0};
  return live(element("section.details"), (refill) => {
    const set = (change) => {
      state = {...state, ...change};
      refill();
    };
    const {name, rows} = programs[state.program];
    const runs = runsOf(rows);
    const [problem, own] = runs[state.run];
    const pickers = [
      picker(
        "program",
        programs.map((each) => each.name),
        state.program,
        (program) => set({program, run: 0}),
      ),
      picker(
        "run",
        runs.map(([text]) => text),
        state.run,
        (run) => set({run}),
      ),
    ];
    return section(
      "Inside a program",
      pickers,
      element("p", element("strong", name), " ", element("span.note", problem)),
      ...runContent(own),
    );
  });
}
