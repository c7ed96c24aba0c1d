// Elements are only ever built here, from text nodes, so no text can become markup.

export function el(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") {
      if (value) element.setAttribute(name, value);
    } else {
      element[name] = value;
    }
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

export const byId = (id) => document.getElementById(id);
export const row = (...children) => el("div", { className: "row" }, ...children);
export const stack = (...children) => el("div", { className: "stack" }, ...children);
export const remark = (text) => el("p", { className: "soft" }, text);
export const group = (title, ...children) => el("fieldset", {}, el("legend", {}, title), ...children);
export const button = (text, onclick, more = {}) => el("button", { type: "button", onclick, ...more }, text);

/** Messages quote in backticks. */
export const withCode = (text) => text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? el("code", {}, part) : part));

/** As a listener, since an `onkeydown` that gives false would swallow the key. */
export function onEnter(element, act) {
  element.addEventListener("keydown", (event) => event.key === "Enter" && act(event));
}

export function download(name, href) {
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
