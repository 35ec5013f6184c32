// Line charts in SVG.

import { figure } from "./elements.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [440, 170, 52, 14, 10, 34];
const MAX_DOTS = 40;
const [PLAIN, COMPACT] = ["standard", "compact"].map((notation) => new Intl.NumberFormat("en", { notation, maximumSignificantDigits: 6 }));

function spellTick(value, ticks) {
  return (ticks.some((each) => Math.abs(each) >= 1e5) ? COMPACT : PLAIN).format(value);
}

/** Round numbers that span the values. */
function ticksFor(values, intervals) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  if (high - low <= 1e-9 * Math.abs(high)) [low, high] = [low - (Math.abs(low) / 10 || 1), high + (Math.abs(high) / 10 || 1)];
  const least = (high - low) / intervals;
  const step = [1, 2, 5, 10].map((each) => each * 10 ** Math.floor(Math.log10(least))).find((each) => each >= least);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.ceil(high / step) - first + 1 }, (_, at) => (first + at) * step);
}

/** `points` are pairs of x and y. Each of `levels` is a y, with a class for its dashed line. */
export function lineChart(title, unit, points, levels = []) {
  const xs = ticksFor(points.map(([x]) => x), 6);
  const ys = ticksFor([...points.map(([, y]) => y), ...levels.map(([y]) => y)], 4);
  const share = (ticks, value) => (value - ticks[0]) / (ticks.at(-1) - ticks[0]);
  const across = (x) => LEFT + (WIDTH - LEFT - RIGHT) * share(xs, x);
  const down = (y) => HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * share(ys, y);
  const rule = (y, kind) => figure("path", { class: kind, d: `M${LEFT} ${down(y)}H${WIDTH - RIGHT}` });
  const text = (words, x, y, anchor = "middle") => figure("text", { x, y, "text-anchor": anchor }, words);
  return figure(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${title}, by ${unit}: now ${points.at(-1)[1]}` },
    ys.map((y) => [rule(y, "rule"), text(spellTick(y, ys), LEFT - 6, down(y) + 4, "end")]),
    xs.filter(Number.isInteger).map((x) => text(spellTick(x, xs), across(x), HEIGHT - BOTTOM + 15)),
    text(unit, (LEFT + WIDTH - RIGHT) / 2, HEIGHT - 3),
    levels.map(([y, kind]) => rule(y, `level ${kind}`)),
    figure("polyline", { points: points.map(([x, y]) => `${across(x)},${down(y)}`).join(" ") }),
    points.length <= MAX_DOTS && points.map(([x, y]) => figure("circle", { cx: across(x), cy: down(y), r: 2.5 })),
  );
}
