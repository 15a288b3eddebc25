// Finds what Markdown must not touch: code, formulas, diagrams and LaTeX's own markup for text.

const MAX_NESTING = 6;
const OPENER = new RegExp(
  [
    /(?<fence>`{3,9}(?<=^[ \t>]{0,24}(?:[-*] |\d{1,9}\. )?`{3,9}))[^`\n]*\n/,
    /(?<!`)(?<ticks>``?)(?<code>[^`\n]+)\k<ticks>/,
    /\\begin\{(?<environment>[a-zA-Z]+\*?)\}/,
    /\\(?<command>boxed|textit|emph|textbf|texttt|underline)\s*\{/,
    /\\(?<escaped>[$%&#_])/,
    /\$\$?|\\[([]|\[asy\]|\\\\/,
  ]
    .map((each) => each.source)
    .join("|"),
  "gm",
);
const CLOSERS = { $: "$", $$: "$$", "\\(": "\\)", "\\[": "\\]", "[asy]": "[/asy]" };
const TEXT_COMMANDS = { textit: "em", emph: "em", textbf: "strong", texttt: "code", underline: "u" };
const LISTS = { itemize: "ul", enumerate: "ol" };

/** Each span in the text, as its `start`, its `end`, its `node`, and whether it `isBlock`. */
function findSpans(text, depth) {
  const spans = [];
  const openers = new RegExp(OPENER);
  for (let opener; (opener = openers.exec(text)); ) {
    const span = readSpan(text, opener, depth);
    if (!span) continue;
    spans.push({ start: opener.index, ...span });
    openers.lastIndex = span.end;
  }
  return spans;
}

/** A text with its spans, and no Markdown. */
function plainProse(text, depth = 0) {
  let kept = 0;
  const nodes = (depth < MAX_NESTING ? findSpans(text, depth) : []).flatMap(({ start, end, node }) => {
    const before = marked(text.slice(kept, start));
    kept = end;
    return [...before, node];
  });
  return [...nodes, ...marked(text.slice(kept))];
}

/** What an opener starts, or null if it is plain text. */
function readSpan(text, opener, depth) {
  const [mark] = opener;
  const { fence, ticks, environment, command, escaped } = opener.groups;
  const inside = opener.index + mark.length;
  if (fence) return readFence(text, opener, fence);
  if (ticks) return { node: element("code", marked(opener.groups.code)), end: inside };
  if (escaped) return { node: element("span", escaped), end: inside };

  const isDiagram = mark === "[asy]" || environment === "tikzpicture";
  const rest = text.slice(inside, inside + MAX_FORMULA * (isDiagram ? 4 : 1));
  const closer = command ? "}" : environment ? `\\end{${environment}}` : CLOSERS[mark];
  if (!closer) return null;
  const length = (command ? closingBrace : environment ? matchingEnd : unescapedIndex)(rest, closer, mark);
  // An empty one is being named, as in a prompt that asks for \boxed{}.
  if (length <= 0) return null;
  const body = unquoted(rest.slice(0, length), text, opener.index);
  const end = inside + length + closer.length;
  if (mark === "$" && isNoFormula(body, text.charAt(end))) return null;

  const source = mark + body + closer;
  const block = (node) => ({ node, end, isBlock: true });
  if (isDiagram) return block(fold("details.diagram", "Source of a diagram", () => code(source), holdsMatch(source)));
  if (Object.hasOwn(LISTS, environment)) return block(latexList(LISTS[environment], body, depth + 1));
  if (environment === "center") return block(element("div", plainProse(body.trim(), depth + 1)));
  if (TEXT_COMMANDS[command]) return { node: element(TEXT_COMMANDS[command], plainProse(body, depth + 1)), end };
  const isBlock = mark === "$$" || mark === "\\[" || Boolean(environment);
  return { node: formula(source, command || environment ? source : body, isBlock), end, isBlock };
}

const lineBefore = (text, position) => text.slice(position && text.lastIndexOf("\n", position - 1) + 1, position);

/** In a quotation each line starts with a > that is no part of the formula. */
function unquoted(body, text, start) {
  const isQuoted = body.includes("\n") && /^ *>/.test(lineBefore(text, start)) && !/\n(?! *>)/.test(body);
  return isQuoted ? body.replace(/\n *> ?/g, "\n") : body;
}

function readFence(text, opener, fence) {
  const inside = opener.index + opener[0].length;
  const closers = new RegExp(`\\n[ \\t>]*${fence}\`*`, "g");
  closers.lastIndex = inside - 1;
  const closer = closers.exec(text);
  const margin = new RegExp(`^[ \\t>]{0,${lineBefore(text, opener.index).length}}`, "gm");
  const body = text.slice(inside, closer?.index).replace(margin, "");
  return { node: element("code.code", marked(body)), end: closer ? closers.lastIndex : text.length, isBlock: true };
}

function latexList(tag, body, depth) {
  const items = [""];
  let nesting = 0;
  for (const piece of body.split(/(\\item(?![a-zA-Z])|\\begin(?=\{)|\\end(?=\{))/)) {
    nesting += (piece === "\\begin") - (piece === "\\end");
    if (piece === "\\item" && !nesting) items.push("");
    else items[items.length - 1] += piece;
  }
  const [lead, ...entries] = items.map((item) => plainProse(item.trim(), depth));
  return element(tag, lead, entries.map((nodes) => element("li", nodes)));
}

function matchingEnd(text, closer, opener) {
  let end = text.indexOf(closer);
  for (let inner = text.indexOf(opener); inner >= 0 && inner < end; inner = text.indexOf(opener, inner + 1)) {
    end = text.indexOf(closer, end + 1);
  }
  return end;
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
