// Keeps the canvas sharp at any size, in either colour scheme, and has the board painted on it.

class Stage {
  #canvas = byId("board");
  #caption = byId("caption");
  #dark = matchMedia("(prefers-color-scheme: dark)");
  #pointer = null;
  #shown = null;

  constructor() {
    const point = (pointer) => {
      this.#pointer = pointer;
      this.#paint();
    };
    const follow = (event) => point({ x: event.offsetX, y: event.offsetY });
    this.#canvas.onpointermove = this.#canvas.onpointerdown = follow;
    this.#canvas.onpointerleave = (event) => event.pointerType === "mouse" && point(null);
    this.#dark.onchange = () => this.#paint();
    new ResizeObserver(() => this.#paint()).observe(this.#canvas);
  }

  /** `remark` stands under the board, in place of its legend. */
  show(board, at, remark) {
    this.#shown = { board, at, remark };
    this.#paint();
  }

  #paint() {
    if (!this.#shown || !this.#canvas.clientWidth || !this.#canvas.clientHeight) return;
    const { board, at, remark } = this.#shown;
    const words = board.draw(viewOf(this.#canvas, this.#pointer), at, {});
    this.#caption.textContent = words || remark || board.legend;
    this.#caption.classList.toggle("pointed", Boolean(words || remark));
  }
}
