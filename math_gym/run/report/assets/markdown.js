// Renders Markdown. markdown-it only parses: elements are built here, from a fixed list of tags, and never from HTML.
// Links, images, entities, escapes, indented code and underlined headings are off, since mathematics is spelt like them.

const MARKDOWN_TAGS = new Set("p ul ol li blockquote hr em strong table thead tbody tr th td".split(" "));
// A span waits out the parsing as its number between two controls, which `printable` leaves in no text.
const STAND_IN = /\x01(\d+)\x02/;
// Signs at the start of a line that are arithmetic, as in "+ 2x", "> 0" and "# of ways", and no markup.
const LEADING_SIGN = /^( *)(\+|[-*](?= *$)|#(?= of )|>(?! *$| +(?:[*#>\x01]|- |\d+\. |\p{L}{2}|[AI] )))/gmu;
const MARKUP = /[\s*#>|:.)_-]/g;

const parsers = [["table"], []].map((more) => {
  const parser = markdownit("zero").enable(["heading", "list", "blockquote", "hr", "newline", "emphasis", ...more]);
  // Only asterisks around whole words are emphasis: not those of a*b*c, 2**3 or z^*, and never an underscore.
  parser.inline.State = class extends parser.inline.State {
    scanDelims(start, canSplitWord) {
      const found = super.scanDelims(start, canSplitWord);
      const [before, after] = [this.src[start - 1] ?? " ", this.src[start + found.length] ?? " "];
      const isAsterisk = this.src[start] === "*";
      found.can_open &&= isAsterisk && /[\s(["'\u2010-\u201f\u3000-\uffef]/.test(before);
      found.can_close &&= isAsterisk && !/[_^]/.test(before) && /[\s)\].,:;!?"'\u2010-\u201f\u3000-\uffef]/.test(after);
      return found;
    }
  };
  return parser;
});

function markdown(source) {
  const text = printable(source).replace(/\r\n?/g, "\n");
  const { masked, spans, sourceLine } = mask(text);
  // The parser drops a table's surplus cells, as when one holds |x|, and whatever is nested too deeply.
  const substance = (each) => each.replace(MARKUP, "");
  const contentOf = (token) => (token.type === "list_item_open" ? token.info : token.content);
  for (const parser of parsers) {
    const tokens = parser.parse(masked, {});
    if (substance(tokens.map(contentOf).join("")) === substance(masked)) return elementsOf(tokens, spans, sourceLine);
  }
  return element("p", plainProse(text));
}

/** `sourceLine` gives the line of the text on which each line of `masked` starts. */
function mask(text) {
  const spans = findSpans(text, 0);
  const breaks = (from, to) => text.slice(from, to).split("\n").length - 1;
  const sourceLine = [0];
  let [masked, kept, line] = ["", 0, 0];
  for (const [number, { start, end }] of [...spans, { start: text.length }].entries()) {
    for (let left = breaks(kept, start); left; left--) sourceLine.push(++line);
    masked += text.slice(kept, start) + (end ? `\x01${number}\x02` : "");
    line += breaks(start, end);
    kept = end;
  }
  masked = masked.replace(LEADING_SIGN, (_, margin, node) => `${margin}\x01${spans.push({ node }) - 1}\x02`);
  return { masked, spans, sourceLine };
}

function elementsOf(tokens, spans, sourceLine) {
  const open = [element("div")];
  const add = (...nodes) => open.at(-1).append(...nodes);
  const pieces = (text) => text.split(STAND_IN).map((piece, place) => (place % 2 ? spans[piece] : piece));
  const isBlockAt = (token, end) => token?.type === "text" && pieces(token.content).filter(Boolean).at(end)?.isBlock;
  let line = 0;
  const visit = (token, place, siblings) => {
    line = token.map?.[0] ?? line;
    if (token.type === "inline") {
      add(lineMark(sourceLine[line]));
      token.children.forEach(visit);
    } else if (token.type === "text") {
      add(...pieces(token.content).flatMap((piece) => piece.node ?? marked(piece)));
    } else if (token.type.endsWith("break")) {
      // A block has margins of its own.
      const isByBlock = isBlockAt(siblings[place - 1], -1) || isBlockAt(siblings[place + 1], 0);
      add(isByBlock ? "" : "\n", lineMark(sourceLine[++line]));
    } else if (token.nesting < 0) {
      open.pop();
    } else {
      const node = element(MARKDOWN_TAGS.has(token.tag) ? token.tag : "h5");
      if (token.tag === "li" && token.info) node.value = Number(token.info);
      add(node);
      if (token.nesting) open.push(node);
    }
  };
  tokens.forEach(visit);
  return [...open[0].childNodes];
}
