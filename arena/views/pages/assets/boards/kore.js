// Kore: the kore in each cell, shipyards, and fleets with the routes that their plans give.

const FLEET_FIELDS = ["id", "owner", "cell", "ships", "cargo", "heading", "plan", "route", "along"];
const YARD_FIELDS = ["id", "owner", "cell", "ships", "spawnLimit"];
const ROUTE_FADE = 24; // steps ahead, over which a route fades to its faintest

function named(rows, fields) {
  return rows.map((row) => Object.fromEntries(fields.map((field, at) => [field, row[at]])));
}

/** Turns cell numbers into pixels, on a board that wraps. */
class Torus {
  constructor(size, cell) {
    this.size = size;
    this.cell = cell;
  }

  centre(index) {
    return [index % this.size, Math.floor(index / this.size)].map((far) => (far + 0.5) * this.cell);
  }

  /** The point at `share` of the way from a cell to another, which may lie over an edge. */
  toward(from, to, share) {
    const goal = this.centre(to);
    return this.centre(from).map((far, axis) => far + share * wrappedStep(far, goal[axis], this.size * this.cell));
  }
}

function drawKore(view, torus, amounts, richest) {
  const { pen, dark } = view;
  const { size, cell } = torus;
  box(pen, 0, 0, size * cell, size * cell, 0, dark ? "#0c111b" : "#f5f4ee");
  gridLines(pen, size, size, cell, dark ? "#ffffff0d" : "#0000000d");
  amounts.forEach((amount, index) => {
    if (amount <= 0) return;
    const share = Math.min(amount / Math.max(richest, 1), 1);
    const [side, [x, y]] = [cell * mix(0.1, 0.86, Math.sqrt(share)), torus.centre(index)];
    pen.globalAlpha = mix(0.3, 0.62, share);
    box(pen, x - side / 2, y - side / 2, side, side, side / 4, dark ? "#cdb26a" : "#bf9b30");
  });
  pen.globalAlpha = 1;
}

/** Each player's routes run a little off the centres, so that none hides another's. */
function drawRoute(pen, torus, fleet, { cells, converts }, chosen) {
  const [colour, { cell }] = [SIDE_COLOURS[fleet.owner], torus];
  const [shift, width] = [cell * [-0.05, 0.05, -0.15, 0.15][fleet.owner], cell * (chosen ? 0.16 : 0.06)];
  pen.save();
  pen.translate(shift, shift);
  pen.lineCap = "butt";
  for (let at = fleet.along; at + 1 < cells.length; at++) {
    const [from, to] = [cells[at], cells[at + 1]];
    pen.globalAlpha = chosen ? 1 : mix(0.75, 0.12, Math.min((at - fleet.along) / ROUTE_FADE, 1));
    line(pen, [torus.centre(from), torus.toward(from, to, 0.5)], colour, width);
    line(pen, [torus.toward(to, from, 0.5), torus.centre(to)], colour, width);
  }
  pen.restore();
  if (converts) {
    pen.setLineDash([cell / 8, cell / 6]);
    shape(pen, ...torus.centre(cells.at(-1)), polygon(4, cell * 0.58, TURN / 8), null, colour, cell / 14);
    pen.setLineDash([]);
  }
}

function drawYard(pen, [x, y], cell, yard, outline) {
  const side = cell * 1.02;
  box(pen, x - side / 2, y - side / 2, side, side, side / 6, SIDE_COLOURS[yard.owner], outline, cell / 16);
  label(pen, yard.ships, x, y + cell / 40, cell * (yard.ships < 1000 ? 0.46 : 0.36), "#fff");
}

/** A drop whose point leads, and which grows with the ships. */
function drawFleet(pen, [x, y], cell, fleet, outline) {
  const radius = cell * Math.min(0.25 + 0.032 * Math.log(Math.max(fleet.ships, 1)), 0.44);
  const ahead = ((fleet.heading - 1) * TURN) / 4;
  pen.beginPath();
  pen.arc(x, y, radius, ahead + 0.9, ahead - 0.9);
  pen.lineTo(x + 1.6 * radius * Math.cos(ahead), y + 1.6 * radius * Math.sin(ahead));
  pen.closePath();
  ink(pen, SIDE_COLOURS[fleet.owner], outline, cell / 22);
  label(pen, fleet.ships, x, y + cell / 50, radius * (fleet.ships < 100 ? 1.15 : 0.92), "#fff");
}

/** As Kaggle's helpers give it, with y counted from the bottom. */
function spellCell(index, size) {
  return `(${index % size}, ${size - 1 - Math.floor(index / size)})`;
}

function korePiecesOf(frame) {
  const kind = (noun) => (piece) => ({ ...piece, noun });
  return [...named(frame.fleets, FLEET_FIELDS).map(kind("fleet")), ...named(frame.yards, YARD_FIELDS).map(kind("shipyard"))];
}

function spellKorePiece(piece, { sides }) {
  const more = piece.noun === "fleet" ? `${piece.cargo} kore, plan ${piece.plan || "done"}` : `spawns up to ${piece.spawnLimit}`;
  return `${piece.noun} ${piece.id} of ${sides[piece.owner].name}: ${piece.ships} ships, ${more}`;
}

/** Where and how a piece ends, given its state in the frame before this one. */
function koreFate(scene, { events }, piece, frame) {
  const point = (index) => [index % scene.size, Math.floor(index / scene.size)];
  const fight = events.find((event) => event.frame === frame && event.pieces.includes(piece.id));
  if (fight) return { fate: fight.text, end: fight.point };
  const own = korePiecesOf(scene.frames[frame]).filter(({ owner }) => owner === piece.owner);
  const goal = scene.routes[piece.route]?.cells[piece.along + 1] ?? piece.cell;
  const host = own.find(({ cell }) => cell === goal);
  if (host && piece.noun === "fleet") {
    const known = scene.frames[frame - 1].yards.some(([id]) => id === host.id);
    const verb = host.noun === "fleet" ? "joins" : known || goal !== piece.cell ? "docks at" : "becomes";
    return { fate: `It ${verb} ${host.noun} ${host.id} at ${spellCell(goal, scene.size)}.`, end: point(goal) };
  }
  const near = events.find((event) => event.frame === frame && event.pieces.length && `${event.point}` === `${point(goal)}`);
  if (near) return { fate: near.text, end: near.point };
  return { fate: own.length ? "It is lost." : "It leaves the game with its player." };
}

/** See tracker.js. */
function korePieces(scene, replayData) {
  const { size, frames } = scene;
  const pieceAt = (frame, id) => korePiecesOf(frames[frame]).find((piece) => piece.id === id);
  return {
    noun: "fleet",
    at: (frame, x, y) => [...new Set([
      ...korePiecesOf(frames[frame]).filter(({ cell }) => cell === y * size + x).map(({ id }) => id),
      ...replayData.events.filter((event) => event.frame === frame && `${event.point}` === `${x},${y}`).flatMap(({ pieces }) => pieces),
    ])].filter((id) => pieceAt(frame, id) ?? pieceAt(Math.max(frame - 1, 0), id)),
    lifeOf(id) {
      const states = frames.map((_, frame) => pieceAt(frame, id));
      const [first, last] = [states.findIndex(Boolean), states.findLastIndex(Boolean)];
      if (first < 0) return null;
      const cells = states.slice(first, last + 1).map(({ cell } = states[first]) => [cell % size, Math.floor(cell / size)]);
      const name = `${states[first].noun} ${id} of ${replayData.sides[states[first].owner].name}`;
      return { name, first, cells, ...(last + 1 < frames.length && koreFate(scene, replayData, states[last], last + 1)) };
    },
    describe(id, frame) {
      const piece = pieceAt(frame, id);
      return piece ? `${spellKorePiece(piece, replayData)}, at ${spellCell(piece.cell, size)}` : `${id} is missing`;
    },
  };
}

function koreReplay(scene, replayData) {
  const { size } = scene;
  return {
    pace: 5,
    grid: [size, size],
    pieces: korePieces(scene, replayData),
    legend: "Gold: kore. Squares: shipyards, dashed if planned. Drops: fleets. "
      + "Lines: flight plans. Stars: fights.",
    draw(view, at, { selected }) {
      const { pen } = view;
      const { last, next, phase } = between(at);
      const { cell, pointed } = enterGrid(view, size, size);
      const [torus, frame, outline] = [new Torus(size, cell), scene.frames[next], view.dark ? "#05080c" : "#fff"];
      const [fleets, yards] = [named(frame.fleets, FLEET_FIELDS), named(frame.yards, YARD_FIELDS)];
      const before = new Map(named(scene.frames[last].fleets, FLEET_FIELDS).map((each) => [each.id, each.cell]));
      const chosen = pointed ? Math.floor(pointed.y) * size + Math.floor(pointed.x) : null;
      const here = (piece) => piece.cell === chosen;
      drawKore(view, torus, frame.kore, scene.richest);
      for (const fleet of fleets) drawRoute(pen, torus, fleet, scene.routes[fleet.route], here(fleet) || fleet.id === selected?.id);
      for (const yard of yards) drawYard(pen, torus.centre(yard.cell), cell, yard, outline);
      for (const fleet of fleets) {
        const place = torus.toward(fleet.cell, before.get(fleet.id) ?? fleet.cell, 1 - phase);
        drawFleet(pen, place, cell, fleet, outline);
      }
      const fights = replayData.events.filter((event) => event.frame === last && event.pieces.length);
      for (const { point } of fights) {
        const corners = polygon(16, cell * 0.95).map(([angle, far], corner) => [angle, corner % 2 ? far * 0.65 : far]);
        shape(pen, ...point.map((far) => (far + 0.5) * cell), corners, "#ffc93344", "#d9480f", 1.5);
      }
      if (selected) drawSelection(view, [size, size], cell, selected);

      if (!pointed) return null;
      return [
        `${spellCell(chosen, size)}, cell ${chosen}: ${frame.kore[chosen]} kore`,
        ...korePiecesOf(frame).filter(here).map((piece) => spellKorePiece(piece, replayData)),
        ...fights.filter(({ point: [x, y] }) => y * size + x === chosen).map(({ text }) => text),
      ].join(" · ");
    },
  };
}

BOARDS.kore = { replay: koreReplay };
