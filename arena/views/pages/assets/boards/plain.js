// Any game with no board of its own: the text that its rules give for each position.

const LINE_HEIGHT = 1.25; // in font sizes
const MAX_FONT_SIZE = 44;

function plainReplay(scene, replayData) {
  const texts = scene.pictures ?? [];
  const pictures = texts.map((text) => text.split("\n"));
  const rows = pictures.reduce((most, lines) => Math.max(most, lines.length), 1);
  const setFont = (pen, size) => (pen.font = `${size}px ui-monospace, Consolas, monospace`);
  let columns = 0; // the widest line, in font sizes
  return {
    pace: 1.5,
    legend: `The position as ${replayData.title} writes it.`,
    draw({ pen, width, height, dark }, at, overlays) {
      setFont(pen, 100);
      const widest = (most, text) => Math.max(most, pen.measureText(text).width / 100);
      columns ||= pictures.flat().reduce(widest, 1);
      const size = Math.min(width / (columns + 1), height / (rows * LINE_HEIGHT), MAX_FONT_SIZE);
      const [left, top] = [(width - columns * size) / 2, (height - rows * LINE_HEIGHT * size) / 2];
      setFont(pen, size);
      pen.textBaseline = "middle";
      pen.fillStyle = dark ? "#e9ebee" : "#22252a";
      const shown = overlays?.line?.at(-1).picture.split("\n") ?? pictures[between(at).next];
      shown?.forEach((text, row) => {
        pen.fillText(text, left, top + (row + 0.5) * LINE_HEIGHT * size);
      });
      return null;
    },
  };
}

/** A frame has the `picture`. Text has no spots, so the live page lists the moves as buttons. */
function drawPlainPosition(view, { picture }) {
  plainReplay({ pictures: [picture] }, {}).draw(view, 0);
  return { spots: [], spotAt: () => null };
}

BOARDS.plain = { drawPosition: drawPlainPosition, replay: plainReplay };
