// Hive: the hive between the two hands. Lengths on the table are in tile radii.
// overlays.js describes `drawPosition`. A spot is a cell such as "1,-2", or a kind in hand such as
// "wA". A frame has `stacks` by spot, both `hands` as they were at the start, and the `last` step.

const TILES = [
  { face: "#fbf5e4", edge: "#b3a582" },
  { face: "#2b2c31", edge: "#08080a" },
];
const TILE_REACH = 1.08; // from its centre, with its edge
const LIFT = 0.2; // of each tile in a stack
const FORESIGHT = 6; // the view holds so many frames on either side, so that it seldom moves

function sideOf(piece) {
  return piece[0] === "w" ? 0 : 1;
}

function hexCentre(q, r) {
  return [Math.sqrt(3) * (q + r / 2), 1.5 * r];
}

function cellCentre(spot) {
  return hexCentre(...spotCoordinates(spot));
}

/** The spot of the cell that holds this point. */
function cellAt(x, y) {
  const row = Math.floor(y / 1.5);
  const near = [row, row + 1].map((r) => `${Math.round(x / Math.sqrt(3) - r / 2)},${r}`);
  const [upper, lower] = near.map(cellCentre).map(([across, down]) => Math.hypot(across - x, down - y));
  return near[upper <= lower ? 0 : 1];
}

function isInHand(spot) {
  return !spot.includes(",");
}

function hexagon(pen, x, y, radius, ...style) {
  shape(pen, x, y, polygon(6, radius, TURN / 12), ...style);
}

/** `piece` is a name such as wA2, or wA for the kind. Round joins give the corners. */
function paintTile(pen, piece, size) {
  const side = sideOf(piece);
  const { face, edge } = TILES[side];
  pen.translate(size / 2, size / 2);
  pen.scale(size / 2 / TILE_REACH / 16, size / 2 / TILE_REACH / 16);
  hexagon(pen, 0, 1.5, 13.6, edge, edge, 3.4);
  hexagon(pen, 0, 0, 13.6, face, side ? "#62656f" : edge, 3.4);
  hexagon(pen, 0, 0, 13.6, face, face, 2.5);
  drawBug(pen, BUGS[piece[1]], side, face);
  if (piece[2]) label(pen, piece[2], -10, -4, 5, side ? "#a9adb6" : "#7d7358");
}

/** The table's scale keeps changing, so a tile is shrunk from a sprite of the next of a few sizes. */
function drawTile(pen, piece, x, y, radius) {
  const reach = radius * TILE_REACH;
  const pixels = Math.max(2 * reach * pen.getTransform().a, 1);
  const size = Math.ceil(Math.SQRT2 ** Math.ceil(2 * Math.log2(pixels) + 0.5));
  pen.drawImage(sprite(piece, size, size, (own) => paintTile(own, piece, size)), x - reach, y - reach, 2 * reach, 2 * reach);
}

/** `places` maps each placed piece to its x, y and level. Gives a copy, with this piece on a cell. */
function withLanding(places, piece, spot) {
  const [after, [x, y]] = [new Map(places), cellCentre(spot)];
  after.delete(piece);
  return after.set(piece, [x, y, stackAt(after, x, y).length]);
}

/** Bottom first, since a piece that moves goes to the end of its map. */
function stackAt(places, x, y) {
  const here = ([, place]) => Math.hypot(place[0] - x, place[1] - y) < 0.87;
  return [...places].filter(here).map(([piece]) => piece);
}

/** The left, top, right and bottom of these points, and of a `margin` around them. */
function hiveBounds(points, margin = 0) {
  const [xs, ys] = [0, 1].map((axis) => (points.length ? points.map((at) => at[axis]) : [0]));
  return [Math.min(...xs) - margin, Math.min(...ys) - margin, Math.max(...xs) + margin, Math.max(...ys) + margin];
}

/** Gives each kind, with its place and how many are left. */
function drawHand(view, pieces, places, y, radius) {
  const { pen, width, dark } = view;
  const kinds = [...new Set(pieces.map((piece) => piece.slice(0, 2)))];
  return kinds.map((kind, slot) => {
    const x = width / 2 + (slot - (kinds.length - 1) / 2) * radius * 2.2;
    const count = pieces.filter((piece) => piece.startsWith(kind) && !places.has(piece)).length;
    if (count) drawTile(pen, kind, x, y, radius);
    else hexagon(pen, x, y, radius * 0.9, dark ? "#0000001c" : "#0000000c");
    if (count > 1) {
      const [left, top] = [x + radius * 0.72, y + radius * 0.68];
      disc(pen, left, top, radius * 0.36, dark ? "#cfd5dd" : "#4d5560");
      label(pen, count, left, top + 0.5, radius * 0.52, dark ? "#111418" : "#fff");
    }
    return [kind, { x, y, radius, count }];
  });
}

/** Each cell gives three of its sides. A line of one pixel is much the fastest to draw. */
function drawTable(pen, [left, top, right, bottom], colour) {
  const half = Math.sqrt(3) / 2;
  pen.beginPath();
  for (let r = Math.floor(top / 1.5); r <= bottom / 1.5 + 1; r++) {
    for (let q = Math.floor(left / Math.sqrt(3) - r / 2); hexCentre(q - 1, r)[0] <= right; q++) {
      const [x, y] = hexCentre(q, r);
      pen.moveTo(x - half, y + 0.5);
      pen.lineTo(x - half, y - 0.5);
      pen.lineTo(x, y - 1);
      pen.lineTo(x + half, y - 0.5);
    }
  }
  ink(pen, null, colour, 0.99 / pen.getTransform().a);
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

/** Overlays are drawn in pixels, since they reach from the hands to the table. */
function drawHiveOverlays(pen, layout, last, overlays) {
  const { selected, targets = [], cursor, ghost, carried, candidates = [], line: steps = [], mark, better } = overlays;
  const outline = (spot, size, fill, stroke) => {
    const { x, y, radius } = layout.placeOf(spot);
    hexagon(pen, x, y, radius * size, fill, stroke, Math.max(radius * 0.1, 2));
  };
  const tile = ({ piece, to }, opacity) => {
    const { x, y, radius } = layout.placeOf(to);
    pen.globalAlpha = opacity;
    drawTile(pen, piece, x, y, radius * 0.86);
    pen.globalAlpha = 1;
  };
  const pointAt = (step, colour, width) => {
    const [from, to] = [step.from, step.to].map(layout.placeOf);
    if (step.from !== step.to) arrow(pen, [from.x, from.y], [to.x, to.y], colour, to.radius * width, to.radius * 0.45);
  };
  const tag = (spot, text, colour, earlier = 0) => {
    const { x, y, radius } = layout.placeOf(spot);
    const [size, angle] = [Math.max(radius * 0.38, 9), TURN * (earlier / 6 - 1 / 8)];
    badge(pen, text, x + radius * 0.7 * Math.cos(angle), y + radius * 0.7 * Math.sin(angle), size, colour);
  };
  const sharing = (list, at) => list.slice(0, at).filter((step) => step.to === list[at].to).length;
  for (const spot of targets) outline(spot, 0.8, `${BEST}44`, "#19a85b");
  if (selected) outline(selected, 0.98, null, "#19a85b");
  if (steps.length) {
    for (const step of steps) if (step.to && !isInHand(step.from)) pointAt(step, `${OTHER}88`, 0.12);
    steps.forEach(({ to }, at) => to && tag(to, at + 1, at ? OTHER : BEST, sharing(steps, at)));
  } else {
    const advice = [...(better ? [{ step: better }] : []), ...candidates].filter(({ step }) => step.to);
    const advised = advice.map(({ step }) => step);
    for (const [rank, step] of [...advised.entries()].reverse()) {
      if (isInHand(step.from)) tile(step, 0.6);
      if (!rank) outline(step.to, 0.9, null, "#19a85b");
      if (!rank || !isInHand(step.from)) pointAt(step, `${rank ? OTHER : BEST}c0`, rank ? 0.15 : 0.22);
    }
    advice.forEach(({ step, winRate = null }, rank) => {
      if (winRate !== null) tag(step.to, spellWinRate(winRate), rank ? OTHER : BEST, sharing(advised, rank));
    });
    if (mark && last) tag(last, MARKS[mark].sign, MARKS[mark].colour);
  }
  if (ghost?.to) tile(ghost, 0.6);
  if (carried) drawTile(pen, carried.step.piece, carried.x, carried.y, layout.placeOf(carried.step.to).radius * 0.86);
  if (cursor) outline(cursor, 1.08, null, FOCUS);
}

/** `origin` is the first cell's centre in pixels, and `band` the height of a hand. */
function hiveLayout({ height }, places, slots, origin, scale, band) {
  const around = ([x, y]) => polygon(6, Math.sqrt(3)).map(([angle, far]) => cellAt(x + far * Math.cos(angle), y + far * Math.sin(angle)));
  const cells = [...places.values()].flatMap((place) => [cellAt(...place), ...around(place)]);
  const spell = (piece) => `${["white", "black"][sideOf(piece)]} ${BUGS[piece[1]].name} (${piece})`;
  return {
    spots: [...new Set(cells.length ? cells : ["0,0"]), ...[...slots.keys()].filter((kind) => slots.get(kind).count)],
    spotAt(x, y) {
      if (y >= band && y <= height - band) return cellAt((x - origin[0]) / scale, (y - origin[1]) / scale);
      const near = (slot) => Math.abs(slot.x - x) <= slot.radius * 1.1 && Math.abs(slot.y - y) <= band / 2;
      return [...slots].find(([, slot]) => slot.count && near(slot))?.[0] ?? null;
    },
    placeOf(spot) {
      if (isInHand(spot)) return slots.get(spot);
      const [x, y] = cellCentre(spot);
      const lift = Math.max(stackAt(places, x, y).length - 1, 0) * LIFT;
      return { x: origin[0] + x * scale, y: origin[1] + (y - lift) * scale, radius: scale };
    },
    describe(spot) {
      if (isInHand(spot)) return `${spell(spot)}: ${slots.get(spot).count} in hand`;
      return stackAt(places, ...cellCentre(spot)).reverse().map(spell).join(", on ");
    },
  };
}

/** The piece `moved` is `phase` of the way from its place `before` to its place `after`. */
function drawHiveTable(view, { hands, before, after, moved, phase, bounds }, overlays) {
  const { pen, width, height, dark } = view;
  const previewed = (overlays.line ?? []).filter(({ to }) => to);
  const places = previewed.reduce((sofar, { piece, to }) => withLanding(sofar, piece, to), after);
  const handRadius = Math.min(width / 19, height / 20, 28);
  const band = Math.round(handRadius * 2.6);
  const near = overlays.flipped ? 1 : 0;
  box(pen, 0, 0, width, height, 6, dark ? "#414b57" : "#dbe0d9");
  box(pen, 0, band, width, height - 2 * band, 0, dark ? "#4d5966" : "#e9ede6");
  const slots = new Map([
    ...drawHand(view, hands[1 - near], places, band / 2, handRadius),
    ...drawHand(view, hands[near], places, height - band / 2, handRadius),
  ]);
  const reached = [...previewed, overlays.better].filter((step) => step?.to).map(({ to }) => cellCentre(to));
  const [left, top, right, bottom] = hiveBounds([bounds.slice(0, 2), bounds.slice(2), ...reached]);
  const scale = Math.min(width / (right - left + 2.4), (height - 2 * band) / (bottom - top + 2.8), 46);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const [across, down] = [width / 2 / scale, height / 2 / scale];
  const origin = [width / 2 - x * scale, height / 2 - y * scale];
  pen.save();
  box(pen, 0, band, width, height - 2 * band, 0);
  pen.clip();
  pen.transform(scale, 0, 0, scale, ...origin);
  drawTable(pen, [x - across, y - down, x + across, y + down], dark ? "#ffffff26" : "#00000026");
  drawHive(pen, before, places, previewed.length ? null : moved, phase, dark ? "#ffa94d" : "#e8590c");
  pen.restore();
  const layout = hiveLayout(view, places, slots, origin, scale, band);
  drawHiveOverlays(pen, layout, moved && cellAt(...after.get(moved)), overlays);
  return layout;
}

/** The view holds every cell beside the hive, so that it stays still while a move is chosen. */
function drawHivePosition(view, { hands, stacks, last }, overlays = {}, phase = 1) {
  const pieces = Object.entries(stacks).flatMap(([spot, stack]) => stack.map((piece, level) => [piece, [...cellCentre(spot), level]]));
  const after = new Map(pieces);
  const before = last?.to && !isInHand(last.from) ? withLanding(after, last.piece, last.from) : new Map();
  const bounds = hiveBounds([...after.values()], 1.5);
  return drawHiveTable(view, { hands, before, after, moved: last?.piece, phase, bounds }, overlays);
}

function hiveReplay({ hands, landings }) {
  const frames = [new Map()];
  for (const landing of landings) {
    frames.push(landing ? withLanding(frames.at(-1), landing[0], landing.slice(1).join()) : frames.at(-1));
  }
  const boundsAt = (frame) => {
    const near = frames.slice(Math.max(frame - FORESIGHT, 0), frame + FORESIGHT);
    return hiveBounds(near.flatMap((places) => [...places.values()]));
  };
  return {
    pace: 1.5,
    colours: BOARDS.hive.colours,
    legend: "The last move is outlined. Small tiles show what lies under a stack.",
    draw(view, at, overlays) {
      const { last, next, phase } = between(at);
      const goal = boundsAt(next);
      const bounds = boundsAt(last).map((edge, i) => mix(edge, goal[i], phase));
      const [before, after, moved] = [frames[Math.max(next - 1, 0)], frames[next], landings[next - 1]?.[0]];
      return pointedWords(view, drawHiveTable(view, { hands, before, after, moved, phase, bounds }, overlays));
    },
  };
}

BOARDS.hive = { colours: ["#c98a12", "#6f7ff0"], drawPosition: drawHivePosition, replay: hiveReplay };
