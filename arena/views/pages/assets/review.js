// The review of the move that was just played: the better move, and a preview of its line.

class Review {
  #byPly;
  #move = null;
  #pinned = 0; // moves of the line that are shown
  #pointed = 0; // and that are shown while the mouse is over one
  #repaint;

  constructor(replayData, repaint) {
    this.#byPly = new Map(replayData.review.map((move) => [move.ply, move]));
    this.#repaint = repaint;
  }

  follow(frame) {
    const move = (this.#move = this.#byPly.get(frame));
    this.#pinned = this.#pointed = 0;
    if (!move) return byId("advice").replaceChildren();
    const buttons = move.steps.map(({ name }, at) => element("button", {
      title: "Show the line as far as this move",
      ariaPressed: false,
      onclick: () => this.#pin(at + 1),
      onpointerenter: ({ pointerType }) => this.#point(pointerType === "mouse" ? at + 1 : 0),
      onpointerleave: () => this.#point(0),
    }, name));
    const words = move.mark ? "Better:" : move.best === move.played ? "Best move:" : "Engine's line:";
    byId("advice").replaceChildren(element("span", { className: "quiet" }, words), ...buttons);
  }

  /** Shows the whole line, or the game again. */
  toggle() {
    if (this.#move) this.#pin(this.#pinned || this.#move.steps.length);
  }

  /** A line starts from the position before the move, so it also changes the frame. */
  dress(shown) {
    const [move, length] = [this.#move, this.#pointed || this.#pinned];
    if (length) {
      const line = move.steps.slice(0, length);
      const remark = `In place of move ${move.ply}: ${line.map(({ name }) => name).join(", ")}`;
      return { at: move.ply - 1, overlays: { line }, remark };
    }
    if (!move?.mark || shown.at !== move.ply) return shown;
    const remark = shown.remark || `${capitalised(move.mark)}. The better move is ${move.steps[0].name}.`;
    return { ...shown, overlays: { mark: move.mark, better: move.steps[0] }, remark };
  }

  #pin(length) {
    this.#pinned = length === this.#pinned ? 0 : length;
    byId("advice").querySelectorAll("button").forEach((button, at) => (button.ariaPressed = at < this.#pinned));
    this.#point(0);
  }

  #point(length) {
    this.#pointed = length;
    this.#repaint();
  }
}
