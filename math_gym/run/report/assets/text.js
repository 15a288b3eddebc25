// Shows a text as prose with its formulas, or as code. A long one shows its head and tail, and the rest on request.

const HEAD = 24000;
const TAIL = 6000;
const STEP = 60000;
const OPENER = /^ {0,3}```.*\n|`[^`\n]+`|\$\$?|\\[([]|\\boxed\s*\{|\\begin\{([a-zA-Z]+\*?)\}|\\[\\$]/gm;
const CLOSERS = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]" };

const prose = (text) => abridged(element("div.prose"), text.trim(), withFormulas);
const code = (text) => abridged(element("pre.code"), text, (piece) => [piece]);

/** An answer is LaTeX with no delimiters, or words, or a mix that has its own delimiters. */
function answerText(text) {
  const isBareLatex = /[\\^_]/.test(text) && !/\$|\\[([]/.test(text) && text.length <= MAX_FORMULA;
  return isBareLatex ? element("div.prose", formula(text, `\\displaystyle ${text}`, false)) : prose(text);
}

function abridged(parent, text, build) {
  const piece = (from, to) => element("span", build(text.slice(from, to)));
  if (text.length <= HEAD + 2 * TAIL) {
    parent.append(piece(0));
    return parent;
  }
  const tail = breakBefore(text, text.length - TAIL);
  const more = element("button.more");
  let shown = 0;
  const add = (length) => {
    const end = shown + length >= tail ? tail : breakBefore(text, shown + length);
    more.before(piece(shown, end));
    shown = end;
    more.textContent = `Show more (${plural(tail - shown, "character")} left)`;
    if (shown === tail) more.remove();
  };
  more.addEventListener("click", () => add(STEP));
  parent.append(more, piece(tail));
  add(HEAD);
  return parent;
}

/** A place near `position` that is unlikely to be inside a formula, and is not inside a character. */
function breakBefore(text, position) {
  const near = text.slice(position - 2000, position);
  const gap = ["\n\n", "\n", " "].find((each) => near.includes(each));
  if (gap) return position - near.length + near.lastIndexOf(gap) + gap.length;
  return text.codePointAt(position - 1) > 0xffff ? position - 1 : position;
}

function withFormulas(text) {
  const nodes = [];
  let kept = 0;
  let followsBlock = false;
  const addText = (end, precedesBlock) => {
    // A block has margins of its own.
    const between = followsBlock ? text.slice(kept, end).trimStart() : text.slice(kept, end);
    nodes.push(precedesBlock ? between.trimEnd() : between);
  };
  OPENER.lastIndex = 0;
  for (let opener; (opener = OPENER.exec(text)); ) {
    const span = readSpan(text, opener);
    if (!span) continue;
    addText(opener.index, span.isBlock);
    nodes.push(span.node);
    kept = OPENER.lastIndex = span.end;
    followsBlock = span.isBlock;
  }
  addText(text.length, false);
  return nodes;
}

/** What an opener starts, or null if it is plain text. */
function readSpan(text, opener) {
  const [mark, environment] = opener;
  const inside = opener.index + mark.length;
  if (mark.endsWith("\n")) {
    const closer = text.indexOf("\n```", inside - 1);
    const node = element("code.code", text.slice(inside, closer < 0 ? text.length : closer));
    return { node, end: closer < 0 ? text.length : closer + 4, isBlock: true };
  }
  if (mark.startsWith("`")) return { node: element("code", mark.slice(1, -1)), end: inside };

  const rest = text.slice(inside, inside + MAX_FORMULA);
  const isBox = mark.startsWith("\\boxed");
  const closer = isBox ? "}" : environment ? `\\end{${environment}}` : CLOSERS[mark];
  const length = !closer ? -1 : isBox ? closingBrace(rest) : unescapedIndex(rest, closer);
  if (length < 0) return null;
  const body = rest.slice(0, length);
  const end = inside + length + closer.length;
  if (mark === "$" && isNoFormula(body, text.charAt(end))) return null;
  const source = text.slice(opener.index, end);
  const isBlock = mark === "$$" || mark === "\\[" || Boolean(environment);
  return { node: formula(source, isBox || environment ? source : body, isBlock), end, isBlock };
}

/** Prices, as in "$5 and $10", and a stray dollar that would swallow a paragraph. */
function isNoFormula(body, after) {
  return body.includes("\n\n") || (/^\d/.test(body) && (/\d/.test(after) || /[a-zA-Z]{2}[,.]?\s$/.test(body)));
}

function unescapedIndex(text, closer) {
  let index = text.indexOf(closer);
  while (closer === "$" && text[index - 1] === "\\") index = text.indexOf(closer, index + 1);
  return index;
}

function closingBrace(text) {
  for (let i = 0, depth = 1; i < text.length; i++) {
    if (text[i] === "\\") i++;
    else if (text[i] === "{") depth++;
    else if (text[i] === "}" && --depth === 0) return i;
  }
  return -1;
}
