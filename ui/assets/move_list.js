// The moves: the main line in two columns, with comments and variations between its rows.

import { MARKS } from "./boards.js";
import { fill, tag } from "./elements.js";

const MAX_INDENT = 12; // variations that lie deeper are reached by the keys

/** Gives an element these children, and leaves alone those that it already starts with. */
function patched(element, items) {
  const present = [...element.children];
  let kept = 0;
  while (kept < items.length && items[kept] === present[kept]) kept++;
  for (const child of present.slice(kept)) child.remove();
  element.append(...items.slice(kept));
  return element;
}

function remembered(elements, node, make) {
  if (!elements.has(node)) elements.set(node, make());
  return elements.get(node);
}

export class MoveList {
  element = tag("div.moves", { id: "moves", role: "group", "aria-label": "Moves", tabindex: 0 });
  // Each node keeps its elements, so that a large tree is not laid out anew at each move.
  #buttons = new WeakMap();
  #comments = new WeakMap();
  #forks = new WeakMap();
  #variations = new WeakMap();
  #current = null;
  #go;

  constructor(go) {
    this.#go = go;
  }

  show({ root, node: shown }) {
    patched(this.element, [...this.#comment(root), ...this.#line(root.children[0], 0)]);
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

  #line(first, depth) {
    const items = [];
    const variation = (node) => patched(remembered(this.#variations, node, () => tag("div.variation")), this.#line(node, depth + 1));
    for (let node = first; node; node = node.children[0]) {
      const [main, ...others] = node.parent.children;
      items.push(this.#button(node), ...this.#comment(node));
      if (node !== main || !others.length || depth === MAX_INDENT) continue;
      items.push(patched(remembered(this.#forks, node, () => tag("div.variations")), others.map(variation)));
    }
    return items;
  }

  #comment(node) {
    if (!node.comment) return [];
    const made = remembered(this.#comments, node, () => tag("p.comment", { dir: "auto" }));
    return [made.textContent === node.comment ? made : fill(made, node.comment)];
  }

  #button(node) {
    const mark = node.judged?.review.mark ?? "";
    const make = () => tag(`button.side${node.step.side}`, { type: "button", tabindex: -1, onclick: () => this.#go(node) });
    const made = remembered(this.#buttons, node, make);
    if (made.dataset.mark !== mark) {
      [made.dataset.mark, made.title] = [mark, mark || (node.note ?? "")];
      fill(made, tag("small", {}, node.ply), " ", node.step.name, mark && tag("b", {}, ` ${MARKS[mark].sign}`));
    }
    return made;
  }
}
