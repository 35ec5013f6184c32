// A review of the main line: its graph, each side's accuracy, and a second try at each mistake.

import { MARKS, clamp } from "./boards.js";
import { button, complain, figure, fill, percent, preferences, refill, select, tag } from "./elements.js";
import { Job, ask } from "./link.js";
import { endOf, lineTo } from "./study.js";
import { shadeOf, sideDot } from "./table.js";

const SECONDS = [[0.1, "0.1 s a move"], [0.3, "0.3 s a move"], [1, "1 s a move"], [5, "5 s a move"]];
const [WIDTH, HEIGHT] = [400, 56];
const MARK_NAMES = { inaccuracy: "an inaccuracy", mistake: "a mistake", blunder: "a blunder", "missed win": "a missed win" };

const settings = preferences("review", { seconds: 0.3 });

/** The first side's win rate, after a reviewed move or else before it. */
function firstSideRate({ seat, win_rate: rate, loss }, after) {
  const own = after ? rate - loss : rate;
  return seat ? 1 - own : own;
}

export class Review {
  element = tag("section.review", { id: "review", "aria-label": "Review" });
  running = false;
  retry = null; // { mistake, state: "trying" | "checking" | "wrong" | "right" | "shown", step, mark }
  #table;
  #engine;
  #job = new Job();
  #checking = new Job();
  #sides = null; // each one's summary
  #summed = ""; // what that was made from

  /** `engine` gives the name of the one to review with. */
  constructor(table, engine, signal) {
    [this.#table, this.#engine] = [table, engine];
    signal.addEventListener("abort", () => this.reset());
  }

  get #mainLine() {
    return lineTo(endOf(this.#table.study.root));
  }

  reset() {
    this.#job.stop();
    this.#checking.stop();
    [this.running, this.retry] = [false, null];
  }

  async run() {
    const [{ study }, line, signal] = [this.#table, this.#mainLine, this.#job.start()];
    for (const node of line) delete node.judged;
    this.running = true;
    this.#table.go(study.node);
    try {
      await ask("review", this.#request(line.at(-1) ?? study.root), signal, (news) => {
        for (const judged of news) line[judged.review.ply - 1].judged = judged;
        this.#table.moves.show(study);
        this.show();
      });
    } catch (error) {
      complain(error);
    }
    study.keep();
    if (!this.running) return; // the page has moved on
    this.running = false;
    this.#table.go(study.node);
  }

  #request(node) {
    return { ...this.#table.study.place(node), engine: this.#engine(), seconds: settings.seconds };
  }

  overlays() {
    const { node } = this.#table.study;
    if (this.retry) return this.retry.state === "shown" && node === this.retry.mistake.parent ? { better: this.retry.mistake.judged.steps[0] } : {};
    const { review, steps } = node.judged ?? {};
    return review?.mark ? { mark: review.mark, better: steps[0] } : {};
  }

  /** Goes to the position before a mistake, or with none ends the tries. */
  #tryAgain(mistake) {
    this.#checking.stop();
    this.retry = mistake && { mistake, state: "trying" };
    this.#table.go(mistake?.parent ?? this.#table.study.node);
  }

  /** Judges another move in place of the mistake, as the review would. Only a good one stays in the tree. */
  async attempt(step) {
    const [{ study }, { retry }] = [this.#table, this];
    const { parent, judged } = retry.mistake;
    const known = [judged.review.played, judged.review.best].indexOf(step.move);
    let review = known ? { mark: null } : judged.review;
    Object.assign(retry, { state: "checking", step });
    this.show();
    try {
      const signal = this.#checking.start();
      const first = Promise.withResolvers(); // a review begins with the last move
      if (known < 0) ask("review", this.#request({ parent, step }), signal, first.resolve).catch(first.reject);
      if (known < 0) [{ review }] = await first.promise;
      this.#checking.stop();
    } catch (error) {
      retry.state = "trying";
      return complain(error);
    }
    Object.assign(retry, { state: review.mark ? "wrong" : "right", mark: review.mark });
    this.#table.go(review.mark ? parent : study.add(step, parent));
    if (!review.mark) study.keep();
  }

  /** Leaving the position of a try ends the tries. */
  follow(node) {
    const { mistake, state } = this.retry ?? {};
    if (mistake && node !== mistake.parent && !(state === "right" && node.parent === mistake.parent)) {
      this.#checking.stop();
      this.retry = null;
    }
  }

  show() {
    const line = this.#mainLine;
    const judged = line.filter((node) => node.judged);
    this.element.hidden = !line.length;
    if (this.retry) return refill(this.element, this.#retryPanel(line));
    if (this.running) {
      const progress = tag("progress", { max: line.length, value: judged.length, "aria-label": "Review" });
      const row = this.element.querySelector("progress")?.parentNode; // its button must stay under a click
      if (!row) return fill(this.element, this.#graph(line), tag("div.row", {}, progress, button("Stop", () => this.#job.stop())));
      row.firstChild.replaceWith(progress);
      return row.previousSibling.replaceWith(this.#graph(line));
    }
    const whole = judged.length === line.length;
    refill(this.element, this.#remark(), judged.length > 0 && this.#graph(line), whole ? this.#summary(line) : this.#offer());
  }

  #offer() {
    const pace = select("Review time", SECONDS, settings.seconds, (value) => (settings.seconds = Number(value)));
    return tag("div.row.start", {}, button("Review the game", () => this.run(), { class: "primary" }), pace);
  }

  #remark() {
    const { study } = this.#table;
    const { node } = study;
    if (!node.judged?.review.mark) return null;
    const { review: { mark, win_rate: rate, loss }, steps } = node.judged;
    const showLine = () => {
      steps.reduce((parent, step) => study.add(step, parent), node.parent);
      this.#table.go(study.add(steps[0], node.parent));
      study.keep();
    };
    const words = `${node.step.name} was ${MARK_NAMES[mark]}: ${percent(rate)} to ${percent(rate - loss)}. `;
    return tag("div.note", { "data-mark": mark }, tag("p", {}, words, `${steps[0].name} was best.`), button("Best line", showLine), button("Retry", () => this.#tryAgain(node)));
  }

  #graph(line) {
    const { rules, node: shown, root } = this.#table.study;
    const across = (ply) => (WIDTH * ply) / line.length;
    const place = (node, after) => [across(node.ply - !after), HEIGHT * (1 - firstSideRate(node.judged.review, after))];
    const judged = line.filter((node) => node.judged);
    const points = judged.length ? [place(judged[0], false), ...judged.map((node) => place(node, true))] : [[0, HEIGHT]];
    const [left, right] = [points[0][0], points.at(-1)[0]];
    const dot = (node) => {
      const [cx, cy] = place(node, true);
      return figure("circle", { cx: clamp(cx, 4, WIDTH - 4), cy: clamp(cy, 4, HEIGHT - 4), r: 3.5, fill: MARKS[node.judged.review.mark].colour });
    };
    const pick = ({ currentTarget, clientX }) => {
      const { x, width } = currentTarget.getBoundingClientRect();
      this.#table.go(line[Math.round((line.length * (clientX - x)) / width) - 1] ?? root);
    };
    return figure(
      "svg",
      { class: "graph", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${rules.sides[0]}'s win rate by move`, onpointerdown: pick },
      figure("rect", { class: shadeOf(rules, 1), x: left, width: right - left, height: HEIGHT }),
      figure("polygon", { class: shadeOf(rules, 0), points: [[left, HEIGHT], ...points, [right, HEIGHT]].join(" ") }),
      figure("path", { class: "middle", d: `M0 ${HEIGHT / 2}H${WIDTH}` }),
      line[shown.ply - 1] === shown && figure("path", { class: "here", d: `M${across(shown.ply)} 0V${HEIGHT}` }),
      judged.filter((node) => node.judged.review.mark).map(dot),
    );
  }

  #summary(line) {
    const { study } = this.#table;
    const reviews = line.map(({ judged }) => judged.review);
    const basis = reviews.map(({ loss }) => loss).join();
    if (basis !== this.#summed) {
      [this.#summed, this.#sides] = [basis, null];
      ask("summary", { reviews }).then((sides) => basis === this.#summed && (this.#sides = sides) && this.show(), complain);
    }
    const row = ({ accuracy, marks }, side) => {
      const own = line.filter(({ step, judged }) => step.side === side && judged.review.mark);
      const count = ([mark, number]) => {
        const marked = own.filter(({ judged }) => judged.review.mark === mark);
        const next = () => this.#table.go(marked.find(({ ply }) => ply > study.node.ply) ?? marked[0]);
        const label = `${study.rules.sides[side]}, ${mark}: ${number}`;
        return button(`${number} ${MARKS[mark].sign}`, next, { class: "count", "data-mark": mark, disabled: !number, title: label, "aria-label": label });
      };
      const retry = button("Retry", () => this.#tryAgain(own[0]), { disabled: !own.length, "aria-label": `Retry ${study.rules.sides[side]}'s mistakes` });
      const score = tag("strong", { title: "Accuracy" }, accuracy === null ? "-" : percent(accuracy));
      return tag("div.summary", {}, sideDot(study, side), tag("bdi", {}, study.nameOf(side)), score, Object.entries(marks).map(count), retry);
    };
    return [this.#sides?.map(row), button("Review again", () => fill(this.element, this.#graph(line), this.#offer()), { class: "plain" })];
  }

  #retryPanel(line) {
    const { mistake, state, step, mark } = this.retry;
    const { review, steps } = mistake.judged;
    const side = this.#table.study.rules.sides[mistake.step.side];
    const next = line.find((node) => node.ply > mistake.ply && node.step.side === mistake.step.side && node.judged?.review.mark);
    const words = {
      trying: `${mistake.step.name} was ${MARK_NAMES[review.mark]}. Find a better move for ${side}.`,
      checking: `Checking ${step?.name}...`,
      wrong: `${step?.name} is ${MARK_NAMES[mark]}. Try another move.`,
      right: `${step?.name} is a good move.`,
      shown: `The best move is ${steps[0].name}.`,
    };
    const reveal = () => {
      this.retry.state = "shown";
      this.#table.go(mistake.parent);
    };
    return [
      tag(`p.status.${state}`, { role: "status" }, words[state]),
      tag(
        "div.row",
        {},
        button("Show the answer", reveal, { disabled: state === "checking" }),
        next && button("Next mistake", () => this.#tryAgain(next), { class: state === "right" && "primary" }),
        button("Done", () => this.#tryAgain(null)),
      ),
    ];
  }
}
