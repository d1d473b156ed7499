// Steps through solved instances. A frame is the state's cells, as the network reads them.

const STICKERS = ["#ffffff", "#d62d20", "#009b48", "#ffd500", "#ff8c00", "#0051ba"];
const FACE_CORNERS = [[0, 3], [3, 6], [3, 3], [6, 3], [3, 0], [3, 9]]; // U R F D L B, unfolded.
const LONGEST_ROW = 8; // A state that is one row wraps, or its labels would be too small to read.

const square = (colour, inset = 0.03) =>
  svg("rect", { x: inset, y: inset, width: 1 - 2 * inset, height: 1 - 2 * inset, rx: 0.08, fill: colour });
const disc = (colour, r) => svg("circle", { cx: 0.5, cy: 0.5, r, fill: colour });
const digit = (value, size) =>
  svg("text", { x: 0.5, y: 0.5 + 0.35 * size, "font-size": size, "text-anchor": "middle", fill: "#1c2128" }, String(value));
const labelled = (label) => [square("#eef1f5"), digit(label, Math.min(0.4, 1.5 / label.length))];

const CELL_PICTURES = new Map(Object.entries({
  sokoban: (cell) => [
    square(cell === 0 ? "#59636e" : "#f6f8fa"),
    ...(cell === 3 || cell === 4 ? [square(cell === 3 ? "#009e73" : "#c98a2b", 0.14)] : []),
    ...(cell >= 5 ? [disc("#0072b2", 0.34)] : []),
    ...(cell === 2 || cell === 6 ? [disc("#d55e00", 0.14)] : []),
  ],
  cube: (cell) => [square("#1c2128", 0), square(STICKERS[cell], 0.06)],
  npuzzle: (cell) => (cell === 0 ? [square("#f6f8fa")] : [square("#bcdcf2"), digit(cell, 0.42)]),
  lightsout: (cell) => [square(cell === 1 ? "#ffd500" : "#39424e")],
  digitjumper: (cell) => [square(cell % 2 === 1 ? "#ffb347" : "#eef1f5"), digit((cell >> 1) + 1, 0.65)],
}));

function drawBoard(replay, cells) {
  const cube = replay.domain === "cube";
  const picture = CELL_PICTURES.get(replay.domain) ?? ((cell) => labelled(String(replay.labels[cell] ?? cell)));
  const width = replay.rows === 1 ? Math.min(replay.cols, LONGEST_ROW) : replay.cols;
  const board = svg("svg", { class: "board", role: "img", viewBox: cube ? "0 0 12 9" : `0 0 ${width} ${Math.ceil(cells.length / width)}` });
  cells.forEach((cell, i) => {
    const [top, left] = cube ? FACE_CORNERS[Math.floor(i / 9)] : [0, 0];
    const [place, cols] = cube ? [i % 9, 3] : [i, width];
    board.append(svg("g", { transform: `translate(${left + (place % cols)} ${top + Math.floor(place / cols)})` }, ...picture(cell)));
  });
  return board;
}

function drawReplay(replay) {
  const last = replay.frames.length - 1;
  const stage = html("div");
  const counter = html("span", { class: "counter" });
  const slider = html("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "move" });
  const show = (move) => {
    slider.value = move;
    stage.replaceChildren(drawBoard(replay, replay.frames[slider.value]));
    counter.textContent = `move ${slider.value} of ${last}`;
  };
  const button = (text, label, step) => {
    const node = html("button", { "aria-label": label }, text);
    node.onclick = () => show(Number(slider.value) + step);
    return node;
  };
  slider.oninput = () => show(slider.value);
  show(0);
  return [stage, html("div", { class: "controls" }, button("‹", "back", -1), button("›", "forward", 1), slider, counter),
    html("div", { class: "hint legend" }, replay.moves)];
}
