// Line charts over the frames. A value is a number, null if unknown, or a proven result like "+M7".

function spellValue(value, unit) {
  if (value === null) return "–";
  if (typeof value === "string") return { "+M0": "won", "-M0": "lost" }[value] ?? value;
  if (unit === "%") return `${Math.round(value)}%`;
  return unit === "s" ? spellSeconds(value) : value.toLocaleString("en");
}

/** The last known value at or before this frame. */
function valueAt(series, frame) {
  while (frame > 0 && series[frame] === null) frame--;
  return series[frame];
}

function tinted(made, colour) {
  made.style.setProperty("--side", colour);
  return made;
}

function rangeOf(chart) {
  if (chart.unit === "%") return [0, 100];
  const numbers = chart.series.flat().filter((value) => typeof value === "number");
  const most = numbers.reduce((high, value) => Math.max(high, Math.abs(value)), 0) || 1;
  return [chart.signed ? -most : numbers.reduce((low, value) => Math.min(low, value), 0), most];
}

/** Two win rates share one line, with each side's colour on its share. A proven result is a thick bar. */
function plotLines(chart, colours, [least, most], review) {
  const svg = (tag, attributes) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    return made;
  };
  const end = Math.max(chart.series[0].length - 1, 1);
  const height = (value) => {
    const number = typeof value === "string" ? (value[0] === "-" ? least : most) : value;
    return ((most - number) / (most - least)).toFixed(4);
  };
  const plot = svg("svg", { viewBox: `0 0 ${end} 1`, preserveAspectRatio: "none" });
  plot.append(svg("path", { class: "rule", d: [0, 0.5, 1].map((y) => `M0,${y}H${end}`).join("") }));
  const draw = (d, style, colour) => d && plot.append(tinted(svg("path", { d, class: style }), colour));
  const shares = chart.unit === "%";
  (shares ? chart.series.slice(0, 1) : chart.series).forEach((series, side) => {
    const known = series.flatMap((value, at) => (value === null ? [] : at));
    if (!known.length) return;
    const point = (at) => `${at},${height(series[at])}`;
    const path = `M${known.map(point).join("L")}`;
    if (shares) [1, 0].forEach((edge, seat) => draw(`${path}V${edge}H${known[0]}Z`, "share", colours[seat]));
    draw(`${path}h0`, known.length === 1 ? "dot" : "", shares ? "var(--text)" : colours[side]);
    for (const [winner, sign] of ["+", "-"].entries()) {
      const proven = (at) => typeof series[at] === "string" && (series[at][0] === "-") === (sign === "-");
      const bars = known.map((at, index) => (proven(at) ? `${proven(known[index - 1]) ? "L" : "M"}${point(at)}h0` : ""));
      draw(bars.join(""), "proven", colours[shares ? winner : side]);
    }
    for (const { ply, mark } of shares ? review : []) if (mark) draw(`M${point(ply)}h0`, "marked", MARKS[mark].colour);
  });
  return plot;
}

/** Gives the figure, and a function that moves its cursor to a frame. */
function makeChart(chart, replayData, sideColours, seek) {
  const colours = chart.series.length === replayData.sides.length ? sideColours : ["var(--good)"];
  const [least, most] = rangeOf(chart);
  const end = Math.max(replayData.numbers.length - 1, 1);
  const readings = chart.series.map((_, side) => tinted(element("output", { ariaLive: "off" }), colours[side]));
  const [top, bottom] = chart.unit === "%" ? [] : [spellValue(most, chart.unit), least && spellValue(least, chart.unit)];
  const cursor = element("i");
  const plot = element(
    "div",
    { className: "plot" },
    plotLines(chart, colours, [least, most], replayData.review),
    top ? element("span", { className: "most" }, top) : "",
    bottom ? element("span", { className: "least" }, bottom) : "",
    cursor,
  );
  const scrub = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    seek(Math.round(((event.clientX - left) / width) * end));
  };
  plot.onpointerdown = (event) => {
    plot.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") scrub(event); // a finger may only mean to scroll
  };
  plot.onpointermove = (event) => plot.hasPointerCapture(event.pointerId) && scrub(event);
  plot.onclick = scrub;
  const title = element("h2", { title: chart.title }, chart.title);
  const caption = element("figcaption", {}, title, element("span", {}, ...readings));
  const update = (frame) => {
    cursor.style.left = `${(100 * frame) / end}%`;
    chart.series.forEach((series, side) => {
      readings[side].textContent = spellValue(valueAt(series, frame), chart.unit);
    });
  };
  return { figure: element("figure", { className: "chart" }, caption, plot), update };
}
