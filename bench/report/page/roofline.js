// Each device's roof, with the workloads under it, and loads that were held.

const peakOf = (side, arithmetic) => (side.roofline[`${arithmetic}_operations`] ?? 0) * 1e-9;
const intensityOf = (row) => row.work.operations / row.work.bytes;

// Each side's variant that comes closest to its roof, all on one problem of each workload.
function closestToRoof(counts) {
  return workloads.flatMap(({rows}) => {
    const rated = rows.filter(
      (row) => row.derived.roofline_share && row.role !== "ceiling" && counts(row),
    );
    if (rated.length === 0) return [];
    const {problemText} = firstProblem(rated);
    const alike = rated.filter((row) => row.problemText === problemText);
    return [...groupBy(alike, (row) => row.side).values()].map((own) =>
      best(own, (row) => row.derived.roofline_share),
    );
  });
}

function roofLine(side, arithmetic, left, right) {
  const peak = peakOf(side, arithmetic),
    bandwidth = side.roofline.bytes * 1e-9;
  const detail = `${significant(peak)} at the peak, ${significant(bandwidth)} GB/s`;
  const ridge = Math.min(Math.max(peak / bandwidth, left), right);
  const points = [left, ridge, right].map((x) => ({
    x,
    y: Math.min(peak, x * bandwidth),
    title: "Roof",
    detail,
  }));
  return {side, points, label: "", style: {pointRadius: 0, borderWidth: 1.5}};
}

// Under a workload's lowest point, or beside it at the chart's edge.
function drawWorkloadName(pen, point, {name}, {chartArea}) {
  if (!name) return;
  const half = pen.measureText(name).width / 2;
  const x = Math.min(Math.max(point.x, chartArea.left + half + 2), chartArea.right - half);
  pen.fillText(name, x - half, point.y + 14);
}

function rooflineFigure(rows, arithmetic) {
  const unit = arithmetic.includes("int") ? "GOPS" : "GFLOPS";
  const speed = (row) => (row.work.operations * 1e-9) / row.time.median;
  const sides = sidesOf(rows);
  const spots = [
    ...rows.map(intensityOf),
    ...sides.map((side) => (peakOf(side, arithmetic) * 1e9) / side.roofline.bytes),
  ];
  const left = best(spots, (x) => -x) / 2,
    right = best(spots, Number) * 2;
  const lowest = [...groupBy(rows, (row) => row.workload).values()].map((own) =>
    best(own, (row) => -speed(row)),
  );
  const markers = sides.map((side) => ({
    side,
    style: {showLine: false, pointRadius: 5, borderWidth: 1},
    points: rows
      .filter((row) => row.side === side)
      .map((row) => ({
        x: intensityOf(row),
        y: speed(row),
        name: lowest.includes(row) && shortened(row.workload, 20),
        title: joined([row.workload, row.problemText]),
        detail: joined([`${significant(speed(row))} ${unit}`, row.title, ...row.labels]),
      })),
  }));
  return lineFigure(
    "Each workload's best variant, under each side's roof",
    [...markers, ...sides.map((side) => roofLine(side, arithmetic, left, right))],
    {title: "operations for each byte", log: true, more: {min: left, max: right}},
    {
      title: unit,
      log: true,
      more: {
        min: speed(best(rows, (row) => -speed(row))) / 3,
        suggestedMax:
          best(
            sides.map((side) => peakOf(side, arithmetic)),
            Number,
          ) * 1.5,
      },
    },
    {height: 380, draw: drawWorkloadName},
  );
}

function rooflineSection() {
  const closest = closestToRoof(() => true);
  if (closest.length === 0) return null;
  const isDrawn = (row) =>
    row.work.operations > 0 && row.work.bytes > 0 && row.derived.roofline_share;
  const kinds = distinct([
    "float",
    "double",
    "int",
    ...allRows.map((row) => row.work?.arithmetic).filter(Boolean),
  ]).filter((kind) =>
    allRows.some((row) => isDrawn(row) && row.work.arithmetic === kind && row.role !== "ceiling"),
  );
  const shares = [...groupBy(closest, (row) => row.workload)].map(([title, rows]) => ({
    title,
    bars: rows.map((row) => ({
      side: row.side,
      value: row.derived.roofline_share,
      text: percentText(row.derived.roofline_share) + (row.labels.length ? "*" : ""),
      detail: joined([row.title, row.problemText, ...row.labels]),
    })),
  }));
  let kind = 0;
  return live(element("section.whole"), (refill) => {
    const rows = closestToRoof((row) => isDrawn(row) && row.work.arithmetic === kinds[kind]);
    return section(
      "Roofline",
      picker("arithmetic", kinds, kind, (at) => {
        kind = at;
        refill();
      }),
      element(
        "div.columns",
        rows.length > 0 && rooflineFigure(rows, kinds[kind]),
        barFigure("The best variant's share of its own device's roofline", shares, percentText),
      ),
      element(
        "p.note",
        distinct(closest.map((row) => joined([row.workload, row.problemText], ": "))).join(" · "),
      ),
      labelNotes(closest),
    );
  });
}

function heldFigure(caption, rows, valueOf, text) {
  const lines = rows
    .map((row) => ({
      side: row.side,
      style: {
        pointRadius: ({dataIndex}) => (dataIndex % Math.ceil(row.sustained.length / 12) ? 0 : 3),
      },
      points: row.sustained
        .filter((each) => valueOf(each, row))
        .map((each) => ({
          x: each.at,
          y: valueOf(each, row),
          title: `After ${secondsText(each.at)}`,
          detail: joined([text(valueOf(each, row)), each.throttle]),
        })),
    }))
    .filter(({points}) => points.length > 0);
  return (
    lines.length > 0 &&
    lineFigure(
      caption,
      lines,
      {title: "seconds", more: {min: 0}},
      {text, more: {min: 0, grace: "5%"}},
      {height: 240},
    )
  );
}

function heldNote(row) {
  const reasons = distinct(row.sustained.map((each) => each.throttle).filter(Boolean));
  const slowdown = row.derived.slowdown ?? 0;
  const loss = slowdown >= 0.005 ? percentText(slowdown) : "no";
  return joined(
    [
      `${row.side.name} ended ${loss} slower than it began.`,
      reasons.length > 0 && `Its driver reports: ${reasons.join("; ")}.`,
      row.side.power_missing && `No power figures: ${row.side.power_missing}.`,
    ],
    " ",
  );
}

function heldSection() {
  const held = allRows.filter((row) => row.isOk && row.sustained?.length);
  const loads = [...groupBy(held, (row) => joined([row.workload, row.title, row.problemText]))];
  if (loads.length === 0) return null;
  let chosen = 0;
  return live(element("section.whole"), (refill) => {
    const [name, rows] = loads[chosen];
    const rate = (each, row) =>
      each.seconds && ((row.derived.rate ?? 0) * row.time.median) / each.seconds;
    return section(
      "Held loads",
      picker(
        "load",
        loads.map(([each]) => each),
        chosen,
        (at) => {
          chosen = at;
          refill();
        },
      ),
      element("p.note", name),
      element(
        "div.columns",
        heldFigure(rows[0].work.unit ?? "Speed", rows, rate, significant),
        heldFigure("Power, W", rows, (each) => each.watts, significant),
        heldFigure("Clock, MHz", rows, (each) => each.megahertz, significant),
        heldFigure("Temperature, °C", rows, (each) => each.celsius, significant),
      ),
      notes(rows.map(heldNote)),
    );
  });
}
