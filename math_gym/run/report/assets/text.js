// Shows a text as prose, as code or as an answer. A long one shows its head and tail, and the rest on request.

const HEAD = 24000;
const TAIL = 6000;
const STEP = 60000;

const code = (text) => abridged(element("pre.code"), text, marked);

/** `before` and `after` are the tags around the text, which only the raw view shows. */
function prose(text, before = "", after = "") {
  return abridged(element("div.prose"), text, (piece, isFirst, isLast) => {
    const source = (isFirst ? before : "") + piece + (isLast ? after : "");
    return twoViews(piece, () => element("div.markdown", markdown(piece)), () => sourceLines(source));
  });
}

/** An answer is shown as it was written. If it is LaTeX, with delimiters or without, it is also typeset below. */
function answerText(text) {
  const typeset = () => {
    if (text.length > MAX_FORMULA || !/[\\^_$]/.test(text)) return element("div");
    const hasDelimiters = /(?<!\\)(?:\$|\\[([])/.test(text);
    return element("div.pretty", hasDelimiters ? plainProse(text) : formula(text, `\\displaystyle ${text}`, false));
  };
  return element("div.answer", code(text), twoViews("", typeset, () => element("div")));
}

function abridged(parent, text, build) {
  const piece = (from, to) => element("span.piece", build(text.slice(from, to), from === 0, to === text.length));
  if (text.length <= HEAD + 2 * TAIL) {
    parent.append(piece(0, text.length));
    return parent;
  }
  const gap = (from, to) => {
    if (from >= to) return "";
    const more = element("button.more", `Show more (${plural(to - from, "character")} left)`);
    more.addEventListener("click", () => {
      const end = from + STEP >= to ? to : breakBefore(text, from + STEP);
      const added = piece(from, end);
      more.replaceWith(added, gap(end, to));
      focusOn(added);
    });
    return more;
  };
  const [head, tail] = [breakBefore(text, HEAD), breakBefore(text, text.length - TAIL)];
  const match = matchIn(text.slice(head, tail));
  const within = (position) => Math.min(Math.max(breakBefore(text, position), head), tail);
  const [from, to] = match ? [-TAIL, TAIL].map((by) => within(head + match.index + by / 2)) : [tail, tail];
  const middle = from < to ? piece(from, to) : "";
  parent.append(piece(0, head), gap(head, from), middle, gap(to, tail), piece(tail, text.length));
  return parent;
}

/** A place near `position` that is unlikely to be inside a formula, and is not inside a character. */
function breakBefore(text, position) {
  const near = text.slice(position - 2000, position);
  const gap = ["\n\n", "\n", " "].find((each) => near.includes(each));
  if (gap) return position - near.length + near.lastIndexOf(gap) + gap.length;
  return text.codePointAt(position - 1) > 0xffff ? position - 1 : position;
}
