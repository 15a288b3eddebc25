// Builds elements. A string only ever becomes a text node.

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

// Controls would hide or reorder the text around them, and a lone surrogate has no glyph.
const UNPRINTABLE = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;

function printable(text) {
  return text.replace(UNPRINTABLE, (each) => `⟨U+${each.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}⟩`);
}

/** `selector` is a tag with its classes, as "p.quiet". Children that are false, null or empty are left out. */
function element(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  for (const child of children.flat(2)) {
    if (child) node.append(typeof child === "string" ? printable(child) : child);
  }
  return node;
}

function labelled(node, label) {
  node.title = printable(label);
  node.setAttribute("aria-label", node.title);
  return node;
}

function styled(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(name, value);
  return node;
}

/** A fold whose content is built when it is first opened. */
function fold(selector, summary, build, isOpen = false) {
  const node = element(selector, element("summary", summary));
  node.open = Boolean(isOpen);
  if (isOpen) node.append(build());
  else node.addEventListener("toggle", () => node.append(build()), { once: true });
  return node;
}

/** For when the control that had the focus is gone, or has moved out of sight. */
function focusOn(node) {
  const target = node.querySelector(".cell") ?? node;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

/** Builds a list of episodes anew. If the focus was in it, it stays on its episode, or at least nearby. */
function rebuild(list, fill) {
  const focused = list.contains(document.activeElement) && document.activeElement;
  list.replaceChildren();
  fill();
  if (!focused) return;
  const same = list.querySelector(`[data-episode="${focused.dataset.episode}"]`);
  focusOn(same ?? list.querySelector("[data-episode]") ?? byId("episodes"));
}

/** Appends the first items to `parent`, and a button that adds `step` more. */
function appendSome(parent, items, build, { noun, first, step = first }) {
  let shown = 0;
  const more = element("button.more");
  const add = (number) => {
    const nodes = items.slice(shown, shown + number).map(build);
    shown += nodes.length;
    more.before(...nodes);
    more.textContent = `Show more (${plural(items.length - shown, noun)} left)`;
    if (shown === items.length) more.remove();
    return nodes;
  };
  more.addEventListener("click", () => focusOn(add(step).find(Boolean) ?? parent));
  parent.append(more);
  add(first);
  return parent;
}
