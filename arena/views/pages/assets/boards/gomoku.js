// Gomoku: numbered stones on a wooden board. Row 1 is at the top, as in Piskvork.
// overlays.js describes `drawPosition`. A spot is a point such as "7,7". A frame has `size`, `fives`,
// `stones` as [x, y, colour, number or 0], and `forbidden` as [x, y, reason].

const MARGIN = 1.15; // in cells, from the edge of the wood to the first line
const ALARM = "#e0281e";
const STONE_NAMES = ["black", "white", "a dead stone"];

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
  box(pen, -edge, -edge, right + 2 * edge, bottom + 2 * edge, 6, wood);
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

function paintStone(pen, radius, colour) {
  const [light, shadow] = [["#5d6168", "#0b0c0e"], ["#ffffff", "#d2d0c9"], ["#b0a898", "#857d6e"]][colour];
  const sheen = pen.createRadialGradient(-radius / 3, -radius / 2.5, 0, 0, 0, radius * 1.1);
  sheen.addColorStop(0, light);
  sheen.addColorStop(1, shadow);
  disc(pen, radius * 0.07, radius * 0.12, radius, "#00000040");
  disc(pen, 0, 0, radius, sheen);
}

function drawStone(pen, x, y, radius, colour) {
  const reach = radius * 1.2;
  stamp(pen, `stone ${colour} ${radius}`, x, y, [-reach, -reach, reach, reach], (own) => paintStone(own, radius, colour));
}

function drawNumberedStone(pen, [x, y, colour, number], cell, ring) {
  drawStone(pen, x * cell, y * cell, cell * 0.47, colour);
  if (ring) disc(pen, x * cell, y * cell, cell * 0.42, null, ring, cell * 0.1);
  const size = cell * (number < 100 ? 0.42 : 0.34);
  if (number && size >= 6) label(pen, number, x * cell, y * cell + size / 16, size, colour ? "#33363b" : "#e9ebee");
}

function drawGomokuOverlays(pen, cell, newest, overlays) {
  const { selected, targets = [], cursor, ghost, candidates = [], line: steps = [], mark, better } = overlays;
  const place = (spot) => spotCoordinates(spot).map((far) => far * cell);
  for (const spot of targets) disc(pen, ...place(spot), cell * 0.14, `${BEST}b0`);
  steps.forEach(({ to, side }, at) => {
    drawNumberedStone(pen, [...spotCoordinates(to), side, at + 1], cell, at ? OTHER : BEST);
  });
  if (!steps.length) {
    candidates.forEach(({ step, winRate }, rank) => {
      badge(pen, spellWinRate(winRate), ...place(step.to), cell * 0.45, rank ? OTHER : BEST);
    });
    if (better) disc(pen, ...place(better.to), cell * 0.4, `${BEST}55`, BEST, cell * 0.12);
    if (mark && newest) drawMark(pen, mark, (newest[0] + 0.42) * cell, (newest[1] - 0.42) * cell, Math.max(cell * 0.3, 7));
  }
  if (ghost) {
    pen.globalAlpha = 0.5;
    drawStone(pen, ...place(ghost.to), cell * 0.47, ghost.side);
    pen.globalAlpha = 1;
  }
  if (selected) disc(pen, ...place(selected), cell * 0.5, null, BEST, cell * 0.1);
  if (cursor) box(pen, ...place(cursor).map((far) => far - cell / 2), cell, cell, cell / 6, null, FOCUS, 3);
}

function gomokuLayout({ size: [columns, rows], stones, forbidden }, cell, left, top) {
  return {
    spots: Array.from({ length: columns * rows }, (_, at) => `${at % columns},${Math.floor(at / columns)}`),
    spotAt(across, down) {
      const [x, y] = [across - left, down - top].map((far) => Math.round(far / cell));
      return x >= 0 && y >= 0 && x < columns && y < rows ? `${x},${y}` : null;
    },
    placeOf(spot) {
      const [x, y] = spotCoordinates(spot);
      return { x: left + x * cell, y: top + y * cell, radius: cell / 2 };
    },
    describe(spot) {
      const [x, y] = spotCoordinates(spot);
      const [stone, ban] = [stones, forbidden].map((list) => list.find((each) => each[0] === x && each[1] === y));
      const facts = [stone && STONE_NAMES[stone[2]], stone?.[3] && `move ${stone[3]}`, ban && `forbidden (${ban[2]})`];
      const name = `${columns > 26 ? "" : `${columnName(x, columns)}${y + 1} `}(${spot})`;
      return facts.some(Boolean) ? `${name}: ${facts.filter(Boolean).join(", ")}` : name;
    },
  };
}

/** The last stone fades in as `phase` goes to 1. */
function drawGomokuPosition(view, frame, overlays = {}, phase = 1) {
  const { pen } = view;
  const [columns, rows] = frame.size;
  const [wide, high] = frame.size.map((points) => points - 1 + 2 * MARGIN);
  const cell = Math.min(view.width / wide, view.height / high);
  const [left, top] = [view.width - wide * cell, view.height - high * cell].map((spare) => Math.round(spare / 2 + MARGIN * cell));
  const place = ([x, y]) => [x * cell, y * cell];
  const newest = frame.stones.findLast((stone) => stone[3]);
  const previewing = overlays.line?.length;
  const wood = [0, 0, wide, high].map((far) => (far - MARGIN) * cell);
  pen.translate(left, top);
  stamp(pen, `goban ${frame.size} ${cell} ${view.dark}`, 0, 0, wood, (own) => drawGoban(own, frame.size, cell, view.dark));
  for (const run of frame.fives) line(pen, run.map(place), "#12a150", cell * 1.14);
  for (const stone of frame.stones) {
    pen.globalAlpha = stone === newest ? phase : 1;
    if (previewing) drawStone(pen, ...place(stone), cell * 0.47, stone[2]);
    else drawNumberedStone(pen, stone, cell, stone === newest && ALARM);
  }
  pen.globalAlpha = 1;
  if (!previewing) for (const point of frame.forbidden) cross(pen, ...place(point), cell * 0.22, ALARM, cell * 0.1);
  drawGomokuOverlays(pen, cell, newest, overlays);
  return gomokuLayout(frame, cell, left, top);
}

function gomokuReplay(scene) {
  const given = scene.given.map(([point, colour]) => [...point, colour, 0]);
  const played = scene.stones.map((point, index) => [...point, (scene.first + index) % 2, index + 1]);
  const refused = scene.refused ? [[...scene.refused, "the record's next move is illegal"]] : [];
  return {
    pace: 1.5,
    colours: BOARDS.gomoku.colours,
    legend: "The last move is ringed in red, and a winning line in green. A red cross is forbidden.",
    draw(view, at, overlays) {
      const { next, phase } = between(at);
      const frame = {
        size: scene.size,
        stones: [...given, ...played.slice(0, next)],
        fives: scene.fives.filter(([made]) => at >= made).map(([, run]) => run),
        forbidden: [...scene.forbidden[next], ...(at === played.length ? refused : [])],
      };
      return pointedWords(view, drawGomokuPosition(view, frame, overlays, phase));
    },
  };
}

BOARDS.gomoku = { colours: ["#6f7ff0", "#c98a12"], drawPosition: drawGomokuPosition, replay: gomokuReplay };
