// The moves: the main line in two columns, with comments and variations between its rows.

import { MARKS } from "./boards.js";
import { fill, tag } from "./elements.js";

const MAX_INDENT = 12; // variations that lie deeper are reached by the keys

export class MoveList {
  element = tag("div.moves", { id: "moves", role: "group", "aria-label": "Moves", tabindex: 0 });
  #buttons = new WeakMap(); // by node, so that a long game is not laid out anew at each move
  #current = null;
  #go;

  constructor(go) {
    this.#go = go;
  }

  show({ root, node: shown }) {
    const items = this.#comment(root);
    for (let node = root.children[0]; node; node = node.children[0]) {
      const others = node.parent.children.slice(1);
      items.push(this.#button(node), ...this.#comment(node));
      if (others.length) items.push(tag("div.variations", {}, others.map((other) => this.#variation(other, 0))));
    }
    const { element } = this;
    const same = items.findIndex((item, at) => element.children[at] !== item);
    const kept = same < 0 ? items.length : same;
    while (element.children.length > kept) element.lastChild.remove();
    element.append(...items.slice(kept));
    this.#current?.removeAttribute("aria-current");
    this.#current = this.#buttons.get(shown);
    this.#current?.setAttribute("aria-current", "true");
    requestAnimationFrame(() => this.#reveal());
  }

  #reveal() {
    const { element } = this;
    const top = this.#current?.offsetTop ?? 0;
    const inView = top >= element.scrollTop && top + 60 <= element.scrollTop + element.clientHeight;
    if (!inView) element.scrollTop = top - element.clientHeight / 2;
  }

  #variation(first, depth) {
    const items = [];
    for (let node = first; node; node = node.children[0]) {
      const others = node === first || depth === MAX_INDENT ? [] : node.parent.children.slice(1);
      items.push(this.#button(node), this.#comment(node), others.map((other) => this.#variation(other, depth + 1)));
    }
    return tag("div.variation", {}, items);
  }

  #comment({ comment }) {
    return comment ? [tag("p.comment", { dir: "auto" }, comment)] : [];
  }

  #button(node) {
    const mark = node.judged?.review.mark ?? "";
    let made = this.#buttons.get(node);
    if (!made) {
      made = tag(`button.side${node.step.side}`, { type: "button", tabindex: -1, onclick: () => this.#go(node) });
      this.#buttons.set(node, made);
    }
    if (made.dataset.mark !== mark) {
      [made.dataset.mark, made.title] = [mark, mark || (node.note ?? "")];
      fill(made, tag("small", {}, node.ply), " ", node.step.name, mark && tag("b", {}, ` ${MARKS[mark].sign}`));
    }
    return made;
  }
}
