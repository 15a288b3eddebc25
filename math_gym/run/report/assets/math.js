// Typesets formulas with KaTeX as they come into view. One that fails, or could be costly, stays as its source.

const MAX_FORMULA = 4000;
const MAX_ELEMENTS = 6000;
const MAX_ELEMENT_DEPTH = 160;
const SLICE_MS = 12;
const KATEX_OPTIONS = { trust: false, strict: "ignore", throwOnError: true, maxExpand: 500, maxSize: 12 };
const DEFINES_A_MACRO = /\\(?:[gex]?def|let|futurelet|(?:re)?newcommand|providecommand)(?![a-zA-Z])/;
// KaTeX builds as many columns as alignat asks for, so an environment's name must be plain and that count small.
const ODD_ENVIRONMENT = /\\begin(?!\s*\{(?:align(?:ed)?at\*?\}\s*\{\d\}|(?!align(?:ed)?at)[a-zA-Z]+\*?\}))/;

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
    waiting.delete(node);
    nearView.unobserve(node);
    node.classList.add(typeset(node) ? "typeset" : "as-text");
    if (performance.now() > deadline) break;
  }
  isTypesetting = waiting.size > 0;
  if (isTypesetting) setTimeout(typesetSome);
}

function typeset(node) {
  const { latex, isDisplay } = formulas.get(node);
  if (latex.length > MAX_FORMULA || DEFINES_A_MACRO.test(latex) || ODD_ENVIRONMENT.test(latex)) return false;
  const draft = element("span");
  try {
    katex.render(printable(latex), draft, { ...KATEX_OPTIONS, displayMode: isDisplay });
  } catch {
    return false;
  }
  if (draft.querySelectorAll("*").length > MAX_ELEMENTS || isDeeperThan(draft, MAX_ELEMENT_DEPTH)) return false;
  // KaTeX sizes a few accents with a style attribute, which the page's policy ignores.
  for (const svg of draft.querySelectorAll("svg[style]")) svg.style.cssText = svg.getAttribute("style");
  node.replaceChildren(...draft.childNodes);
  return true;
}

function isDeeperThan(node, depth) {
  return depth < 0 || [...node.children].some((child) => isDeeperThan(child, depth - 1));
}
