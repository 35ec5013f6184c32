// NERO: the field from above, north up, with its walls, its units and the shots that hit.

const SHOT_FRAMES = 4; // for which a shot stays in view
const TRACERS = [["#0b4fb0", "#a81f12"], ["#a9d2ff", "#ffb8a8"]]; // light or dark, then by side
const LEAST_VIEW = 300; // the view closes in on the living, but shows this much of the field
const STEADINESS = 25; // it holds so many frames on either side, so that it moves calmly

function unitAt(frame, side, place) {
  const [x, y, heading, damage] = frame.units[side].slice(4 * place, 4 * place + 4);
  return { side, place, x, y, heading, damage, alive: damage >= 0 };
}

function unitsOf(frame) {
  const team = (numbers, side) => Array.from({ length: numbers.length / 4 }, (_, at) => unitAt(frame, side, at));
  return frame.units.flatMap(team);
}

/** For each frame, the left, bottom and side of the square in view. */
function neroViews(scene) {
  const bounds = scene.frames.map((frame) => {
    const living = unitsOf(frame).filter(({ alive }) => alive);
    const [xs, ys] = ["x", "y"].map((axis) => (living.length ? living.map((unit) => unit[axis]) : [0, scene.side]));
    return [Math.min(...xs), Math.min(...ys), -Math.max(...xs), -Math.max(...ys)];
  });
  const over = (rows, merge) => rows.map((row, at) => {
    const near = rows.slice(Math.max(at - STEADINESS, 0), at + STEADINESS + 1);
    return row.map((_, edge) => merge(near.map((each) => each[edge])));
  });
  const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
  return over(over(bounds, (values) => Math.min(...values)), mean).map(([left, bottom, right, top]) => {
    const side = clamp(Math.max(-right - left, -top - bottom) + 50, LEAST_VIEW, scene.side);
    const start = (low, high) => clamp((low + high - side) / 2, 0, scene.side - side);
    return [start(left, -right), start(bottom, -top), side];
  });
}

function drawField(pen, scene, dark) {
  const { side } = scene;
  const wall = dark ? "#aab4c0" : "#4b535d";
  box(pen, 0, 0, side, side, 0, dark ? "#141b18" : "#eef1e4");
  gridLines(pen, side / 50, side / 50, 50, dark ? "#ffffff0c" : "#0000000c");
  box(pen, 0, 0, side, side, 0, null, wall, 4);
  for (const each of scene.walls) box(pen, ...each, 0, wall, wall, 1);
}

/** An arrowhead in a ring, of which as much is left as of its hit points. */
function drawUnit(pen, unit, size, health, turret, outline) {
  const [colour, ahead] = [SIDE_COLOURS[unit.side], (unit.heading * TURN) / 360];
  if (turret) shape(pen, unit.x, unit.y, polygon(4, size * 1.5, TURN / 8), null, colour, size / 5);
  if (health < 1) {
    pen.beginPath();
    pen.arc(unit.x, unit.y, size * 1.25, TURN / 4, TURN / 4 + TURN * Math.max(health, 0));
    ink(pen, null, `${colour}a0`, size / 5);
  }
  const corners = [[0, 1.1], [2.45, 1], [Math.PI, 0.35], [-2.45, 1]];
  shape(pen, unit.x, unit.y, corners.map(([angle, far]) => [ahead + angle, far * size]), colour, outline, size / 8);
}

function drawShots(pen, scene, units, at, size, dark) {
  const unit = (side, place) => units.find((each) => each.side === side && each.place === place);
  for (let frame = Math.max(Math.ceil(at) - SHOT_FRAMES + 1, 0); frame <= Math.ceil(at); frame++) {
    pen.globalAlpha = 0.8 * Math.min(1 - (at - frame) / SHOT_FRAMES, 1);
    for (const [side, shooter, target] of scene.frames[frame].hits) {
      const [from, to] = [unit(side, shooter), unit(1 - side, target)];
      line(pen, [[from.x, from.y], [to.x, to.y]], TRACERS[Number(dark)][side], size / 5);
      disc(pen, to.x, to.y, size * 0.45, "#ffc933");
    }
  }
  pen.globalAlpha = 1;
}

/** The whole field in a corner, with the part in view. */
function drawInset(pen, scene, [left, bottom, side], dark) {
  if (side > scene.side * 0.95) return;
  const margin = side / 50;
  pen.translate(left + margin, bottom + margin);
  pen.scale(side / scene.side / 8, side / scene.side / 8);
  const colour = dark ? "#aab4c0" : "#4b535d";
  box(pen, 0, 0, scene.side, scene.side, 0, dark ? "#0009" : "#fffb", colour, 8);
  for (const wall of scene.walls) box(pen, ...wall, 0, colour, colour, 14);
  box(pen, left, bottom, side, side, 0, `${colour}30`, colour, 8);
}

function neroReplay(scene, replayData) {
  const views = neroViews(scene);
  return {
    pace: 15,
    legend: "Arrows are units, and rings the hit points that the wounded have left. "
      + "Lines are shots that hit, and crosses the fallen.",
    draw(view, at) {
      const { pen, dark } = view;
      const { last, next, phase } = between(at);
      const square = views[last].map((value, index) => mix(value, views[next][index], phase));
      const [left, bottom, side] = square;
      const { cell: scale, pointed } = enterGrid(view, side, side);
      const size = Math.max(5.5, 5.5 / scale);
      const units = unitsOf(scene.frames[next]).map((unit) => {
        const from = unitAt(scene.frames[last], unit.side, unit.place);
        const heading = from.heading + phase * wrappedStep(from.heading, unit.heading, 360);
        return { ...unit, x: mix(from.x, unit.x, phase), y: mix(from.y, unit.y, phase), heading };
      });
      pen.transform(scale, 0, 0, -scale, -left * scale, (bottom + side) * scale);
      drawField(pen, scene, dark);
      for (const unit of units.filter(({ alive }) => !alive)) {
        cross(pen, unit.x, unit.y, size / 2.2, `${SIDE_COLOURS[unit.side]}70`, size / 4);
      }
      for (const unit of units.filter(({ alive }) => alive)) {
        const turret = scene.turrets[unit.side][unit.place];
        drawUnit(pen, unit, size, 1 - unit.damage / scene.hitpoints, turret, dark ? "#05080c" : "#fff");
      }
      drawShots(pen, scene, units, at, size, dark);
      drawInset(pen, scene, square, dark);

      if (!pointed) return null;
      const [x, y] = [left + pointed.x, bottom + side - pointed.y];
      const distance = (unit) => Math.hypot(unit.x - x, unit.y - y);
      const [unit] = units.filter((each) => distance(each) < 2 * size).sort((a, b) => distance(a) - distance(b));
      const state = unit?.alive ? `damage ${unit.damage} of ${scene.hitpoints}` : "dead";
      const words = unit ? ` · unit ${unit.place} of ${replayData.sides[unit.side].name}: ${state}` : "";
      return `(${Math.round(x)}, ${Math.round(y)})${words}`;
    },
  };
}

BOARDS.nero = { replay: neroReplay };
