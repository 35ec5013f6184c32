// The panels around the board. Those that follow the game give a function to call at each frame.

const NOTICE_TITLES = { forfeit: "Forfeit", difference: "The record breaks the rules", doubt: "Doubt" };

function showHeading(replayData) {
  const versus = () => element("span", { className: "quiet" }, " vs ");
  byId("title").replaceChildren(...replayData.sides.flatMap((side) => [versus(), nameOf(side)]).slice(1));
  byId("result").textContent = [replayData.title, replayData.result, replayData.explanation].filter(Boolean).join(" · ");
  const facts = [["file", DATA.file], ...replayData.facts];
  byId("facts").replaceChildren(
    ...facts.flatMap(([name, value]) => [element("dt", {}, name), element("dd", value.length > 100 ? { tabIndex: 0 } : {}, value)]),
  );
}

function showNotices(replayData, seek) {
  const buttons = replayData.notices.map(({ kind, text, frame }) => {
    const properties = { className: `notice ${kind}`, title: "Go there", onclick: () => seek(frame) };
    return element("button", properties, element("b", {}, NOTICE_TITLES[kind]), text);
  });
  byId("notices").replaceChildren(...buttons);
}

/** Lists each side's fallbacks, and shows those of the present frame. */
function showFallbacks(replayData, seek) {
  const { fallbacks, sides, unit } = replayData;
  const notice = ({ seat, move, frame, text, traceback }) => {
    const properties = { className: "notice fallback", title: "Go there", onclick: () => seek(frame) };
    const title = element("b", {}, move === null ? `${frame ? "After" : "Before"} the game` : `Fallback at ${unit} ${move}`);
    const button = element("button", properties, title, nameOf(sides[seat]), ` ${text}`);
    return traceback ? [button, element("pre", {}, traceback)] : [button];
  };
  const lists = sides.flatMap((side, seat) => {
    const own = fallbacks.filter((each) => each.seat === seat);
    const moves = own.filter(({ move }) => move !== null).length;
    const title = element("summary", {}, "Fallbacks of ", nameOf(side), `: ${moves} ${unit}${moves === 1 ? "" : "s"}`);
    return own.length ? element("details", { className: "panel" }, title, ...own.flatMap(notice)) : [];
  });
  const here = element("div");
  byId("fallbacks").replaceChildren(...(fallbacks.length ? [...lists, here] : []));
  return (frame) => here.replaceChildren(...fallbacks.filter((each) => each.frame === frame).flatMap(notice));
}

function showLogs(replayData) {
  const open = replayData.notices.some(({ kind }) => kind === "forfeit");
  const logs = replayData.logs.flatMap((text, side) => {
    const title = element("summary", {}, "Log of ", nameOf(replayData.sides[side]));
    return text ? element("details", { className: "panel", open }, title, element("pre", { tabIndex: 0 }, text)) : [];
  });
  byId("logs").replaceChildren(...logs);
}

function showStatistics({ statistics, sides }) {
  const row = (heading, cells) => element("tr", {}, element("th", { scope: "row" }, heading), ...cells);
  byId("statistics").hidden = !statistics.length;
  byId("figures").replaceChildren(...(statistics.length ? [
    row("player", sides.map((side) => element("th", { scope: "col" }, nameOf(side)))),
    ...statistics.map(([name, values]) => row(name, values.map((value) => element("td", {}, value)))),
  ] : []));
}

function markBadge(mark, ...more) {
  return toned(element("b", { className: "mark", title: capitalised(mark) }, MARKS[mark].sign, ...more), mark);
}

/** The words for a side's place, and the badges that count its marked moves. */
function standingOf({ sides, places, accuracy }, seat) {
  const place = places[seat] && sides.length > 2 ? (["1st", "2nd", "3rd"][places[seat] - 1] ?? `${places[seat]}th`) : "";
  const marks = Object.entries(accuracy[seat]?.marks ?? {}).filter(([, count]) => count);
  const share = accuracy[seat]?.accuracy ?? null;
  return {
    place: sides[seat].won ? element("span", { className: "won" }, "winner") : element("span", { className: "place" }, place),
    accuracy: share === null ? null : element("span", { className: "accuracy" }, `${Math.round(100 * share)}%`),
    marks: element("span", {}, ...marks.map(([mark, count]) => markBadge(mark, ` ${count}`))),
  };
}

function showSides(replayData, colours) {
  const charts = replayData.charts.filter((chart) => chart.card);
  const figures = replayData.sides.map(() => charts.map(() => element("span")));
  const row = (name, value) => element("p", {}, element("span", { className: "quiet" }, name), value);
  const cards = replayData.sides.map((side, seat) => {
    const { place, accuracy, marks } = standingOf(replayData, seat);
    const card = element(
      "div",
      { className: "side panel" },
      nameOf(side),
      row(side.role, place),
      ...(accuracy ? [row("accuracy", accuracy), element("p", {}, marks)] : []),
      ...charts.map((chart, at) => row(chart.card, figures[seat][at])),
    );
    return tinted(card, colours[seat]);
  });
  byId("sides").replaceChildren(...cards);
  return (frame) => {
    for (const [seat, spans] of figures.entries()) {
      charts.forEach(({ series, unit }, at) => {
        spans[at].textContent = spellValue(valueAt(series[seat], frame), unit);
      });
    }
  };
}

function showCharts(replayData, colours, seek) {
  const charts = replayData.charts.map((chart) => makeChart(chart, replayData, colours, seek));
  const timed = replayData.charts.some(({ unit }) => unit === "s");
  const remark = timed ? "" : element("h2", {}, "The record holds no times.");
  byId("charts").replaceChildren(...charts.map(({ figure }) => figure), remark);
  return (frame) => charts.forEach(({ update }) => update(frame));
}

function showMoves(replayData, seek) {
  const list = byId("moves");
  const stoodIn = new Set(replayData.fallbacks.map(({ move }) => move));
  const marks = new Map(replayData.review.map(({ ply, mark }) => [ply, mark]));
  const buttons = replayData.moves.map((move, at) => {
    const properties = { tabIndex: -1, onclick: () => seek(at + 1) };
    if (stoodIn.has(at + 1)) Object.assign(properties, { className: "fallback", title: "A fallback" });
    return element("button", properties, element("span", {}, `${at + 1}.`), move, marks.get(at + 1) ? markBadge(marks.get(at + 1)) : "");
  });
  list.replaceChildren(...buttons);
  return (frame) => {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    buttons[frame - 1]?.setAttribute("aria-current", "step");
    const { offsetTop: top = 0, offsetHeight: height = 0 } = buttons[frame - 1] ?? {};
    list.scrollTop = clamp(list.scrollTop, top + 2 * height - list.clientHeight, top - height);
  };
}

function showCounter(replayData) {
  return (frame) => {
    const place = `${replayData.unit} ${replayData.numbers[frame]}`;
    byId("counter").textContent = `${place} / ${replayData.numbers.at(-1)}`;
    byId("scrub").setAttribute("aria-valuetext", place);
    byId("board").setAttribute("aria-label", `The board at ${place}`);
  };
}
