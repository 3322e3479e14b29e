// What ran where, the best rates, and fleets.

function sideFacts(side) {
  const title = element("h3", swatch(side), side.name);
  const {device, roofline} = side;
  const peak = (value, unit) => value && `${significant(value * 1e-9)} ${unit}`;
  return element(
    "div",
    title,
    facts([
      [
        "Device",
        joined([
          device.name,
          device.pci,
          device.processors && counted(device.processors, "processor"),
          device.memory_bytes && `${significant(device.memory_bytes / 2 ** 30)} GiB`,
        ]),
      ],
      ["Machine", firstFew(side.hosts)],
      ["Price", side.price && significant(side.price)],
      ["Driver", joined([device.platform, device.driver])],
      ["Compiler", joined([side.compiler, side.flags], " ")],
      [
        "Variables",
        Object.entries(side.environment ?? {})
          .map((pair) => pair.join("="))
          .join(" "),
      ],
      [
        "Peaks",
        joined([
          peak(roofline.float_operations, "GFLOPS"),
          peak(roofline.double_operations, "in double"),
          peak(roofline.matrix_half_operations, "in products of halves"),
          peak(roofline.bytes, "GB/s"),
        ]),
      ],
      ["Power", side.power_missing ? `Not read: ${side.power_missing}` : side.power_source],
    ]),
  );
}

function fileFacts({name, results}) {
  const about = joined(
    [
      results.host,
      results.ranks && `rank ${results.rank ?? 0} of ${results.ranks}`,
      results.system,
      results.started,
      results.cuport && `cuport ${results.cuport}`,
      results.source_hash && `sources ${results.source_hash}`,
      pairsText(results.method),
    ],
    " · ",
  );
  return element(
    "div.file",
    element("p", element("strong", name), " ", element("span.note", about)),
    element("p.note", element("code", (results.command ?? []).join(" "))),
  );
}

const machinesSection = () =>
  allSides.length > 0 &&
  element(
    "section",
    section(
      "Machines",
      null,
      element("div.columns.narrow", allSides.map(sideFacts)),
      folded(counted(report.files.length, "file"), () =>
        element("div", report.files.map(fileFacts)),
      ),
    ),
  );

// Each side's best rate, all on one problem: the fastest of those that most sides ran.
function bestRatesSection() {
  const rated = allRows.filter(
    (row) =>
      row.derived.gflops &&
      row.work.arithmetic === "float" &&
      !["program", "ceiling"].includes(row.role),
  );
  if (rated.length === 0) return null;
  const fastest = (rows) => best(rows, (row) => row.derived.gflops);
  const problems = [...groupBy(rated, (row) => joined([row.workload, row.problemText]))];
  const reach = ([, rows]) => sidesOf(rows).length;
  const widest = reach(best(problems, reach));
  const [problem, rows] = best(
    problems.filter((each) => reach(each) === widest),
    ([, alike]) => fastest(alike).derived.gflops,
  );
  const tile = (row) =>
    element(
      "div.tile",
      element("strong", significant(row.derived.gflops), element("small", " GFLOPS")),
      element("div.note", swatch(row.side), row.side.name),
      element("div.note", joined([row.title, ...row.labels])),
    );
  const tiles = sidesOf(rows).map((side) => tile(fastest(rows.filter((row) => row.side === side))));
  return element(
    "section.rates",
    element("h3", `Each side's best on ${problem}`),
    element("div.columns.tiles", tiles),
  );
}

function cardTable(cards) {
  return table(
    [
      {title: "Card", cell: (card) => card.place},
      {title: "File", cell: (card) => card.file},
      {title: "Overall", number: true, cell: (card) => ratioText(card.overall)},
      {title: "At worst", number: true, cell: (card) => ratioText(card.at_worst)},
      {title: "On", cell: (card) => card.worst_workload},
      {title: "Verdict", cell: (card) => joined([card.verdict, card.throttle], "; ")},
    ],
    cards,
    (card) => card.verdict !== "fine" && "alert",
  );
}

function fleetSection({device, cards}) {
  const kMostBars = 16;
  const worst = cards.slice(0, kMostBars);
  const fine = {name: "fine", look: 7},
    other = {name: "needs a look", look: 5};
  const groups = worst.map((card) => ({
    title: card.place,
    bars: [
      {
        side: card.verdict === "fine" ? fine : other,
        value: card.overall.speed,
        spread: card.overall.noise,
        text: joined([ratioText(card.overall), card.verdict !== "fine" && card.verdict], "  "),
      },
    ],
  }));
  const drawn = report.files
    .map(({name}) => name)
    .filter((name) => cards.some(({file}) => file === name));
  const which = cards.length > kMostBars ? `The ${kMostBars} worst cards'` : "Each card's";
  return element(
    "section",
    section(
      `Fleet: ${cards.length} × ${device}`,
      null,
      barFigure(`${which} speed, as a multiple of the fleet's median`, groups),
      cardTable(worst),
      element(
        "p.note",
        `The other sections show a typical card and the worst: ${drawn.join(", ")}.`,
      ),
      cards.length > kMostBars && folded(`All ${cards.length} cards`, () => cardTable(cards)),
    ),
  );
}
