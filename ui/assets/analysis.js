// The analysis board: a tree of variations, the engine's lines, a review, and setting up a position.

import { button, dialog, fill, refill, segments, tag } from "./elements.js";
import { EngineLines } from "./engine_lines.js";
import { chosenGame, chosenSetup, setupFields } from "./new_game.js";
import { showOpenDialog } from "./opening.js";
import { Review } from "./review.js";
import { saveButton } from "./saving.js";
import { Study } from "./study.js";
import { Table, sideDot, verdict } from "./table.js";

const DWELL_MS = 450; // of the pointer on a candidate, before its line is shown
const MAX_COMMENT_CHARS = 10_000;

export class Analysis {
  #open;
  #table;
  #lines;
  #review;
  #panel = tag("aside.panel.side", { "aria-label": "Analysis" });
  #players = tag("div.players");
  #tools = tag("div.row.tools");
  #editing = null; // while a position is set up: the study to go back to, and the side to place
  #dwell = 0;

  constructor(study, open, signal, { review = false } = {}) {
    this.#open = open;
    this.#table = new Table(this, signal);
    this.#lines = new EngineLines(this.#table, (steps) => this.#playLine(steps), signal);
    this.#review = new Review(this.#table, () => this.#lines.engine(({ reviews }) => reviews), signal);
    this.#table.frame.prepend(this.#lines.bar);
    this.element = tag("div.desk.analysis", {}, this.#table.element, this.#panel);
    this.#show(study ?? new Study({ kind: "analyse", game: chosenGame(), setup: chosenSetup(chosenGame()) }));
    if (review) this.#review.run();
  }

  get #study() {
    return this.#table.study;
  }

  #show(study) {
    const { names, result } = study.facts;
    const player = (side) => tag("span", {}, sideDot(study, side), tag("bdi", {}, study.nameOf(side)));
    const actions = tag(
      "div.row.actions",
      {},
      button("Set up", () => this.#startEditing()),
      button("Open", () => showOpenDialog(this.#open)),
      saveButton(study),
      button("Play from here", () => this.#open(study.copy({ kind: "play" }, study.node), { draft: true })),
    );
    this.#editing = null;
    fill(this.#players, (names.some(Boolean) || result) && [player(0), player(1), result && tag("span.quiet", {}, verdict(study, result))]);
    fill(this.#panel, this.#lines.element, this.#players, this.#table.moves.element, this.#tools, this.#review.element, this.#table.controls(), actions);
    this.#table.go(study.node, { study });
  }

  #keep() {
    history.replaceState(null, "", this.#study.address);
    this.#study.keep();
  }

  refusal() {
    if (this.#editing) return "A position is being set up.";
    return this.#review.retry?.state === "checking" ? "That move is being checked." : null;
  }

  overlays() {
    return { ...this.#lines.overlays(), ...this.#review.overlays() };
  }

  play(step) {
    if (this.#review.retry?.mistake.parent === this.#study.node) this.#review.attempt(step);
    else this.#playLine([step]);
  }

  /** Neither the old search nor the keeping of a large tree may hold up the move. */
  async #playLine(steps) {
    const study = this.#study;
    this.#lines.stop();
    if (location.hash !== study.address) history.replaceState(null, "", study.address);
    await this.#table.go(steps.reduce((parent, step) => study.add(step, parent), study.node), { slides: false });
    study.keep();
  }

  shown() {
    const { node } = this.#study;
    clearTimeout(this.#dwell);
    this.#review.follow(node);
    this.#lines.restart(Boolean(this.#editing || this.#review.retry || this.#review.running));
    this.#review.show();
    const change = (work) => () => {
      work();
      this.#review.reset();
      this.#show(this.#study);
      this.#keep();
    };
    refill(
      this.#tools,
      button("Comment", () => this.#comment(node), { class: "plain" }),
      node.parent && !this.#study.isMain(node) && button("Make main line", change(() => this.#study.promote(node)), { class: "plain" }),
      node.parent && button("Delete from here", change(() => this.#study.remove(node)), { class: "plain" }),
    );
  }

  pointed(spot) {
    const rank = this.#lines.lines.findIndex(({ steps: [first] }) => spot && first.to === spot && !first.from);
    clearTimeout(this.#dwell);
    this.#lines.preview();
    if (rank >= 0) this.#dwell = setTimeout(() => this.#lines.preview(rank), DWELL_MS);
  }

  key(key) {
    const [best] = this.#lines.lines;
    if (key === " " && best && this.#table.position) this.#playLine(best.steps.slice(0, 1));
    if (key === "e") this.#lines.toggle();
    return key === " " || key === "e";
  }

  #comment(node) {
    const text = tag("textarea", { "aria-label": "Comment", rows: 5, maxlength: MAX_COMMENT_CHARS, autofocus: true }, node.comment);
    const done = () => {
      node.comment = text.value.trim();
      box.close();
      this.#table.moves.show(this.#study);
      this.#keep();
    };
    const box = dialog(node.step ? `Comment on ${node.ply}. ${node.step.name}` : "Comment on the game", text, button("Keep the comment", done, { class: "primary" }));
  }

  #startEditing() {
    const { study, position } = this.#table;
    if (!position) return;
    this.#review.reset();
    this.#editing = { before: study, side: "0" };
    const pieces = study.rules.places_freely ? { placed: position.placed, first: position.mover } : {};
    this.#draft(study.facts.game, { ...study.facts.setup, ...pieces });
  }

  /** Shows the position that is being set up, and the form for it. */
  #draft(game, setup) {
    const study = new Study({ kind: "analyse", game, setup });
    const { sides, places_freely: free } = study.rules;
    const options = sides.map((name, side) => [String(side), name]);
    const changed = (other, settings) => this.#draft(other, { ...settings, placed: [], first: 0 });
    const done = () => {
      this.#show(study);
      this.#keep();
    };
    const placing = free
      ? [
          segments("Place", [...options, ["both", "In turn"]], this.#editing.side, (side) => (this.#editing.side = side)),
          segments("To move", options, String(setup.first ?? 0), (side) => this.#draft(game, { ...setup, first: Number(side) })),
          tag("p.quiet", {}, "Pick an empty point to place a piece, and a piece to take it off."),
          button("Clear the board", () => changed(game, setup)),
        ]
      : tag("p.quiet", {}, "This game's positions are reached by moves. Play them for both sides, or paste a position under Open.");
    const finish = tag("div.row", {}, button("Analyse", done, { class: "primary large" }), button("Cancel", () => this.#show(this.#editing.before), { class: "large" }));
    this.#table.go(study.root, { study });
    refill(this.#panel, tag("div.form", {}, tag("h2", {}, "Set up a position"), setupFields(game, setup, changed), placing, finish));
  }

  /** Tells whether the pick went to the position that is being set up. */
  edit(spot) {
    if (!this.#editing || !this.#study.rules.places_freely) return false;
    const { game, setup } = this.#study.facts;
    const { placed = [], first = 0 } = setup;
    const others = placed.filter(([each]) => each !== spot);
    const inTurn = this.#editing.side === "both";
    const added = { placed: [...placed, [spot, inTurn ? first : Number(this.#editing.side)]], first: inTurn ? 1 - first : first };
    this.#draft(game, { ...setup, ...(others.length < placed.length ? { placed: others } : added) });
    return true;
  }
}
