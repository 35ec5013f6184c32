// Gomoku: numbered stones on a wooden board. Row 1 is at the top, as in Piskvork.

const MARGIN = 1.15; // in cells, from the edge of the wood to the first line
const ALARM = "#e0281e";

function columnName(x, columns) {
  return columns > 26 ? String(x + 1) : String.fromCharCode(97 + x);
}

function starPoints(length) {
  const inset = length >= 13 ? 3 : 2;
  return length < 9 ? [] : [inset, length - 1 - inset];
}

/** The origin is at the first point. */
function drawGoban(pen, [columns, rows], cell, dark) {
  const [right, bottom] = [(columns - 1) * cell, (rows - 1) * cell];
  const wood = pen.createLinearGradient(0, 0, right, bottom);
  wood.addColorStop(0, dark ? "#c39a58" : "#f0cd8e");
  wood.addColorStop(1, dark ? "#ab8040" : "#dfb269");
  const edge = MARGIN * cell;
  box(pen, -edge, -edge, right + 2 * edge, bottom + 2 * edge, 0, wood);
  const [lines, size] = ["#4a3414", clamp(cell * 0.34, 7, 13)];
  for (let x = 0; x < columns; x++) {
    line(pen, [[x * cell, 0], [x * cell, bottom]], `${lines}a0`, 1);
    label(pen, columnName(x, columns), x * cell, -0.78 * cell, size, lines);
  }
  for (let y = 0; y < rows; y++) {
    line(pen, [[0, y * cell], [right, y * cell]], `${lines}a0`, 1);
    label(pen, y + 1, -0.78 * cell, y * cell, size, lines);
  }
  box(pen, 0, 0, right, bottom, 0, null, lines, 1.6);
  const stars = starPoints(columns).flatMap((x) => starPoints(rows).map((y) => [x, y]));
  if (columns % 2 && rows % 2) stars.push([(columns - 1) / 2, (rows - 1) / 2]);
  for (const [x, y] of stars) disc(pen, x * cell, y * cell, cell * 0.09, lines);
}

function drawStone(pen, x, y, radius, white) {
  const sheen = pen.createRadialGradient(x - radius / 3, y - radius / 2.5, 0, x, y, radius * 1.1);
  sheen.addColorStop(0, white ? "#ffffff" : "#5d6168");
  sheen.addColorStop(1, white ? "#d2d0c9" : "#0b0c0e");
  disc(pen, x + radius * 0.07, y + radius * 0.12, radius, "#00000040");
  disc(pen, x, y, radius, sheen);
}

function makeBoard(scene) {
  const [columns, rows] = scene.size;
  const isWhite = (index) => (scene.first + index) % 2 === 1;
  return {
    pace: 1.5,
    colours: ["#6f7ff0", "#c98a12"],
    legend: "The last move is ringed in red, and a winning line in green. A red cross is forbidden.",
    draw(view, at) {
      const { pen } = view;
      const { next, phase } = between(at);
      const { cell, pointed } = enterGrid(view, columns - 1 + 2 * MARGIN, rows - 1 + 2 * MARGIN);
      const place = ([x, y]) => [x * cell, y * cell];
      const stones = scene.stones.slice(0, next);
      const ended = at === scene.stones.length;
      pen.translate(MARGIN * cell, MARGIN * cell);
      drawGoban(pen, scene.size, cell, view.dark);
      for (const [made, run] of scene.fives) {
        if (at >= made) line(pen, run.map(place), "#12a150", cell * 1.14);
      }
      for (const [point, colour] of scene.given) drawStone(pen, ...place(point), cell * 0.47, colour);
      stones.forEach((point, index) => {
        const [x, y] = place(point);
        const [white, newest] = [isWhite(index), index === next - 1];
        pen.globalAlpha = newest ? phase : 1;
        drawStone(pen, x, y, cell * 0.47, white);
        if (newest) disc(pen, x, y, cell * 0.42, null, ALARM, cell * 0.1);
        const size = cell * (index < 99 ? 0.42 : 0.34);
        if (size >= 6) label(pen, index + 1, x, y + size / 16, size, white ? "#33363b" : "#e9ebee");
      });
      pen.globalAlpha = 1;
      const barred = [...scene.forbidden[next], ...(ended && scene.refused ? [scene.refused] : [])];
      for (const point of barred) cross(pen, ...place(point), cell * 0.22, ALARM, cell * 0.1);

      const [x, y] = [pointed?.x, pointed?.y].map((far) => Math.round(far - MARGIN));
      if (!(x >= 0 && y >= 0 && x < columns && y < rows)) return null;
      const index = stones.findIndex((point) => point[0] === x && point[1] === y);
      const stone = index < 0 ? "" : `: ${isWhite(index) ? "white" : "black"}, move ${index + 1}`;
      return `${columns > 26 ? "" : `${columnName(x, columns)}${y + 1} `}(${x + 0},${y + 0})${stone}`;
    },
  };
}
