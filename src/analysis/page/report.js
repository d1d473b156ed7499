// Lays the page out.

function drawSection(section) {
  const series = [];
  const colourFor = (name) => colourOf(series.includes(name) ? series.indexOf(name) : series.push(name) - 1);
  const painters = { table: drawTable, lines: drawLines, scatter: drawScatter, curves: drawCurves };
  const figures = html("div", { class: "figures" });
  let previous = null;
  const add = (kind, caption, content, explanation) => {
    const look = ["table", "curves", "picture"].includes(kind) ? "wide" : kind === previous ? "" : "first-of-kind";
    figures.append(html("figure", { class: `${kind} ${look}` }, html("figcaption", {}, ...caption), ...content,
      html("p", { class: "hint explanation" }, explanation)));
    previous = kind;
  };
  for (const picture of section.pictures) {
    add("picture", [picture.title], [new DOMParser().parseFromString(picture.svg, "image/svg+xml").documentElement], "");
  }
  for (const chart of section.charts) {
    const links = chart.csv ? [html("a", { href: `./${chart.csv.split("/").map(encodeURIComponent).join("/")}` }, "CSV")] : [];
    add(chart.kind, [chart.title, ...links], painters[chart.kind](chart, colourFor), chart.explanation);
  }
  for (const replay of section.replays) add("replay", [replay.title], drawReplay(replay), replay.explanation);
  return html("section", {}, html("h2", {}, section.title), figures);
}

const report = JSON.parse(document.getElementById("data").textContent);
document.title = report.title;
document.body.append(html("h1", {}, report.title), html("p", { class: "hint" }, report.note), ...report.sections.map(drawSection));
