// The eight bugs, head up in a square from -10 to 10. Only the right half is given; it is mirrored.
// `colours` are for a white and a black tile. Ovals are x, y, two radii and a tilt. `limbs` are
// drawn in the bug's colour, and `seams` and `spots` in the tile's.

const BUGS = {
  Q: {
    name: "queen bee",
    colours: ["#cf8a00", "#ffc533"],
    body: [[0, -6, 2, 1.8], [0, -2.4, 2.5, 2.4], [0, 4, 3.3, 4.8]],
    wings: [[5.6, -3.2, 4.3, 1.9, -0.3], [5, 0.2, 3.2, 1.4, 0.45]],
    limbs: "M.7,-7.2Q1.2,-9.6 3,-9.4M0,8V10",
    seams: "M0,1.9H3.4M0,4.2H3.6M0,6.5H3.2",
  },
  S: {
    name: "spider",
    colours: ["#8a4b22", "#d9925b"],
    body: [[0, -2.6, 2.1, 2.3], [0, 3, 3.1, 4]],
    limbs: "M1,-4L3.4,-6.6L2.6,-9.8M1.6,-3.2L6,-4.8L7.4,-7.8M1.8,-2L6.6,-1.2L9,2.6M1.4,-1L5.6,3L5.4,9",
    spots: [[0, 2, 0.8, 0.8], [0, 4.4, 0.6, 0.6]],
  },
  B: {
    name: "beetle",
    colours: ["#7445b8", "#b996f5"],
    body: [[0, 3, 4.4, 5.6], [0, -3.2, 3.3, 2.1], [0, -5.6, 1.9, 1.3]],
    limbs: "M1.2,-6.2Q4.2,-8.4 1.1,-10M3,-3L5.8,-4L6.6,-6.2M4,0.6L7,0.4L8.4,2.4M4,4.4L6.4,5.8L6.4,8.4",
    seams: "M0,-1.6V8.8M0,-1.6H4",
  },
  G: {
    name: "grasshopper",
    colours: ["#2c8a34", "#62d168"],
    body: [[0, 2.4, 1.9, 7.2], [0, -5.4, 1.8, 2.1], [4, 0.8, 1.3, 4.6, 0.6]],
    limbs: "M6.5,-2.9L6.2,7.4L7.8,8.6M1.2,-3.2L3.6,-4.4L4.2,-6.4M.6,-7Q1,-9.6 3,-10",
    seams: "M0,-1.4V7.4M0,-3.2H1.8",
  },
  A: {
    name: "soldier ant",
    colours: ["#1c74c9", "#5bb4ff"],
    body: [[0, -5.8, 2.1, 2], [0, -1.4, 1.5, 2.7], [0, 5.2, 2.8, 3.9]],
    limbs: "M1,-2.6L4.4,-3.8L6,-6.4M1,-1.3L5,-0.8L8,1.4M1,0.2L4.8,3L6.2,8M.8,-7.3L1.8,-9.4L3.8,-9.8",
  },
  M: {
    name: "mosquito",
    colours: ["#626b75", "#b9c2cc"],
    body: [[0, -4.6, 1.3, 1.3], [0, -1.8, 1.7, 2.1], [0, 4.4, 1.1, 5]],
    wings: [[5, 1, 4.8, 1.4, 0.55]],
    limbs: "M0,-5V-10.2M1,-3L4,-5.4L4.8,-8.8M1.2,-2.2L6,-3.6L9,-2M1,0L3.4,5L5.4,9",
  },
  L: {
    name: "ladybug",
    colours: ["#d12b2b", "#ff6259"],
    body: [[0, 1.8, 6, 6.5], [0, -5.2, 3, 2.3]],
    limbs: "M1,-7L2.6,-9.2M5,-1.6L7.4,-3.2M5.8,2H8.2M5,5.4L7,7.2",
    seams: "M0,-3.6V8.6M0,-3.6Q2.4,-3.6 4,-4.4",
    spots: [[2.6, -0.8, 1.2, 1.2], [3.7, 2.6, 1.1, 1.1], [2, 5.4, 1.1, 1.1]],
  },
  P: {
    name: "pillbug",
    colours: ["#0b8f8c", "#3fd9d0"],
    body: [[0, 0.6, 4.9, 7.9]],
    limbs: "M1,-7L3,-9.2L5,-8.8M4,-3.4L6.4,-4.2M4.6,-0.6H7M4.6,2.2L7,2.8M4,5L6,6.2M1,8L1.8,9.6",
    seams: "M0,-4.6Q2,-4.6 4.2,-3.8M0,-2Q3,-2 5,-1.2M0,.6Q3,.6 5,1.4M0,3.2Q3,3.2 4.8,3.9M0,5.7Q2,5.7 3.8,6.2",
  },
};

function drawBug(pen, bug, side, tileColour) {
  const colour = bug.colours[side];
  const ovals = (list = [], fill) => {
    for (const [x, y, across, down, tilt = 0] of list) {
      pen.beginPath();
      pen.ellipse(x, y, across, down, tilt, 0, TURN);
      ink(pen, fill);
    }
  };
  const strokes = (path, stroke, width) => {
    pen.strokeStyle = stroke;
    pen.lineWidth = width;
    pen.stroke(new Path2D(path));
  };
  const layers = [
    () => ovals(bug.wings, `${colour}88`),
    () => strokes(bug.limbs, colour, 0.9),
    () => ovals(bug.body, colour),
    () => strokes(bug.seams, tileColour, 0.7),
    () => ovals(bug.spots, tileColour),
  ];
  for (const layer of layers) {
    for (let half = 0; half < 2; half++) {
      layer();
      pen.scale(-1, 1);
    }
  }
}
