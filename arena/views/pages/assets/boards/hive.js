// Hive: the hive between the two hands. Lengths on the table are in tile radii.

const TILES = [
  { face: "#fbf5e4", edge: "#b3a582" },
  { face: "#2b2c31", edge: "#08080a" },
];
const LIFT = 0.2; // of each tile in a stack
const FORESIGHT = 6; // the view holds so many frames on either side, so that it seldom moves

function sideOf(piece) {
  return piece[0] === "w" ? 0 : 1;
}

function hexCentre(q, r) {
  return [Math.sqrt(3) * (q + r / 2), 1.5 * r];
}

function hexagon(pen, x, y, radius, ...style) {
  shape(pen, x, y, polygon(6, radius, TURN / 12), ...style);
}

/** `piece` is a name such as wA2, or wA for the kind. Round joins give the corners. */
function drawTile(pen, piece, x, y, radius) {
  const side = sideOf(piece);
  const { face, edge } = TILES[side];
  pen.save();
  pen.translate(x, y);
  pen.scale(radius / 16, radius / 16);
  hexagon(pen, 0, 1.5, 13.6, edge, edge, 3.4);
  hexagon(pen, 0, 0, 13.6, face, side ? "#62656f" : edge, 3.4);
  hexagon(pen, 0, 0, 13.6, face, face, 2.5);
  drawBug(pen, BUGS[piece[1]], side, face);
  if (piece[2]) label(pen, piece[2], -10, -4, 5, side ? "#a9adb6" : "#7d7358");
  pen.restore();
}

/** For each frame, a map from each placed piece to its x, y and level. */
function hivePositions(landings) {
  const frames = [new Map()];
  for (const landing of landings) {
    const places = new Map(frames.at(-1));
    if (landing) {
      const [piece, q, r] = landing;
      const [x, y] = hexCentre(q, r);
      places.delete(piece);
      places.set(piece, [x, y, stackAt(places, x, y).length]);
    }
    frames.push(places);
  }
  return frames;
}

/** Bottom first, since a piece that moves goes to the end of its map. */
function stackAt(places, x, y) {
  const here = ([, place]) => Math.hypot(place[0] - x, place[1] - y) < 0.87;
  return [...places].filter(here).map(([piece]) => piece);
}

/** The left, top, right and bottom of what must be in view. */
function hiveBounds(frames, frame) {
  const near = frames.slice(Math.max(frame - FORESIGHT, 0), frame + FORESIGHT);
  const places = near.flatMap((each) => [...each.values()]);
  const [xs, ys] = [0, 1].map((axis) => (places.length ? places.map((at) => at[axis]) : [0]));
  return [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
}

function drawHand(view, pieces, places, y, radius) {
  const { pen, width, dark } = view;
  const kinds = [...new Set(pieces.map((piece) => piece.slice(0, 2)))];
  kinds.forEach((kind, slot) => {
    const x = width / 2 + (slot - (kinds.length - 1) / 2) * radius * 2.2;
    const count = pieces.filter((piece) => piece.startsWith(kind) && !places.has(piece)).length;
    if (count) drawTile(pen, kind, x, y, radius);
    else hexagon(pen, x, y, radius * 0.9, dark ? "#0000001c" : "#0000000c");
    if (count > 1) {
      const [left, top] = [x + radius * 0.72, y + radius * 0.68];
      disc(pen, left, top, radius * 0.36, dark ? "#cfd5dd" : "#4d5560");
      label(pen, count, left, top + 0.5, radius * 0.52, dark ? "#111418" : "#fff");
    }
  });
}

function drawTable(pen, [left, top, right, bottom], colour) {
  for (let r = Math.floor(top / 1.5); r <= bottom / 1.5 + 1; r++) {
    for (let q = Math.floor(left / Math.sqrt(3) - r / 2); hexCentre(q - 1, r)[0] <= right; q++) {
      hexagon(pen, ...hexCentre(q, r), 1, null, colour, 0.025);
    }
  }
}

/** `moved` is the piece on its way from `before` to `after`, if any. */
function drawHive(pen, before, after, moved, phase, accent) {
  const raised = ([x, y, level]) => [x, y - level * LIFT];
  const from = before.get(moved);
  const lowFirst = [...after].sort(([, a], [, b]) => a[2] - b[2] || a[1] - b[1]);
  for (const [piece, place] of lowFirst) {
    if (piece !== moved || phase === 1) drawTile(pen, piece, ...raised(place), 1);
  }
  if (from) {
    pen.setLineDash([0.14, 0.17]);
    hexagon(pen, from[0], from[1] - Math.max(from[2] - 1, 0) * LIFT, 0.86, `${accent}22`, accent, 0.06);
    pen.setLineDash([]);
  }
  if (moved) {
    const to = raised(after.get(moved));
    const [x, y] = from ? raised(from).map((start, axis) => mix(start, to[axis], phase)) : to;
    pen.globalAlpha = from ? 1 : phase;
    if (phase < 1) drawTile(pen, moved, x, y, from ? 1 : mix(1.4, 1, phase));
    hexagon(pen, x, y, 0.96, null, accent, 0.11);
    pen.globalAlpha = 1;
  }
  for (const [piece, [x, y, level]] of lowFirst) {
    const covered = level < stackAt(after, x, y).length - 1;
    const angle = TURN * (0.1 - 0.11 * level);
    if (covered) drawTile(pen, piece, x + 0.8 * Math.cos(angle), y + 0.8 * Math.sin(angle), 0.4);
  }
}

function makeBoard(scene) {
  const frames = hivePositions(scene.landings);
  return {
    pace: 1.5,
    colours: ["#c98a12", "#6f7ff0"],
    legend: "The last move is outlined. Small tiles show what lies under a stack.",
    draw(view, at) {
      const { pen, width, height, dark, pointer } = view;
      const { last, next, phase } = between(at);
      const handRadius = Math.min(width / 19, height / 20, 28);
      const band = handRadius * 2.6;
      box(pen, 0, 0, width, height, 6, dark ? "#414b57" : "#dbe0d9");
      box(pen, 0, band, width, height - 2 * band, 0, dark ? "#4d5966" : "#e9ede6");
      drawHand(view, scene.hands[1], frames[next], band / 2, handRadius);
      drawHand(view, scene.hands[0], frames[next], height - band / 2, handRadius);
      box(pen, 0, band, width, height - 2 * band, 0);
      pen.clip();

      const goal = hiveBounds(frames, next);
      const [left, top, right, bottom] = hiveBounds(frames, last).map((edge, i) => mix(edge, goal[i], phase));
      const scale = Math.min(width / (right - left + 2.4), (height - 2 * band) / (bottom - top + 2.8), 46);
      const [x, y] = [(left + right) / 2, (top + bottom) / 2];
      const [across, down] = [width / 2 / scale, height / 2 / scale];
      pen.transform(scale, 0, 0, scale, width / 2 - x * scale, height / 2 - y * scale);
      drawTable(pen, [x - across, y - down, x + across, y + down], dark ? "#ffffff12" : "#00000012");
      const moved = scene.landings[next - 1]?.[0];
      drawHive(pen, frames[Math.max(next - 1, 0)], frames[next], moved, phase, dark ? "#ffa94d" : "#e8590c");

      if (!pointer) return null;
      const stack = stackAt(frames[next], x - across + pointer.x / scale, y - down + pointer.y / scale);
      const spell = (piece) => `${["white", "black"][sideOf(piece)]} ${BUGS[piece[1]].name} (${piece})`;
      return stack.reverse().map(spell).join(", on ");
    },
  };
}
