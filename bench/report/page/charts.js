// Bar and line charts in the page's style. Each can be drawn again, for another theme or for paper.

const kMarkers = ["circle", "rect", "triangle", "rectRot", "star", "crossRot", "rectRounded"];
const kDashes = [[], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4]];
// Strokes across a tile of 8 by 8, each as x0, y0, x1, y1.
const kHatchings = [
  [],
  [[-1, 9, 9, -1]],
  [[3, 4, 5, 4]],
  [[-1, -1, 9, 9]],
  [[4, 0, 4, 8]],
  [
    [-1, 9, 9, -1],
    [-1, -1, 9, 9],
  ],
  [[0, 4, 8, 4]],
];

const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
const nth = (choices, look) => choices[look % choices.length];
const colourOf = (look) => themed(`--side${look % 8}`);

function hatchingOf(look) {
  const tile = Object.assign(element("canvas"), {width: 8, height: 8});
  const pen = tile.getContext("2d");
  pen.fillStyle = colourOf(look);
  pen.fillRect(0, 0, 8, 8);
  Object.assign(pen, {strokeStyle: themed("--panel"), globalAlpha: 0.6, lineWidth: 1.5});
  for (const [x0, y0, x1, y1] of nth(kHatchings, look)) {
    pen.moveTo(x0, y0);
    pen.lineTo(x1, y1);
  }
  pen.stroke();
  return pen.createPattern(tile, "repeat");
}

// Canvases, each with the function that paints it.
const painters = new Map();

// Paints the canvases that are new to the page, or all of them.
function paint(again = false) {
  Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: themed("--quiet"),
    borderColor: themed("--rule"),
    devicePixelRatio: Math.max(devicePixelRatio, 2),
  });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  Chart.defaults.scale.grid.color = themed("--rule");
  for (const [canvas, painter] of painters) {
    if (again || !canvas.isConnected) Chart.getChart(canvas)?.destroy();
    if (!canvas.isConnected) painters.delete(canvas);
    else if (!Chart.getChart(canvas)) painter();
  }
}

// Fills a box, and gives `make` the means to have it filled anew. The focus stays on its picker.
function live(box, make) {
  const fill = () => box.replaceChildren(...make(refill).flat().filter(Boolean));
  function refill() {
    const name = document.activeElement?.name;
    fill();
    paint();
    [...box.querySelectorAll("select")].find((select) => select.name === name)?.focus();
  }
  fill();
  return box;
}

function swatch(side) {
  const canvas = Object.assign(element("canvas.swatch"), {width: 22, height: 12});
  painters.set(canvas, () => {
    const pen = canvas.getContext("2d");
    pen.fillStyle = hatchingOf(side.look);
    pen.fillRect(0, 0, 22, 12);
  });
  return canvas;
}

function figure(caption, height, makeConfig) {
  const canvas = element("canvas"),
    box = element("div.canvas", canvas);
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", caption);
  box.style.height = `${height}px`;
  painters.set(canvas, () => new Chart(canvas, makeConfig()));
  return element("figure", element("figcaption", caption), box);
}

// Calls draw(pen, shape, datum) for each bar or point that is shown.
function overlay(draw) {
  return {
    id: "overlay",
    afterDatasetsDraw(chart) {
      const pen = chart.ctx,
        color = themed("--text");
      pen.save();
      Object.assign(pen, {
        fillStyle: color,
        strokeStyle: color,
        lineWidth: 1,
        textBaseline: "middle",
        font: `11px ${Chart.defaults.font.family}`,
      });
      chart.data.datasets.forEach((set, index) => {
        if (!chart.isDatasetVisible(index)) return;
        chart
          .getDatasetMeta(index)
          .data.forEach((shape, at) => draw(pen, shape, set.data[at], chart));
      });
      pen.restore();
    },
  };
}

function drawBarEnd(pen, bar, {spread = 0, text}) {
  const reach = ((bar.x - bar.base) * Math.min(spread, 2)) / 2;
  if (reach >= 1) {
    pen.beginPath();
    pen.moveTo(bar.x - reach, bar.y);
    pen.lineTo(bar.x + reach, bar.y);
    for (const x of [bar.x - reach, bar.x + reach]) {
      pen.moveTo(x, bar.y - 3);
      pen.lineTo(x, bar.y + 3);
    }
    pen.stroke();
  }
  pen.fillText(text, bar.x + reach + 5, bar.y + 0.5);
}

const kTooltip = {
  callbacks: {
    title: ([item]) => shortened(item.raw.title ?? "", 90),
    label: (item) => `${item.dataset.label}: ${item.raw.detail ?? item.raw.text}`,
  },
};

// A group is {title, bars}, and a bar {side, value, spread, text, detail}. Each bar gets a slot of
// its own, so a group takes only the room that its sides need.
function barFigure(caption, groups, tickText = significant) {
  const kSlot = 14,
    kBarSlots = 2; // Half a bar's height lies between groups.
  const names = new Map(),
    bars = [];
  let slot = 0;
  for (const group of groups) {
    names.set(slot + (group.bars.length * kBarSlots) / 2, group.title);
    for (const bar of group.bars) {
      bars.push({...bar, title: group.title, x: bar.value, y: slot + 1});
      slot += kBarSlots;
    }
    ++slot;
  }
  const sides = sidesOf(bars);
  const height = (slot * kSlot) / kBarSlots + 48 + 22 * sides.length;
  const longest = best(bars, (bar) => bar.text.length).text.length;
  return figure(caption, height, () => ({
    type: "bar",
    data: {
      datasets: sides.map((side) => ({
        label: shortened(side.name, 48),
        data: bars.filter((bar) => bar.side === side),
        backgroundColor: hatchingOf(side.look),
        hoverBackgroundColor: colourOf(side.look),
        grouped: false,
        barThickness: kSlot - 2,
      })),
    },
    options: {
      indexAxis: "y",
      layout: {padding: {right: Math.min(longest, 24) * 6.5}},
      scales: {
        x: {
          type: "linear",
          min: 0,
          grace: 0,
          ticks: {callback: (value) => tickText(value), maxTicksLimit: 7, maxRotation: 0},
          suggestedMax: best(
            bars.map((bar) => bar.value * (1 + Math.min(bar.spread ?? 0, 2) / 2)),
            Number,
          ),
        },
        y: {
          type: "linear",
          reverse: true,
          min: -1,
          max: slot,
          offset: false,
          grid: {display: false},
          afterBuildTicks: (axis) => (axis.ticks = [...names.keys()].map((value) => ({value}))),
          ticks: {
            autoSkip: false,
            color: themed("--text"),
            callback(value) {
              return shortened(names.get(value) ?? "", Math.floor(this.chart.width / 16));
            },
          },
        },
      },
      plugins: {legend: {align: "start", labels: {boxWidth: 22}}, tooltip: kTooltip},
    },
    plugins: [overlay(drawBarEnd)],
  }));
}

// An axis is {title, log, ticks: a Map from values to names, text(value), more}.
function axisOf({title, log, ticks, text = significant, more}) {
  const axis = {
    type: log ? "logarithmic" : "linear",
    title: {display: Boolean(title), text: title},
    ticks: {
      callback: (value) => ticks?.get(value) ?? text(value),
      maxRotation: 0,
      maxTicksLimit: log ? undefined : 7,
    },
    ...more,
  };
  axis.afterBuildTicks = (scale) => {
    const leading = ({value}) => Number(value.toExponential(3).split("e")[0]);
    const kept = scale.max / scale.min > 300 ? [1] : [1, 2, 5];
    if (ticks) scale.ticks = [...ticks.keys()].sort((a, b) => a - b).map((value) => ({value}));
    else if (log && scale.max / scale.min > 5)
      scale.ticks = scale.ticks.filter((tick) => kept.includes(leading(tick)));
  };
  return axis;
}

// A line is {side, points: [{x, y, title, detail}], label, style}. One with no label has no legend.
function lineFigure(caption, lines, x, y, {height = 320, draw = () => {}} = {}) {
  return figure(caption, height, () => ({
    type: "line",
    data: {
      datasets: lines.map(({side: {look, name}, points, label = name, style}) => ({
        label: shortened(label || name, 48),
        isListed: Boolean(label),
        data: points,
        clip: 8,
        borderColor: colourOf(look),
        backgroundColor: colourOf(look),
        borderWidth: 2,
        borderDash: nth(kDashes, look),
        pointStyle: nth(kMarkers, look),
        pointRadius: 4,
        ...style,
      })),
    },
    options: {
      interaction: {mode: "nearest", intersect: false},
      layout: {padding: {right: 12}},
      scales: {x: axisOf(x), y: axisOf(y)},
      plugins: {
        tooltip: kTooltip,
        legend: {
          align: "start",
          labels: {
            usePointStyle: true,
            boxHeight: 7,
            filter: (item, data) => data.datasets[item.datasetIndex].isListed,
          },
        },
      },
    },
    plugins: [overlay(draw)],
  }));
}

function section(title, pickers, ...content) {
  const heading = element("div.heading", element("h2", title), element("div.pickers", pickers));
  return [heading, ...content];
}
