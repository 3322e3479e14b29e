// The embedded results as flat lists, and ways to pick from them.

const report = JSON.parse(document.getElementById("data").textContent);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const distinct = (items) => [...new Set(items)];
const best = (items, score) => items.reduce((a, b) => (score(b) > score(a) ? b : a), items[0]);

function sideName(id) {
  return id.replace(/^(cuda|opencl|cpu)\b/, (api) =>
    api === "opencl" ? "OpenCL" : api.toUpperCase(),
  );
}

// A side is a device under one API, from however many files. Its `look` picks its colour, hatching
// and marker, the same in every chart.
const allSides = report.entrants.map(({side, ...entrant}, look) => ({
  device: {},
  roofline: {},
  ...side,
  ...entrant,
  look,
}));

function rowsOf(file) {
  const {sides, measurements, programs = [], source_hash: fileHash} = file.results;
  const hashes = new Map(
    programs.map((each) => [joined([each.name, pairsText(each.problem)]), each.source_hash]),
  );
  file.reference = sides.find((side) => side.api !== "cpu");
  return measurements.flatMap((each) => {
    const at = sides.findIndex(({id}) => id === each.side),
      problemText = pairsText(each.problem);
    if (file.owners[at] === null) return [];
    return {
      problem: {},
      launch: {},
      work: {},
      derived: {},
      ...each,
      file,
      side: allSides[file.owners[at]],
      labels: distinct([...(sides[at].labels ?? []), ...(each.labels ?? [])]),
      isOk: each.status === "ok",
      title: joined([each.variant, pairsText(each.launch)]),
      problemText,
      sources: hashes.get(joined([each.workload, problemText])) ?? fileHash,
    };
  });
}

const allRows = report.files.flatMap(rowsOf);
const workloads = [...groupBy(allRows, (row) => row.workload)].map(([name, rows]) => ({
  name,
  rows,
  isProgram: rows.some((row) => row.role === "program"),
}));

const sidesOf = (rows) => distinct(rows.map((row) => row.side)).sort((a, b) => a.look - b.look);
const sizeOf = (row) => row.work.size ?? 0;

// A row of the largest problem among those that most sides have timed.
function firstProblem(rows) {
  const problems = [...groupBy(rows, (row) => row.problemText).values()];
  const reach = (alike) => sidesOf(alike.filter((row) => row.isOk)).length;
  const widest = reach(best(problems, reach));
  return best(
    problems.filter((alike) => reach(alike) === widest),
    ([row]) => sizeOf(row),
  )[0];
}

// The two ways to time a row. The host has no transfers, so its one time serves for both.
const kernelTime = {
  name: "kernel",
  time: (row) => row.time,
  ratio: (row) => row.derived.to_reference,
};
const timeWithTransfers = {
  name: "with transfers",
  time: (row) => (row.role === "baseline" ? row.time : row.with_transfers),
  ratio: (row) => row.derived.to_reference_with_transfers,
};

function rateOf(row, clock) {
  const time = row.isOk && clock.time(row);
  return time ? ((row.derived.rate ?? 0) * row.time.median) / time.median : 0;
}
