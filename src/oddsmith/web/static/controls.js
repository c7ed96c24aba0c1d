// Inputs that are each bound to one key of an object in the state. main.js hears their `input` events.

import { el } from "./dom.js";

const AS_TYPED = { spellcheck: false, autocapitalize: "off", autocomplete: "off" };

function labelled(title, input, wide) {
  return el("label", { className: wide ? "wide" : "" }, el("span", {}, title), input);
}

function bound(owner, key) {
  return { value: owner[key], oninput: (event) => (owner[key] = event.target.value) };
}

export function textInput(title, owner, key, { wide = false, ...more } = {}) {
  return labelled(title, el("input", { type: "text", ...AS_TYPED, ...bound(owner, key), ...more }), wide);
}

/** `choices` maps each value to its title. A value from a link is shown even if it is not among them. */
export function choice(title, owner, key, choices, wide = true) {
  const entries = Object.entries(Object.hasOwn(choices, owner[key]) ? choices : { ...choices, [owner[key]]: owner[key] });
  const options = entries.map(([value, text]) => el("option", { value, selected: value === owner[key] }, text));
  return labelled(title, el("select", { oninput: bound(owner, key).oninput }, options), wide);
}

export function tick(title, owner, key) {
  const input = el("input", { type: "checkbox", checked: owner[key], oninput: () => (owner[key] = input.checked) });
  return el("label", { className: "tick" }, input, title);
}

/** A slider with a box, which also takes values beyond the slider's ends. */
export function slider(title, fullTitle, owner, key, min, max, ...after) {
  const range = el("input", { type: "range", min, max, value: owner[key], "aria-label": fullTitle });
  const box = el("input", { type: "text", inputMode: "decimal", value: owner[key], "aria-label": `${fullTitle}, typed` });
  range.oninput = () => (box.value = owner[key] = range.value);
  box.oninput = () => (range.value = owner[key] = box.value);
  return el("div", { className: "slider" }, el("label", { onclick: () => range.focus() }, title), range, box, ...after);
}

/** A text area that grows with its text, and that `markPlace` can mark. */
export function editor(title, owner, key, field, placeholder = "") {
  const copy = el("div", { "aria-hidden": "true" }, `${owner[key]}\n`);
  const area = el("textarea", { ...AS_TYPED, value: owner[key], placeholder, "aria-label": title });
  area.oninput = () => (copy.textContent = `${(owner[key] = area.value)}\n`);
  return el("div", { className: "editor", "data-field": field }, copy, area);
}

/** Marks the word at a line and column, from 1, or the whole line if there is no column. */
export function markPlace(holder, line, column) {
  const [copy, area] = holder.children;
  const lines = area.value.split("\n");
  if (!(line <= lines.length)) return void (copy.textContent = `${area.value}\n`);
  const letters = Array.from(lines[line - 1]); // Columns count characters, not UTF-16 units.
  const before = letters.slice(0, (column ?? 1) - 1).join("");
  const rest = lines[line - 1].slice(before.length);
  const marked = column ? rest.match(/^(\w+|.?)/u)[0] : rest;
  copy.replaceChildren(
    [...lines.slice(0, line - 1), before].join("\n"),
    el("mark", {}, marked || " "),
    [rest.slice(marked.length), ...lines.slice(line), ""].join("\n"),
  );
}
