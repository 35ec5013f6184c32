// Small tools for the boards. A game's script in boards/ puts an object in BOARDS. Its function
// `replay(scene, replayData)` gives:
//   pace             frames a second, at normal speed
//   legend           what the marks mean
//   colours          of the sides, if not SIDE_COLOURS
//   draw(view, at, overlays)   paints the frame `at`, which is fractional between two frames, and
//                    returns any words for what lies under `view.pointer`
//   grid, pieces     if it can be zoomed, and its pieces selected: see stage.js and tracker.js
// A turn-based game also has `drawPosition`, which overlays.js describes.

const BOARDS = {};
const SIDE_COLOURS = ["#2f86f0", "#ea4d3d", "#1fa65a", "#b565e8"];
const TRAIL_FRAMES = 60; // of a selected piece
const TURN = 2 * Math.PI;
const SPRITES = new Map();
const MAX_SPRITE_PIXELS = 16e6;
let spritePixels = 0;

/** Clears a canvas, and makes it sharp at its present size. `pointer` is { x, y } or null. */
function viewOf(canvas, pointer = null, dark = matchMedia("(prefers-color-scheme: dark)").matches) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height, dark, pointer };
}

/** A picture that `paint(pen)` makes once, since copying is much faster. `key` tells it from others of its size. */
function sprite(key, width, height, paint) {
  const name = `${key} ${width} ${height}`;
  if (!SPRITES.has(name)) {
    if (spritePixels > MAX_SPRITE_PIXELS) {
      SPRITES.clear();
      spritePixels = 0;
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: Math.max(width, 1), height: Math.max(height, 1) });
    paint(Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" }));
    SPRITES.set(name, canvas);
    spritePixels += width * height;
  }
  return SPRITES.get(name);
}

/** Does as `paint(pen)` would with its origin at x and y, through a sprite of the box that it paints in. */
function stamp(pen, key, x, y, [left, top, right, bottom], paint) {
  const { a: scale, e, f } = pen.getTransform();
  const [before, above] = [left, top].map((far) => Math.ceil(-far * scale));
  const picture = sprite(`${key} ${scale}`, before + Math.ceil(right * scale), above + Math.ceil(bottom * scale), (own) => {
    own.setTransform(scale, 0, 0, scale, before, above);
    paint(own);
  });
  pen.resetTransform(); // whole pixels keep it sharp
  pen.drawImage(picture, Math.round(e + x * scale) - before, Math.round(f + y * scale) - above);
  pen.setTransform(scale, 0, 0, scale, e, f);
}

function mix(from, to, share) {
  return from + (to - from) * share;
}

/** The frames on either side of `at`, and how far it is from the first to the second. */
function between(at) {
  const next = Math.ceil(at);
  return { last: Math.floor(at), next, phase: at === next ? 1 : at - Math.floor(at) };
}

/** The shorter way from one coordinate to another, on a circle of this length. */
function wrappedStep(from, to, length) {
  return to - from - length * Math.round((to - from) / length);
}

/** Fills and strokes the current path, each if it has a colour. */
function ink(pen, fill, stroke, width = 1) {
  if (fill) {
    pen.fillStyle = fill;
    pen.fill();
  }
  if (stroke) {
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.stroke();
  }
}

function disc(pen, x, y, radius, ...style) {
  pen.beginPath();
  pen.arc(x, y, Math.max(radius, 0), 0, TURN);
  ink(pen, ...style);
}

function box(pen, x, y, width, height, radius, ...style) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, radius);
  ink(pen, ...style);
}

function trace(pen, points) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
}

function line(pen, points, colour, width) {
  trace(pen, points);
  ink(pen, null, colour, width);
}

/** A closed shape with its corners at these [angle, distance] pairs from a centre. */
function shape(pen, x, y, corners, ...style) {
  trace(pen, corners.map(([angle, far]) => [x + far * Math.cos(angle), y + far * Math.sin(angle)]));
  pen.closePath();
  ink(pen, ...style);
}

function polygon(sides, radius, start = 0) {
  return Array.from({ length: sides }, (_, at) => [start + (TURN * at) / sides, radius]);
}

function cross(pen, x, y, arm, colour, width) {
  line(pen, [[x - arm, y - arm], [x + arm, y + arm]], colour, width);
  line(pen, [[x - arm, y + arm], [x + arm, y - arm]], colour, width);
}

/** Centred text, with a halo if it must stand out from a busy ground. */
function label(pen, text, x, y, size, colour, halo) {
  pen.font = `600 ${size}px system-ui, Arial, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  if (halo) {
    pen.strokeStyle = halo;
    pen.lineWidth = size / 4;
    pen.strokeText(text, x, y);
  }
  pen.fillStyle = colour;
  pen.fillText(text, x, y);
}

/** The colour at `share` of the way along evenly spaced [red, green, blue] stops. */
function shade(stops, share) {
  const { last, next, phase } = between(clamp(share, 0, 1) * (stops.length - 1));
  return stops[last].map((part, at) => Math.round(mix(part, stops[next][at], phase)));
}

/**
 * Centres a grid of square cells in the view, moves the origin to its corner and clips to it. A
 * view with a `zoom` keeps its `centre`, in cells, as near the middle as the grid's edges allow.
 * Gives the side of a cell, that corner, and the place of the pointer in cells if it is on the grid.
 */
function enterGrid(view, columns, rows) {
  const { pen, width, height, pointer, zoom = 1, centre = [0, 0] } = view;
  const cell = zoom * Math.min(width / columns, height / rows);
  const start = (room, cells, middle) => {
    const spare = room - cell * cells;
    return Math.round(spare >= 0 ? spare / 2 : clamp(room / 2 - cell * middle, spare, 0));
  };
  const [left, top] = [start(width, columns, centre[0]), start(height, rows, centre[1])];
  pen.translate(left, top);
  box(pen, 0, 0, cell * columns, cell * rows, 6);
  pen.clip();
  const [x, y] = pointer ? [(pointer.x - left) / cell, (pointer.y - top) / cell] : [-1, -1];
  view.placed = { cell, left, top, pointed: x >= 0 && y >= 0 && x < columns && y < rows ? { x, y } : null };
  return view.placed;
}

/** The path of a selected piece over a grid that wraps, and a ring where it is or was last. */
function drawSelection(view, grid, cell, { place, trail, gone }) {
  const { pen, dark } = view;
  const [colour, halo] = dark ? ["#fff", "#000"] : ["#14171b", "#fff"];
  const centre = (point) => point.map((far) => (far + 0.5) * cell);
  const halfway = (from, to) => from.map((far, axis) => far + wrappedStep(far, to[axis], grid[axis]) / 2);
  const recent = trail.slice(-TRAIL_FRAMES);
  recent.slice(1).forEach((to, at) => {
    pen.globalAlpha = mix(0.85, 0.15, (recent.length - 2 - at) / TRAIL_FRAMES);
    for (const [end, other] of [[recent[at], to], [to, recent[at]]]) {
      if (end !== recent.at(-1)) line(pen, [end, halfway(end, other)].map(centre), colour, clamp(cell / 10, 1.5, 3));
    }
  });
  pen.globalAlpha = 1;
  if (gone) pen.setLineDash([5, 6]);
  for (const style of [[halo, 5], [colour, 2.5]]) disc(pen, ...centre(place), Math.max(cell * 0.8, 9), null, ...style);
  pen.setLineDash([]);
}

function gridLines(pen, columns, rows, cell, colour) {
  pen.fillStyle = colour;
  for (let x = 1; x < columns; x++) pen.fillRect(x * cell - 0.5, 0, 1, rows * cell);
  for (let y = 1; y < rows; y++) pen.fillRect(0, y * cell - 0.5, columns * cell, 1);
}
