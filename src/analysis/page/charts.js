// Draws charts. Names come from users' files, so they only ever enter the page as text nodes.

const PALETTE = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#7f7f7f", "#e69f00", "#56b4e9", "#6a3d9a", "#8c564b", "#000000"];
const PLOT = { width: 400, height: 270, left: 52, right: 382, top: 10, bottom: 232 };
const PANEL = { width: 260, height: 130, left: 40, right: 246, top: 8, bottom: 96 };

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const colourOf = (index) => PALETTE[index] ?? `hsl(${(index * 137.5) % 360} 60% 42%)`;
const short = (number) => String(Number(number.toPrecision(4)));
const percent = (share) => `${short(100 * share)}%`;
const isShare = (chart, column) => chart.shares.includes(chart.columns[column]);

function groupBy(rows, keyOf) {
  const groups = new Map();
  for (const row of rows) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row)).push(row);
  }
  return groups;
}

function scale(values, from, to, logarithmic = false) {
  const warp = logarithmic ? Math.log10 : (value) => value;
  const low = values.reduce((a, b) => Math.min(a, b));
  const largest = values.reduce((a, b) => Math.max(a, b));
  const high = largest > low ? largest : low + 1;
  const place = (value) => from + ((to - from) * (warp(value) - warp(low))) / (warp(high) - warp(low));
  place.ticks = [];
  if (logarithmic) {
    for (let tick = 10 ** Math.ceil(Math.log10(low)); tick <= high; tick *= 10) place.ticks.push(tick);
  } else {
    const decade = 10 ** Math.floor(Math.log10((high - low) / 5));
    const step = [1, 2, 5, 10].map((times) => times * decade).find((size) => (high - low) / size <= 6);
    for (let n = Math.ceil(low / step); n * step <= high + step / 1000; n++) place.ticks.push(n * step);
  }
  return place;
}

function plotArea(label, area = PLOT) {
  return svg("svg", { viewBox: `0 0 ${area.width} ${area.height}`, role: "img", "aria-label": label });
}

function drawAxes(plot, x, y, xLabel, yLabel, showY, area = PLOT) {
  const text = (content, attributes) => svg("text", { fill: "#59636e", "text-anchor": "middle", ...attributes }, content);
  for (const tick of y.ticks) {
    plot.append(svg("line", { x1: area.left, x2: area.right, y1: y(tick), y2: y(tick), stroke: "#e6eaef" }),
      text(showY(tick), { x: area.left - 5, y: y(tick) + 4, "text-anchor": "end" }));
  }
  for (const tick of x.ticks) {
    plot.append(svg("line", { x1: x(tick), x2: x(tick), y1: area.top, y2: area.bottom, stroke: "#f0f2f5" }),
      text(short(tick), { x: x(tick), y: area.bottom + 15 }));
  }
  plot.append(text(xLabel, { x: (area.left + area.right) / 2, y: area.height - 6 }),
    text(yLabel, { transform: `translate(11 ${(area.top + area.bottom) / 2}) rotate(-90)` }));
}

// Columns: series, part, x, y, and optionally the low and high ends of an interval.
// Each part of a series is one line, in the series' colour; the part "published" is drawn as rings.
function drawLines(chart, colourFor) {
  const values = chart.rows.flatMap((row) => row.slice(3)).filter((value) => value !== null);
  const top = chart.columns[3] === "share" ? [] : [1];
  const x = scale(chart.rows.map((row) => row[2]), PLOT.left, PLOT.right, chart.logX);
  const y = scale([0, ...top, ...values], PLOT.bottom, PLOT.top);
  const plot = plotArea(chart.title);
  const showY = isShare(chart, 3) ? percent : short;
  drawAxes(plot, x, y, chart.columns[2], chart.columns[3], showY);
  const points = (rows, column) => rows.map((row) => `${x(row[2])},${y(row[column])}`).join(" ");
  const legend = html("div", { class: "legend" });
  for (const [series, all] of groupBy(chart.rows, (row) => row[0])) {
    const colour = colourFor(series);
    legend.append(html("span", {}, html("i", { style: `background:${colour}` }), series));
    for (const [part, rows] of groupBy(all, (row) => row[1])) {
      const published = part === "published";
      if (typeof rows[0][4] === "number") {
        plot.append(svg("polygon", { points: `${points(rows, 4)} ${points([...rows].reverse(), 5)}`, fill: colour, opacity: 0.15 }));
      }
      if (!published) plot.append(svg("polyline", { points: points(rows, 3), fill: "none", stroke: colour, "stroke-width": 1.8 }));
      for (const row of rows) {
        const look = published ? { r: 4.5, fill: "#fff", "fill-opacity": 0.3, stroke: colour, "stroke-width": 2 } : { r: 2, fill: colour };
        plot.append(svg("circle", { cx: x(row[2]), cy: y(row[3]), ...look },
          svg("title", {}, `${series}, ${part}: ${showY(row[3])} at ${short(row[2])}`)));
      }
    }
  }
  if (chart.rows.some((row) => row[1] === "published")) legend.append(html("span", {}, "○ published"));
  if (chart.rows.some((row) => typeof row[4] === "number")) legend.append(html("span", { class: "hint" }, "bands: 95% over seeds"));
  return [plot, legend];
}

// Columns: trajectory, step, time (0 to 1), x, y.
function drawScatter(chart) {
  const x = scale(chart.rows.map((row) => row[3]), 10, PLOT.width - 10);
  const y = scale(chart.rows.map((row) => row[4]), PLOT.height - 10, 10);
  const plot = plotArea(chart.title);
  plot.append(svg("rect", { width: PLOT.width, height: PLOT.height, fill: "#f8f9fb", rx: 6 }));
  const first = chart.rows.filter((row) => row[0] === chart.rows[0][0]);
  plot.append(svg("polyline", { points: first.map((row) => `${x(row[3])},${y(row[4])}`).join(" "), fill: "none", stroke: "#1c2128", "stroke-width": 0.8 }));
  const dots = chart.rows.map((row) =>
    svg("circle", { cx: x(row[3]), cy: y(row[4]), r: 3, opacity: 0.85 }, svg("title", {}, `trajectory ${row[0]}, step ${row[1]}`)));
  plot.append(...dots);
  const choice = html("select", {}, html("option", {}, "trajectory"), html("option", { value: "time" }, "time (blue start, yellow end)"));
  choice.onchange = () => chart.rows.forEach((row, i) => dots[i].setAttribute("fill",
    choice.value === "time" ? `hsl(${250 - 200 * row[2]} 75% ${35 + 15 * row[2]}%)` : colourOf(row[0])));
  choice.onchange();
  return [plot, html("label", { class: "controls" }, "Colour by", choice, html("span", { class: "hint" }, "the line follows one trajectory"))];
}

function drawTable(chart) {
  const used = chart.columns.map((_, i) => i).filter((i) => chart.rows.some((row) => row[i] !== null));
  const look = (i) => (chart.rows.some((row) => typeof row[i] === "number") ? { class: "number" } : {});
  const show = (value, i) => {
    if (typeof value === "number" && isShare(chart, i)) return percent(value);
    if (typeof value !== "number" || chart.rows.every((row) => row[i] === null || Number.isInteger(row[i]))) return String(value ?? "");
    return value.toFixed(chart.rows.some((row) => row[i] > 10) ? 1 : 3);
  };
  return [html("table", {},
    html("tr", {}, ...used.map((i) => html("th", look(i), chart.columns[i]))),
    ...chart.rows.map((row) => html("tr", {}, ...used.map((i) => html("td", look(i), show(row[i], i))))))];
}

// A row for each camera, with its frames in the order of time.
function drawFrames(frames) {
  return html("div", { class: "frames" }, ...[...groupBy(frames, (frame) => frame.camera).values()].flat().map((frame) => {
    const caption = `${frame.moment}, step ${frame.step}`;
    const picture = frame.jpeg ? [html("img", { src: `data:image/jpeg;base64,${frame.jpeg}`, alt: caption, title: frame.camera })] : [];
    return html("div", { class: "hint" }, ...picture, caption);
  }));
}

// Columns: episode, step, progress, unlike, idle, doubtful, and in an episode's first row why.
function drawCurves(chart) {
  const framesOf = new Map(Object.entries(chart.frames));
  const panels = [...groupBy(chart.rows, (row) => row[0])].map(([episode, rows]) => {
    const [doubtful, why] = rows[0].slice(5);
    const last = rows.at(-1)[1];
    const x = scale([0, last], PANEL.left, PANEL.right);
    const y = Object.assign(scale([0, 1], PANEL.bottom, PANEL.top), { ticks: [0, 0.5, 1] });
    const line = (share, look) => svg("polyline", { points: rows.map((row) => `${x(row[1])},${y(share(row))}`).join(" "), fill: "none", ...look });
    const band = (from, width, fill) =>
      svg("rect", { x: x(from), width, y: PANEL.top, height: PANEL.bottom - PANEL.top, fill, "shape-rendering": "crispEdges" });
    const frames = framesOf.get(episode) ?? [];
    const plot = plotArea(`progress of episode ${episode}`, PANEL);
    plot.append(...rows.slice(0, -1).flatMap((row, i) => (row[4] > 0.5 ? [band(row[1], x(rows[i + 1][1]) - x(row[1]), "#d8dee4")] : [])));
    drawAxes(plot, x, y, "step", "progress", short, PANEL);
    plot.append(...(frames.length ? [band(frames[frames.length / 3].step, 1, "#1c2128")] : []),
      line((row) => Math.min(row[3] / 10, 1), { stroke: "#59636e", "stroke-dasharray": "2 2" }),
      line((row) => row[2], { stroke: PALETTE[doubtful], "stroke-width": 2 }));
    const curve = html("div", {}, html("b", {}, episode), ` ${last + 1} steps${doubtful ? ", doubtful" : ""}`, plot, html("span", { class: "hint" }, why));
    return html("div", { class: `curve${doubtful ? " doubtful" : ""}${frames.length ? " filmed" : ""}` }, curve, ...(frames.length ? [drawFrames(frames)] : []));
  });
  return [html("div", { class: "panels" }, ...panels)];
}
