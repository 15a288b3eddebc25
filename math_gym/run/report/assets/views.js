// The rendered and the raw view of a text. Switching swaps each text where it stands, so folds stay as they are, and
// both views mark the lines of the source, so the line at the top stays there.

const ANCHORS = ".verdict, .message > :not(.prose, details), summary, .message .views, details > .code";

const viewsOf = new WeakMap();

function twoViews(text, ...builders) {
  const node = element("div.views");
  if (holdsMatch(text)) node.classList.add("holds-match");
  viewsOf.set(node, { builders, built: [] });
  showView(node);
  return node;
}

function showView(node) {
  const { builders, built } = viewsOf.get(node);
  const which = Number(byId("raw").checked);
  node.replaceChildren((built[which] ??= builders[which]()));
}

function lineMark(line) {
  const node = element("span.line");
  node.dataset.line = line;
  return node;
}

function sourceLines(text) {
  const lines = text.split(/(?<=\n)/);
  return element("pre.code", lines.flatMap((line, number) => [lineMark(number), ...marked(line)]));
}

/** Pairs of a line and its height on the screen, with one pair for the top and one for the bottom. */
function landmarks(node) {
  const { top, bottom } = node.getBoundingClientRect();
  const pair = (mark) => [Number(mark.dataset.line), mark.getBoundingClientRect().top];
  const marks = [...node.querySelectorAll(".line")].map(pair);
  return [[-1, top], ...marks, [(marks.at(-1)?.[0] ?? 0) + 1, bottom]];
}

function interpolate(points, x) {
  const next = points.findIndex((point) => point[0] > x);
  if (next <= 0) return points.at(next)[1];
  const [[x0, y0], [x1, y1]] = points.slice(next - 1);
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

/** Notes what is at the top of the view, and returns a function that says how far it has since moved. */
function notePlace(body) {
  const edge = body.getBoundingClientRect().top;
  const top = (node) => node.getBoundingClientRect().top;
  const anchor = [...body.querySelectorAll(ANCHORS)].find((node) => node.getBoundingClientRect().bottom > edge);
  if (!anchor) return () => 0;
  const start = top(anchor);
  if (start >= edge || !anchor.matches(".views")) return () => top(anchor) - start;
  const line = interpolate(landmarks(anchor).map((pair) => pair.reverse()), edge);
  return () => interpolate(landmarks(anchor), line) - edge;
}

function switchViews() {
  const body = byId("transcript-body");
  const moved = notePlace(body);
  const focused = document.activeElement;
  // The list is live, so it takes in the texts that an outer one brings back.
  for (const node of body.getElementsByClassName("views")) showView(node);
  if (document.activeElement !== focused) body.focus();
  body.scrollTop += moved();
  typesetNearView();
  body.scrollTop += moved();
}
