// What ran where, machines against each other, and fleets.

function sideFacts(side) {
  const title = element("h3", !side.skipped && swatch(side), sideName(side.id));
  if (side.skipped) return element("div", title, element("p.note", `Skipped: ${side.skipped}`));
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
      ["Driver", joined([device.platform, device.driver])],
      ["Compiler", joined([side.compiler, side.flags], " ")],
      [
        "Variables",
        Object.entries(side.environment ?? {})
          .map((pair) => pair.join("="))
          .join(" "),
      ],
      ["Labels", joined(side.labels)],
      [
        "Peaks",
        joined([
          peak(roofline.float_operations, "GFLOPS"),
          peak(roofline.double_operations, "in double"),
          peak(roofline.bytes, "GB/s"),
        ]),
      ],
      ["Power", side.power_missing ? `Not read: ${side.power_missing}` : side.power_source],
    ]),
  );
}

function fileFacts({name, results, sides}) {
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
    element("div.columns.narrow", sides.map(sideFacts)),
  );
}

const machinesSection = () =>
  element("section", section("Machines", null, report.files.map(fileFacts)));

// The headline of each side that ran on a device.
function tiles() {
  const tile = (figure, ...lines) =>
    element(
      "div.tile",
      element("strong", figure),
      lines.map((line) => element("div.note", line)),
    );
  return report.files
    .flatMap((file) => {
      const [reference, compared] = file.sides.filter((side) => side.api !== "cpu");
      const mean = file.results.derived.geometric_mean;
      const fastest = file.sides
        .map((side) =>
          best(
            allRows.filter(
              (row) => row.side === side && row.derived.gflops && row.work.arithmetic === "float",
            ),
            (row) => row.derived.gflops,
          ),
        )
        .filter(Boolean);
      return [
        mean &&
          tile(
            ratioText({speed: mean}),
            `${compared.name} to ${sideName(reference.id)}`,
            "geometric mean of speeds",
          ),
        fastest
          .filter((row) => report.files.length === 1 || row.side.api !== "cpu")
          .map((row) =>
            tile(
              [significant(row.derived.gflops), element("small", " GFLOPS")],
              [swatch(row.side), `${row.side.name} at its best`],
              joined([row.workload, row.variant, row.problemText, ...row.labels]),
            ),
          ),
      ];
    })
    .flat()
    .filter(Boolean);
}

function sideBySideSection() {
  const columns = report.side_by_side.map((column) => ({
    ...column,
    side: report.files[column.file].sides.find(({id}) => id === column.side),
  }));
  const compared = columns.slice(1).filter((column) => column.workloads.length > 0);
  if (compared.length === 0) return null;
  const lines = workloads
    .map(({name}) => ({
      title: name,
      of: (column) => column.workloads.find((each) => each.name === name),
    }))
    .filter((line) => compared.some(line.of));
  if (lines.length > 1)
    lines.push({title: "Geometric mean", isTotal: true, of: (column) => ({ratio: column.overall})});
  const groups = lines.map(({title, of}) => ({
    title,
    bars: compared
      .filter(of)
      .map((column) => ({
        side: column.side,
        value: of(column).ratio.speed,
        spread: of(column).ratio.noise,
        text: ratioText(of(column).ratio),
      })),
  }));
  const cell = (found) =>
    found && [found.count && element("span.note", `(${found.count}) `), ratioText(found.ratio)];
  return element(
    "section.whole",
    section(
      "Side by side",
      null,
      element(
        "div.columns",
        barFigure(`Speed as a multiple of that of ${columns[0].side.name}`, groups),
        element(
          "div",
          table(
            [
              {title: "Workload", cell: (line) => line.title},
              ...compared.map((column) => ({
                title: column.side.name,
                number: true,
                cell: (line) => cell(line.of(column)),
              })),
            ],
            lines,
            (line) => line.isTotal && "total",
          ),
          element(
            "p.note",
            "Geometric means over the kernels that both sides timed, with the same source, " +
              "problem and launch shape. Their number is in brackets. Libraries are left out.",
          ),
        ),
      ),
    ),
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
