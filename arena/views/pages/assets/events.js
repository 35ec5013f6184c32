// The moments to jump between: marked moves, collisions, captures, forfeits and the like.

const EVENT_COLOURS = {
  collision: "#e8590c",
  "self-collision": "#c99700",
  capture: "#b565e8",
  forfeit: "var(--bad)",
  difference: "var(--warn)",
  doubt: "var(--warn)",
  fallback: "var(--warn)",
};
const MOST_LISTED = 20; // events of one frame

function capitalised(text) {
  return text[0].toUpperCase() + text.slice(1);
}

function toned(made, kind) {
  made.style.setProperty("--tone", MARKS[kind]?.colour ?? EVENT_COLOURS[kind] ?? "var(--quiet)");
  return made;
}

/** `go` is told the event to show. Gives a function to call at each frame. */
function showEvents(replayData, go) {
  const { events, notices, fallbacks, numbers, unit } = replayData;
  const all = [...events, ...fallbacks.map(({ frame }) => ({ kind: "fallback", frame })), ...notices];
  const kinds = [...new Set(all.map(({ kind }) => kind))].sort();
  const [menu, earlier, later] = ["kind", "earlier", "later"].map(byId);
  const counts = new Map(kinds.map((kind) => [kind, all.filter((each) => each.kind === kind).length]));
  const chosen = () => all.filter((each) => !menu.value || each.kind === menu.value);
  let present = 0;
  const neighbours = () => {
    const inOrder = chosen().sort((a, b) => a.frame - b.frame);
    const last = inOrder.findLast(({ frame }) => frame < present);
    return [inOrder.find(({ frame }) => frame === last?.frame), inOrder.find(({ frame }) => frame > present)];
  };
  const entry = (event) => {
    const title = toned(element("b", { className: "toned" }, `${capitalised(event.kind)}:`), event.kind);
    const words = [title, ` ${event.text}`];
    return event.point ? element("button", { title: "Show it", onclick: () => go(event) }, ...words) : element("p", {}, ...words);
  };
  const follow = (frame) => {
    present = frame;
    [earlier, later].forEach((button, way) => (button.ariaDisabled = !neighbours()[way]));
    const here = events.filter((each) => each.frame === frame);
    here.sort((a, b) => (b.kind === menu.value) - (a.kind === menu.value));
    const more = here.length > MOST_LISTED ? element("p", {}, `and ${here.length - MOST_LISTED} more`) : "";
    byId("happening").replaceChildren(...here.slice(0, MOST_LISTED).map(entry), more);
  };
  /** The rarer kinds come last, so that they lie on top. */
  const markSlider = () => {
    const marks = new Map(chosen().sort((a, b) => counts.get(b.kind) - counts.get(a.kind)).map(({ kind, frame }) => {
      const mark = toned(element("i", { title: `${capitalised(kind)} at ${unit} ${numbers[frame]}` }), kind);
      mark.style.left = `${(100 * frame) / Math.max(numbers.length - 1, 1)}%`;
      return [`${kind} ${frame}`, mark];
    }));
    byId("marks").replaceChildren(...marks.values());
  };
  menu.replaceChildren(
    new Option(`All ${replayData.review.length ? "marks" : "events"} (${all.length})`, ""),
    ...kinds.map((kind) => new Option(`${capitalised(kind)} (${counts.get(kind)})`, kind)),
  );
  menu.onchange = () => {
    markSlider();
    follow(present);
  };
  [earlier, later].forEach((button, way) => (button.onclick = () => neighbours()[way] && go(neighbours()[way])));
  byId("events").hidden = !events.length && !fallbacks.length && !notices.length && !replayData.review.length;
  byId("events").classList.toggle("reviewed", replayData.review.length > 0);
  markSlider();
  return follow;
}
