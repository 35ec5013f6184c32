// What the boards of turn-based games share, for a replay and for live play. They know no rule.
//
// Load dom.js, paint.js, this file and any games' scripts in boards/. Then
//
//   BOARDS[game].drawPosition(view, frame, overlays)   paints one position, and gives its layout
//
// `view` comes from `viewOf(canvas, pointer)` in paint.js. The rest is made in Python, by the
// game's frames.py: `frame_of(board)` gives a frame, and `step_of(board, move)`,
// `steps_of(board, line)` and `legal_steps(board)` give steps.
//
// A spot is a string that names a point, a cell, or a kind of piece in a hand.
// A step is { move, name, side, from, to }: the move as the engine spells it and as people do, who
// makes it, and two spots. `from` is null if there is nothing to pick up, and a pass has no `to`.
//
// Every overlay may be left out:
//   selected     the spot of the piece that is picked up
//   targets      the spots that it may go to
//   cursor       the spot that the keyboard is on
//   ghost        a step that a click would make, drawn faintly
//   carried      { step, x, y }: that step's piece, dragged to a place in CSS pixels
//   candidates   [{ step, winRate }], best first; winRate is from 0 to 1, or text such as "M5"
//   line         steps, drawn as played and numbered, in place of the candidates and the mark
//   mark         a key of MARKS, drawn on the last move
//   better       the step that should have been played
//   flipped      true to put the second side's hand at the bottom
//
// A layout has, in CSS pixels from the canvas's corner:
//   spotAt(x, y)     the spot there, or null
//   placeOf(spot)    its centre and size, as { x, y, radius }
//   spots            all that the keyboard may visit; see spotToward
//   describe(spot)   words for it and for what is on it

const MARKS = {
  inaccuracy: { sign: "?!", colour: "#1f6fb5" },
  mistake: { sign: "?", colour: "#b35c00" },
  blunder: { sign: "??", colour: "#cc2a20" },
  "missed win": { sign: "×", colour: "#9037c4" },
};
const BEST = "#0d8043";
const OTHER = "#3567b5";
const FOCUS = "#0b6cff";

function spotCoordinates(spot) {
  return spot.split(",").map(Number);
}

function spellWinRate(winRate) {
  return typeof winRate === "number" ? String(Math.round(100 * winRate)) : (winRate ?? "");
}

/** White text on a disc. It is drawn large and scaled, since browsers round small fonts. */
function badge(pen, text, x, y, radius, colour) {
  pen.save();
  pen.translate(x, y);
  pen.scale(radius / 16, radius / 16);
  disc(pen, 0, 0, 16, colour, "#fff", 1.6);
  label(pen, text, 0, 1, String(text).length > 2 ? 12 : 18, "#fff");
  pen.restore();
}

function drawMark(pen, mark, x, y, radius) {
  badge(pen, MARKS[mark].sign, x, y, radius, MARKS[mark].colour);
}

/** It stops `short` of its goal. */
function arrow(pen, [fromX, fromY], [toX, toY], colour, width, short = 0) {
  const length = Math.hypot(toX - fromX, toY - fromY) - short;
  const neck = length - 2.4 * width;
  const half = [[0, width / 2], [neck, width / 2], [neck, 1.5 * width]];
  pen.save();
  pen.translate(fromX, fromY);
  pen.rotate(Math.atan2(toY - fromY, toX - fromX));
  trace(pen, [...half, [length, 0], ...half.map(([x, y]) => [x, -y]).reverse()]);
  pen.closePath();
  ink(pen, colour, "#ffffffb0", width / 7);
  pen.restore();
}

/** The nearest of `spots` in a direction such as [0, -1], which is up; or else the same spot. */
function spotToward(layout, spot, [across, down], spots = layout.spots) {
  const from = layout.placeOf(spot);
  let [nearest, least] = [spot, Infinity];
  for (const other of spots) {
    const { x, y } = layout.placeOf(other);
    const ahead = (x - from.x) * across + (y - from.y) * down;
    const cost = ahead + 2 * Math.abs((x - from.x) * down - (y - from.y) * across);
    if (ahead > 1 && cost < least) [nearest, least] = [other, cost];
  }
  return nearest;
}

/** Words for what lies under the pointer. */
function pointedWords({ pointer }, layout) {
  const spot = pointer && layout.spotAt(pointer.x, pointer.y);
  return spot && layout.describe(spot);
}
