// What the sections of workloads and of programs share: bars, notes and the full table.

function timingText(time) {
  return (
    `${secondsText(time.median)}, spread ${percentText(time.spread)}, ` +
    counted(time.count, "sample")
  );
}

// The bar's length is the rate, or the time if `isTime`.
function barOf(row, clock, isTime) {
  const time = row.isOk && clock.time(row);
  if (!time)
    return {side: row.side, value: 0, text: row.isOk ? "no time" : row.status, detail: row.message};
  const value = isTime ? time.median : rateOf(row, clock);
  const amount =
    (isTime ? secondsText(value) : significant(value)) + (row.labels.length ? "*" : "");
  return {
    side: row.side,
    value,
    spread: time.spread,
    text: joined([amount, ratioText(clock.ratio(row))], "  "),
    detail: joined([timingText(time), ...row.labels], "; "),
  };
}

function barGroups(rows, clock, isTime) {
  return [...groupBy(rows, (row) => row.title)].map(([title, alike]) => ({
    title,
    bars: alike.map((row) => barOf(row, clock, isTime)),
  }));
}

function referenceName(rows) {
  const compared = rows.filter((row) => row.derived.to_reference);
  return distinct(compared.map((row) => sideName(row.file.reference.id))).join(" or ");
}

function ratioNote(rows) {
  const reference = referenceName(rows);
  return (
    reference && element("p.note", `× is the speed over that of ${reference} in the same run.`)
  );
}

function firstFew(names, most = 4) {
  const rest = names.length - most;
  return rest > 1 ? `${names.slice(0, most).join("; ")} and ${rest} more` : names.join("; ");
}

// One line for each side and label.
function labelNotes(rows) {
  return [
    ...groupBy(
      rows.filter((row) => row.isOk),
      (row) => row.side,
    ),
  ].flatMap(([side, own]) =>
    distinct(own.flatMap((row) => row.labels)).map((label) => {
      const marked = own.filter((row) => row.labels.includes(label));
      const which =
        marked.length < own.length && firstFew(distinct(marked.map((row) => row.variant)));
      return element("p.note", `* ${label} (${joined([side.name, which])})`);
    }),
  );
}

// One line for each side and reason.
function statusNotes(rows) {
  const groups = groupBy(
    rows.filter((row) => !row.isOk),
    (row) => JSON.stringify([row.side.name, row.status, row.message]),
  );
  return [...groups.values()].map((alike) => {
    const {side, status, message} = alike[0];
    const cases = firstFew(
      alike.map((row) => joined([row.title, row.problemText])),
      2,
    );
    return element(
      status === "skipped" ? "span.note" : "span.alert",
      joined([`${side.name}, ${status} (${cases})`, message], ": "),
    );
  });
}

function figureColumn(title, valueOf, text = significant) {
  return {
    title,
    number: true,
    cell: (row) => {
      const value = row.isOk && valueOf(row);
      return value ? text(value) : "";
    },
  };
}

function measurementTable(rows) {
  const unit = distinct(rows.map((row) => row.work.unit).filter(Boolean)).join(" or ");
  return table(
    [
      {title: "Name", cell: (row) => row.title},
      {title: "Problem", cell: (row) => row.problemText},
      {title: "Side", cell: (row) => row.side.name},
      figureColumn("Launches", (row) => row.launches),
      figureColumn("Time", (row) => row.time.median, secondsText),
      figureColumn(
        "Spread",
        (row) => row.time,
        (time) => percentText(time.spread),
      ),
      figureColumn("Samples", (row) => row.time.count),
      figureColumn("With transfers", (row) => row.with_transfers?.median, secondsText),
      figureColumn("First run", (row) => row.first_run?.median, secondsText),
      figureColumn(unit, (row) => row.derived.rate),
      figureColumn(`To ${referenceName(rows)}`, (row) => row.derived.to_reference, ratioText),
      figureColumn("To CPU", (row) => row.derived.to_cpu, ratioText),
      figureColumn("Roofline", (row) => row.derived.roofline_share, percentText),
      figureColumn("Watts", (row) => row.watts),
      figureColumn("GFLOPS/W", (row) => row.derived.gflops_per_watt),
      figureColumn("Build", (row) => row.build_seconds, secondsText),
      {
        title: "Notes",
        cell: (row) => joined(row.isOk ? row.labels : [row.status, row.message], "; "),
      },
    ],
    rows,
    (row) => !row.isOk && row.status !== "skipped" && "alert",
  );
}
