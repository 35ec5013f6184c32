// Makes elements and form controls. Users' text only ever becomes a text node.

import { byId } from "./boards.js";

const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7z",
  previous: "M16 5l-8 7 8 7z",
  next: "M8 5l8 7-8 7z",
  last: "M18 5v14M6 5l8 7-8 7z",
  flip: "M8 19V6M5 8l3-3 3 3zM16 5v13M13 16l3 3 3-3z",
  close: "M6 6l12 12M18 6 6 18",
};
const MAX_FAULTS = 3; // shown at once

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value === true ? "" : value);
  }
  return fill(made, ...children);
}

/** Replaces an element's children. Lists are flattened, and false, null and "" are left out. */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return parent;
}

/** `name` is a tag and any classes, as in "p.quiet". An attribute such as onclick is a listener. */
export function tag(name, attributes = {}, ...children) {
  const [kind, ...classes] = name.split(".");
  const made = filled(document.createElement(kind), attributes, children);
  made.classList.add(...classes);
  return made;
}

export function figure(kind, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", kind), attributes, children);
}

export function button(text, onclick, attributes = {}) {
  return tag("button", { type: "button", onclick, ...attributes }, text);
}

export function iconButton(icon, label, onclick) {
  const picture = figure("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, figure("path", { d: ICONS[icon] }));
  return button(picture, onclick, { class: "icon", "aria-label": label, title: label });
}

/** `options` are pairs of a value and its label. */
export function select(label, options, value, onchange = () => {}) {
  const items = options.map(([each, text]) => tag("option", { value: each, selected: String(each) === String(value) }, text));
  const control = tag("select", { "aria-label": label, onchange: () => onchange(control.value) }, items);
  return tag("label.field", {}, tag("span", {}, label), control);
}

/** A choice among a few, as a row of radio buttons. */
export function segments(label, options, value, onchange) {
  const items = options.map(([each, text]) => {
    const radio = tag("input", { type: "radio", name: label, value: each, checked: each === value, onchange: () => onchange(each) });
    return tag("label", {}, radio, tag("span", {}, text));
  });
  return tag("fieldset.segments", {}, tag("legend", {}, label), tag("div", {}, items));
}

/** Fills an element anew, and gives the focus back to the control that had it. */
export function refill(parent, ...children) {
  const identity = (each) => each.ariaLabel ?? (each.type === "radio" ? `${each.name} ${each.value}` : each.textContent);
  const focused = parent.contains(document.activeElement) && identity(document.activeElement);
  fill(parent, ...children);
  if (!focused) return;
  [...parent.querySelectorAll("button, select, input, a")].find((each) => identity(each) === focused)?.focus({ preventScroll: true });
}

export function dialog(title, ...children) {
  const heading = tag("div.heading", {}, tag("h2", {}, title), iconButton("close", "Close", () => box.close()));
  const box = tag("dialog", { "aria-label": title, onclose: () => box.remove() }, heading, children);
  document.body.append(box);
  box.showModal();
  return box;
}

/** Shows what went wrong until it is dismissed. A request that was cancelled is no fault. */
export function complain(error, kind = "fault") {
  if (error.name === "AbortError") return;
  const [faults, text] = [byId("faults"), error.message ?? error];
  const box = tag(`div.${kind}`, {}, tag("p", {}, text), iconButton("close", "Dismiss", () => box.remove()));
  fill(faults, [...faults.children].filter((each) => each.textContent !== text).slice(1 - MAX_FAULTS), box);
}

export function sentence(text) {
  return `${/^\S*[\dA-Z]/.test(text) ? text : text[0].toUpperCase() + text.slice(1)}.`;
}

export function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** The user's last choices, which this browser remembers if it may. */
export function preferences(name, usual) {
  const quietly = (work) => {
    try {
      return work();
    } catch {
      return null;
    }
  };
  const values = { ...usual, ...quietly(() => JSON.parse(localStorage.getItem(name))) };
  return new Proxy(values, {
    set(_, key, value) {
      values[key] = value;
      quietly(() => localStorage.setItem(name, JSON.stringify(values)));
      return true;
    },
  });
}
