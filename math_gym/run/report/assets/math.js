// Typesets formulas with KaTeX as they come into view. One that fails, or could be costly, stays as its source.

const MAX_FORMULA = 4000;
const MAX_ELEMENTS = 6000;
const MAX_ELEMENT_DEPTH = 160;
const MAX_AT_ONCE = 400;
const SLICE_MS = 12;
const KATEX_OPTIONS = { trust: false, strict: "ignore", throwOnError: true, maxExpand: 500, maxSize: 12 };
// Competition problems use these, and KaTeX lacks them.
const ARC = "\\overgroup";
const MACROS = { "\\wideparen": ARC, "\\overparen": ARC, "\\overarc": ARC, "\\mbox": "\\text" };
// TeX would raise only the first character of 2^10, 2^-1 or 2^(n+1), and so show another value than was meant.
const LOOSE_SCRIPT = /(?<!\\)(?:[_^]\s*\d\.?\d|\^\s*(?:\(|-\w))/;
const DEFINES_A_MACRO = /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand)(?![a-zA-Z])/;
// KaTeX builds as many columns as alignat asks for, so an environment's name must be plain and that count small.
const ODD_ENVIRONMENT = /\\begin(?!\s*\{(?:align(?:ed)?at\*?\}\s*\{\d\}|(?!align(?:ed)?at)[a-zA-Z]+\*?\}))/;

// KaTeX gives a few of these elements a style attribute, which the page's policy would refuse.
for (const { prototype } of [SVGElement, MathMLElement]) {
  prototype.setAttribute = function (name, value) {
    if (name === "style") this.style.cssText = value;
    else Element.prototype.setAttribute.call(this, name, value);
  };
}

const formulas = new WeakMap();
const waiting = new Set();
let isTypesetting = false;

const nearView = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) waiting.add(target);
      else waiting.delete(target);
    }
    if (!isTypesetting) typesetSome();
  },
  { root: byId("transcript-body"), rootMargin: "800px 0px" },
);

function formula(source, latex, isDisplay) {
  const node = element(isDisplay ? "span.formula.display" : "span.formula", source);
  if (holdsMatch(source)) node.classList.add("found");
  formulas.set(node, { latex, isDisplay });
  nearView.observe(node);
  return node;
}

function forgetFormulas() {
  nearView.disconnect();
  waiting.clear();
}

function typesetSome() {
  const deadline = performance.now() + SLICE_MS;
  for (const node of waiting) {
    settle(node);
    if (performance.now() > deadline) break;
  }
  isTypesetting = waiting.size > 0;
  if (isTypesetting) setTimeout(typesetSome);
}

/** Settles the formulas around the view at once, so that nothing moves afterwards. */
function typesetNearView() {
  const pending = byId("transcript-body").querySelectorAll(".formula:not(.typeset, .as-text)");
  const isNear = (node) => Math.abs(node.getBoundingClientRect().top - innerHeight / 2) < innerHeight + 800;
  [...pending].filter(isNear).slice(0, MAX_AT_ONCE).forEach(settle);
}

function settle(node) {
  waiting.delete(node);
  nearView.unobserve(node);
  if (!node.matches(".typeset, .as-text")) node.classList.add(typeset(node) ? "typeset" : "as-text");
}

/** To TeX a bare % starts a comment, and would hide the rest of its line. */
function forKatex(latex) {
  return latex
    .replace(/\\[^]|%/g, (each) => (each === "%" ? "\\%" : each))
    .replace(/\\begin\{eqnarray\*?\}/g, "\\begin{darray}{rcl}")
    .replace(/\\end\{eqnarray\*?\}/g, "\\end{darray}");
}

function typeset(node) {
  const { latex, isDisplay } = formulas.get(node);
  if (latex.length > MAX_FORMULA) return false;
  if ([DEFINES_A_MACRO, ODD_ENVIRONMENT, LOOSE_SCRIPT].some((each) => each.test(latex))) return false;
  const draft = element("span");
  try {
    katex.render(forKatex(printable(latex)), draft, { ...KATEX_OPTIONS, macros: { ...MACROS }, displayMode: isDisplay });
  } catch {
    return false;
  }
  if (draft.querySelectorAll("*").length > MAX_ELEMENTS || isDeeperThan(draft, MAX_ELEMENT_DEPTH)) return false;
  node.replaceChildren(...draft.childNodes);
  return true;
}

function isDeeperThan(node, depth) {
  return depth < 0 || [...node.children].some((child) => isDeeperThan(child, depth - 1));
}
