// The scripts in this folder are joined into one (see assets.py), so they share a scope and import nothing.

/** Make an element: h("button.chip", {title, onclick}, "text", child). Strings become text, never markup. */
function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** Replace an element's children. Arrays are flattened, and false and null are left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
}

/** Whether a key press belongs to a field or a widget rather than to our shortcuts. */
function isForAnotherWidget(event) {
  const fields = "input:not([type=range]), textarea, select, [contenteditable]";
  const widgets = ["radiogroup", "tablist", "slider", "listbox", "menu", "dialog", "grid"];
  const selector = [fields, ...widgets.map((role) => `[role=${role}]`)].join(",");
  return event.composedPath().some((node) => node.matches?.(selector));
}

function percent(probability) {
  if (probability < 0.001) return "<0.1%";
  if (probability > 0.999 && probability < 1) return ">99.9%";
  return `${(100 * probability).toFixed(probability < 0.1 || (probability > 0.99 && probability < 1) ? 1 : 0)}%`;
}

/** The class that gives an action its hue. */
function sideOf(action) {
  return action.startsWith("S") ? "syntax" : "role";
}
