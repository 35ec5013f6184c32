// The engine at the analysis board: its switch, its best lines and the win-rate bar.

import { button, fill, percent, preferences, refill, select, tag } from "./elements.js";
import { Job, afterFrame, ask } from "./link.js";
import { resultOf, shadeOf, verdict } from "./table.js";

const SECONDS = [[5, "5 s"], [30, "30 s"], [300, "5 min"], [3600, "1 hour"]];
const COUNTS = [1, 2, 3, 4, 5, 8].map((count) => [count, count]);
const PREVIEW_PLIES = 8; // unless the line is a proven one
const COMPACT = new Intl.NumberFormat("en", { notation: "compact" });

const settings = preferences("analysis", { on: true, engine: "", lines: 3, seconds: 30 });

/** A line's worth for the side to move: a win rate, or else text. */
function worth({ win_in: plies, win_rate: rate, score }) {
  return plies ? `${plies > 0 ? "W" : "L"}${Math.abs(plies)}` : (rate ?? score ?? "?");
}

export class EngineLines {
  element = tag("section.engine", { "aria-label": "Engine" });
  bar = tag("div.bar", { id: "bar", role: "meter", "aria-valuemin": 0, "aria-valuemax": 100 }, tag("div"), tag("span"));
  lines = [];
  #table;
  #play;
  #job = new Job();
  #switch = tag("input.switch", { type: "checkbox", role: "switch", "aria-label": "Engine", onchange: () => this.toggle() });
  #headline = tag("strong", { id: "headline" });
  #effort = tag("small.quiet", { id: "effort" });
  #settings = tag("div.fields", { hidden: true });
  #rows = tag("div.lines", { id: "lines" });
  #previewed = null; // a rank, and how many of that line's moves
  #silenced = false;

  /** `play` gets the steps of a line that is clicked. */
  constructor(table, play, signal) {
    [this.#table, this.#play] = [table, play];
    const more = button("Settings", () => (more.ariaExpanded = String(!this.#settings.toggleAttribute("hidden"))), { "aria-expanded": "false" });
    const head = tag("div.head", {}, this.#switch, tag("div", {}, this.#headline, this.#effort), more);
    fill(this.element, head, this.#settings, this.#rows);
    signal.addEventListener("abort", () => this.#job.stop());
  }

  /** The chosen engine, or else the first that suits. */
  engine(suits = () => true) {
    const engines = this.#table.study.rules.engines.filter(suits);
    return (engines.find(({ name }) => name === settings.engine) ?? engines[0]).name;
  }

  stop() {
    this.#job.stop();
  }

  toggle() {
    settings.on = !settings.on;
    this.restart();
  }

  /** Analyses the table's position, unless it is `silenced`. */
  async restart(silenced = this.#silenced) {
    const [{ study, position }, signal] = [this.#table, this.#job.start()];
    [this.lines, this.#previewed, this.#silenced] = [[], null, silenced];
    if (!position) return;
    this.#switch.checked = settings.on;
    this.#showSettings(study.rules);
    const idle = position.over || silenced || !settings.on;
    this.#show(idle ? "" : "thinking");
    if (idle) return;
    const request = { ...study.place(), engine: this.engine(), lines: settings.lines, seconds: settings.seconds };
    try {
      await afterFrame();
      await ask("analyse", request, signal, (lines) => {
        if (position !== this.#table.position) return;
        this.lines = lines;
        this.#show("thinking");
      });
      if (position === this.#table.position) this.#show("done");
    } catch (error) {
      if (!signal.aborted) fill(this.#rows, tag("p.failed", { role: "alert" }, error.message), button("Try again", () => this.restart()));
    }
  }

  overlays() {
    const [rank, count] = this.#previewed ?? [];
    const line = this.lines[rank];
    return {
      candidates: this.lines.filter(({ steps }) => steps[0].to).map((each) => ({ step: each.steps[0], winRate: worth(each) })),
      line: line?.steps.slice(0, count ?? (line.win_in ? undefined : PREVIEW_PLIES)),
    };
  }

  /** Draws a line on the board, or with no rank none. */
  preview(rank = -1, count = undefined) {
    this.#previewed = rank < 0 ? null : [rank, count];
    this.#table.repaint();
  }

  #showSettings({ engines }) {
    const choose = (key, read) => (value) => {
      settings[key] = read(value);
      this.restart();
    };
    if (this.#settings.engines === engines) return;
    this.#settings.engines = engines;
    refill(
      this.#settings,
      select("Analyse with", engines.map(({ name }) => [name, name]), this.engine(), choose("engine", String)),
      select("Lines", COUNTS, settings.lines, choose("lines", Number)),
      select("Time", SECONDS, settings.seconds, choose("seconds", Number)),
    );
  }

  #show(state) {
    const { study, position } = this.#table;
    const [best, mover] = [this.lines[0], study.rules.sides[position.mover]];
    const result = resultOf(position);
    const numbers = best && [best.depth && `depth ${best.depth}`, best.nodes && `${COMPACT.format(best.nodes)} nodes`];
    this.#headline.textContent = result ? verdict(study, result) : best ? this.#judgement(best) : `${mover} to move`;
    this.#effort.textContent = [this.engine(), ...(numbers ?? []), state === "done" ? state : state ? "" : "off"].filter(Boolean).join(" · ");
    this.element.dataset.state = state;
    const rate = best?.win_rate ?? null;
    if (best || !state) this.#showBar(result ? result.points : rate === null ? null : position.mover ? 1 - rate : rate);
    this.#showRows(state ? settings.lines : 0);
    this.#table.repaint();
  }

  #judgement({ win_in: plies, win_rate: rate, score }) {
    const [{ sides }, { mover }] = [this.#table.study.rules, this.#table.position];
    if (plies) return `${sides[plies > 0 ? mover : 1 - mover]} wins in ${Math.abs(plies)}`;
    if (rate === null) return `${sides[mover]} ${score ?? "to move"}`;
    return rate < 0.5 ? `${sides[1 - mover]} ${percent(1 - rate)}` : `${sides[mover]} ${percent(rate)}`;
  }

  /** `share` is the first side's, or null if the engine gives no win rate. */
  #showBar(share) {
    const { flipped, study: { rules } } = this.#table;
    const near = flipped ? 1 : 0;
    const own = share === null ? 0.5 : near ? 1 - share : share;
    this.bar.className = `bar ${shadeOf(rules, near)} ${share === null ? "unknown" : own < 0.5 ? "behind" : ""}`;
    this.bar.style.setProperty("--share", own);
    this.bar.ariaLabel = `${rules.sides[near]}'s win rate`;
    this.bar.ariaValueNow = Math.round(100 * own);
    this.bar.ariaValueText = share === null ? "unknown" : percent(own);
    this.bar.lastChild.textContent = share === null ? "" : Math.round(100 * Math.max(own, 1 - own));
  }

  /** Rows and their buttons are reused, so that a click is not lost when the lines change under it. */
  #showRows(count) {
    const rows = [...this.#rows.querySelectorAll(".line")];
    if (rows.length !== count || this.#rows.children.length !== count) {
      fill(this.#rows, Array.from({ length: count }, (_, rank) => this.#makeRow(rank)));
    }
    [...this.#rows.children].forEach((row, rank) => {
      const line = this.lines[rank];
      const value = line ? worth(line) : "";
      const texts = line ? [typeof value === "number" ? percent(value) : value, ...line.steps.map(({ name }) => name)] : [];
      while (row.children.length > texts.length) row.lastChild.remove();
      texts.forEach((text, at) => ((row.children[at] ?? row.appendChild(this.#makeButton(rank, at))).textContent = text));
    });
  }

  #makeRow(rank) {
    return tag("div.line", { onpointerleave: () => this.preview(), onfocusout: () => this.preview(), "data-rank": rank });
  }

  /** The first button has the line's worth, and shows the whole line. The others play up to their move. */
  #makeButton(rank, at) {
    const show = () => this.preview(rank, at || undefined);
    const play = () => this.lines[rank] && this.#play(this.lines[rank].steps.slice(0, at));
    return button("", at ? play : show, { tabindex: at > 1 ? -1 : 0, onpointerenter: show, onfocus: show, title: !at && "Show this line on the board" });
  }
}
