// Halite III: the sea shaded by its halite, with ships, shipyards, dropoffs and wrecks.

const SEAS = {
  light: [[250, 250, 247], [214, 226, 229], [139, 170, 181], [44, 76, 96]],
  dark: [[6, 10, 17], [26, 46, 62], [72, 112, 130], [200, 232, 236]],
};
const RICH = 1000; // halite in a cell, for the strongest shade
const WRECK_TURNS = 4; // for which a wreck stays in view

/** Gives the cells at any frame, by applying the changes since the last one asked for. */
function haliteField(scene) {
  let [cells, reached] = [[], Infinity];
  return (frame) => {
    if (frame < reached) [cells, reached] = [[...scene.halite], -1];
    while (reached < frame) {
      const changes = scene.frames[++reached].cells;
      for (let at = 0; at < changes.length; at += 3) {
        cells[changes[at + 1] * scene.size[0] + changes[at]] = changes[at + 2];
      }
    }
    return cells;
  };
}

function shipsOf(frame) {
  const ships = new Map();
  frame.ships.forEach((numbers, owner) => {
    for (let at = 0; at < numbers.length; at += 5) {
      const [id, x, y, cargo, inspired] = numbers.slice(at, at + 5);
      ships.set(id, { id, owner, x, y, cargo, inspired });
    }
  });
  return ships;
}

function drawSea(view, [columns, rows], cells, cell) {
  const { pen, dark } = view;
  const image = new ImageData(columns, rows);
  for (let at = 0; at < columns * rows; at++) {
    image.data.set([...shade(dark ? SEAS.dark : SEAS.light, Math.sqrt(cells[at] / RICH) || 0), 255], 4 * at);
  }
  const sheet = element("canvas", { width: columns, height: rows });
  sheet.getContext("2d").putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(sheet, 0, 0, columns * cell, rows * cell);
  if (cell >= 12) gridLines(pen, columns, rows, cell, dark ? "#00000038" : "#ffffff60");
}

function drawPort(pen, x, y, cell, { owner, shipyard }, outline) {
  const [colour, reach] = [SIDE_COLOURS[owner], Math.max(cell * 0.82, 7.5)];
  const corners = (radius) => polygon(4, radius, shipyard ? TURN / 8 : 0);
  disc(pen, x, y, reach * 1.8, `${colour}38`);
  shape(pen, x, y, corners(reach * (shipyard ? 1.15 : 1)), colour, outline, 1.5);
  shape(pen, x, y, corners(reach * 0.45), "#fff");
}

function drawShip(pen, x, y, cell, ship, capacity, outline) {
  const radius = cell * (cell < 12 ? 0.52 : 0.44);
  disc(pen, x, y, radius, SIDE_COLOURS[ship.owner], outline, Math.min(cell / 14, 1.2));
  disc(pen, x, y, radius * 0.62 * Math.sqrt(clamp(ship.cargo / capacity, 0, 1)), "#fff6d6");
}

function drawWreck(pen, x, y, cell, age) {
  const reach = Math.max(cell * 0.8, 6) * (1 + age / 8);
  const corners = polygon(16, reach).map(([angle, far], at) => [angle, at % 2 ? far / 2.2 : far]);
  pen.globalAlpha = 1 - age / WRECK_TURNS;
  shape(pen, x, y, corners, "#ffc933", "#d9480f", 1);
  pen.globalAlpha = 1;
}

function spellShip(ship, { sides }) {
  return `ship ${ship.id} of ${sides[ship.owner].name}, carrying ${ship.cargo}${ship.inspired ? ", inspired" : ""}`;
}

/** The wrecks in a cell that are in view at this frame, the newest first. */
function wrecksAt({ events }, frame, x, y) {
  const shown = (event) => event.kind !== "dropoff" && event.frame <= frame && event.frame > frame - WRECK_TURNS;
  return events.filter((event) => shown(event) && event.point[0] === x && event.point[1] === y).reverse();
}

/** See tracker.js. A ship that sinks as it is built is in no frame, only in its wreck. */
function halitePieces(scene, replayData) {
  const shipAt = (frame, id) => {
    for (const [owner, numbers] of scene.frames[frame].ships.entries()) {
      const at = numbers.findIndex((number, index) => index % 5 === 0 && String(number) === id);
      if (at >= 0) return { id, owner, x: numbers[at + 1], y: numbers[at + 2], cargo: numbers[at + 3], inspired: numbers[at + 4] };
    }
  };
  return {
    noun: "ship",
    at: (frame, x, y) => [
      ...[...shipsOf(scene.frames[frame]).values()].filter((ship) => ship.x === x && ship.y === y).map(({ id }) => String(id)),
      ...wrecksAt(replayData, frame, x, y).flatMap(({ pieces }) => pieces),
    ],
    lifeOf(id) {
      const states = scene.frames.map((_, frame) => shipAt(frame, id));
      const [first, last] = [states.findIndex(Boolean), states.findLastIndex(Boolean)];
      const end = replayData.events.findLast(({ pieces }) => pieces.includes(id));
      if (first < 0) return end ? { name: `ship ${id}`, first: end.frame, cells: [], end: end.point, fate: end.text } : null;
      const cells = states.slice(first, last + 1).map((ship = states[first]) => [ship.x, ship.y]);
      const fate = end?.text ?? (last + 1 < states.length ? "It leaves the game with its player." : null);
      return { name: `ship ${id} of ${replayData.sides[states[first].owner].name}`, first, cells, end: end?.point, fate };
    },
    describe(id, frame) {
      const ship = shipAt(frame, id);
      return ship ? `${spellShip(ship, replayData)}, at (${ship.x}, ${ship.y})` : `ship ${id} is missing`;
    },
  };
}

function haliteReplay(scene, replayData) {
  const [columns, rows] = scene.size;
  const fieldAt = haliteField(scene);
  const ports = [
    ...scene.shipyards.map(([x, y], owner) => ({ x, y, owner, frame: 0, shipyard: true })),
    ...scene.frames.flatMap(({ dropoffs }, frame) => dropoffs.map(([x, y, owner]) => ({ x, y, owner, frame }))),
  ];
  return {
    pace: 10,
    grid: scene.size,
    pieces: halitePieces(scene, replayData),
    legend: "Shading is halite, and discs are ships with their cargo. "
      + "Squares: shipyards. Diamonds: dropoffs. Stars: wrecks.",
    draw(view, at, { selected }) {
      const { pen } = view;
      const { last, next, phase } = between(at);
      const { cell, pointed } = enterGrid(view, columns, rows);
      const centre = (x, y) => [(x + 0.5) * cell, (y + 0.5) * cell];
      const [cells, outline] = [fieldAt(next), view.dark ? "#05080c" : "#fff"];
      const [before, ships] = [shipsOf(scene.frames[last]), shipsOf(scene.frames[next])];
      const built = ports.filter(({ frame }) => frame <= next);
      drawSea(view, scene.size, cells, cell);
      for (const port of built) drawPort(pen, ...centre(port.x, port.y), cell, port, view.dark ? "#fff" : "#1f2328");
      for (const ship of ships.values()) {
        const from = before.get(ship.id) ?? ship;
        const x = ship.x - wrappedStep(from.x, ship.x, columns) * (1 - phase);
        const y = ship.y - wrappedStep(from.y, ship.y, rows) * (1 - phase);
        drawShip(pen, ...centre(x, y), cell, ship, scene.capacity, outline);
      }
      for (let frame = Math.max(last - WRECK_TURNS + 1, 0); frame <= last; frame++) {
        for (const wreck of scene.frames[frame].wrecks) drawWreck(pen, ...centre(...wreck), cell, at - frame);
      }
      if (selected) drawSelection(view, scene.size, cell, selected);

      if (!pointed) return null;
      const [x, y] = [Math.floor(pointed.x), Math.floor(pointed.y)];
      const here = (piece) => piece.x === x && piece.y === y;
      const owner = (piece) => replayData.sides[piece.owner].name;
      box(pen, x * cell, y * cell, cell, cell, 0, null, view.dark ? "#fff" : "#000", 1.5);
      return [
        `(${x}, ${y}): ${cells[y * columns + x]} halite`,
        ...built.filter(here).map((port) => `${port.shipyard ? "shipyard" : "dropoff"} of ${owner(port)}`),
        ...[...ships.values()].filter(here).map((ship) => spellShip(ship, replayData)),
        ...wrecksAt(replayData, last, x, y).map(({ frame, text }) => `turn ${frame}: ${text}`),
      ].join(" · ");
    },
  };
}

BOARDS.halite = { replay: haliteReplay };
