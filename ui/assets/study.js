// A game or an analysis: a tree of moves, which the server keeps. A node's first child is its main line.

import { DATA } from "./boards.js";
import { complain } from "./elements.js";
import { ask } from "./link.js";

const SCORES = { 1: "1-0", 0: "0-1", 0.5: "½-½" };

function newKey() {
  return [...crypto.getRandomValues(new Uint8Array(6))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function lineTo(node) {
  const line = [];
  for (; node.parent; node = node.parent) line.push(node);
  return line.reverse();
}

export function endOf(node) {
  while (node.children.length) node = node.children[0];
  return node;
}

export function usualSetup(game) {
  return Object.fromEntries(DATA.games[game].choices.map(({ key, usual }) => [key, usual]));
}

export class Study {
  key = newKey();
  root = { parent: null, children: [], ply: 0 };
  node = this.root; // the one that is shown
  #stamp = "";

  /**
   * `facts` has the `kind` ("play" or "analyse"), the `game` and its `setup`, and may have `names`,
   * `tags`, `players`, a `clock`, and a `result` of `points` for the first side and an `ending`.
   */
  constructor(facts) {
    if (!DATA.games[facts.game]) throw new Error(`${facts.game} has no board in the browser`);
    this.facts = { names: ["", ""], ...facts };
    this.rules = DATA.games[facts.game];
  }

  static async fetch(key, signal) {
    const { stamp, content } = await ask("fetch", { key }, signal);
    const study = new Study(content.facts);
    const nodes = [Object.assign(study.root, { comment: content.comment })];
    for (const { after, ...fields } of content.nodes) nodes.push(Object.assign(study.add(fields.step, nodes[after]), fields));
    study.key = key;
    study.#stamp = stamp;
    study.node = nodes[content.shown] ?? study.root;
    return study;
  }

  /** A new study of the same moves, as far as `last`. */
  copy(facts, last = endOf(this.root)) {
    const { game, setup } = this.facts;
    const twin = new Study({ game, setup, ...facts });
    for (const { step } of lineTo(last)) twin.node = twin.add(step);
    return twin;
  }

  /** Gives the node that the step leads to, which may be known already. */
  add(step, parent = this.node) {
    let node = parent.children.find((child) => child.step.move === step.move);
    if (!node) parent.children.push((node = { step, parent, children: [], ply: parent.ply + 1 }));
    return node;
  }

  /** The result belongs to the main line, and so goes when that changes. */
  remove(node) {
    if (this.isMain(node)) this.facts.result = null;
    if (lineTo(this.node).includes(node)) this.node = node.parent;
    node.parent.children = node.parent.children.filter((child) => child !== node);
  }

  promote(node) {
    this.facts.result = null;
    for (const each of lineTo(node)) each.parent.children = [each, ...each.parent.children.filter((child) => child !== each)];
  }

  isMain(node) {
    return lineTo(node).every((each) => each.parent.children[0] === each);
  }

  /** All but the root, each after its parent. */
  nodes() {
    const [found, rest] = [[], [this.root]];
    while (rest.length) {
      found.push(rest.pop());
      rest.push(...found.at(-1).children.toReversed());
    }
    return found.slice(1);
  }

  /** A position, as requests name it. */
  place(node = this.node) {
    const { game, setup } = this.facts;
    return { game, setup, moves: lineTo(node).map(({ step }) => step.move) };
  }

  nameOf(side) {
    return this.facts.names[side] || this.rules.sides[side];
  }

  get address() {
    return `#${this.facts.kind}/${this.key}`;
  }

  /** Has the server store it. Its address then leads back to it. */
  async keep() {
    const nodes = this.nodes();
    const numbers = new Map([this.root, ...nodes].map((node, at) => [node, at]));
    const { kind, game, result } = this.facts;
    const summary = { kind, game, names: [0, 1].map((side) => this.nameOf(side)), moves: endOf(this.root).ply, score: SCORES[result?.points] };
    const content = {
      facts: this.facts,
      comment: this.root.comment,
      shown: numbers.get(this.node),
      nodes: nodes.map(({ parent, children, ply, ...fields }) => ({ after: numbers.get(parent), ...fields })),
    };
    const [address, stamps] = [this.address, [this.#stamp, (this.#stamp = newKey())]];
    try {
      const key = await ask("keep", { key: this.key, stamps, summary, content });
      if (address === `#${kind}/${key}`) return;
      this.key = key;
      if (location.hash === address) history.replaceState(null, "", this.address);
      complain("Another page has changed this game, so both versions are now under Games.", "remark");
    } catch (error) {
      complain(`This game could not be kept: ${error.message}`);
    }
  }
}
