// Finds a text in the transcripts, whatever its case, and marks it where it is shown.

const SEARCH_SLICE_MS = 50;
const SNIPPET_BEFORE = 50;
const SNIPPET_AFTER = 130;
// The keys of a transcript whose values are the page's own words.
const NOT_SEARCHED = new Set(["role", "kind", "title", "before", "after"]);

let sought = null;
let lastSearch = { text: "", found: null };

const literally = (text) => new RegExp(`(${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`, "i");
const matchIn = (text) => sought?.exec(text);
const holdsMatch = (text) => Boolean(matchIn(text));

function marked(text) {
  if (!sought) return [text];
  return text.split(sought).map((piece, place) => (place % 2 ? element("mark", piece) : piece));
}

/** In the strings of a transcript, or of a part of one. */
function firstMatch(value) {
  if (!sought || typeof value === "string") return matchIn(value);
  for (const [key, inner] of Object.entries(value ?? {})) {
    const match = !NOT_SEARCHED.has(key) && firstMatch(inner);
    if (match) return match;
  }
  return null;
}

/** The episodes that hold the text, or null if another search has begun since. An empty text only ends a search. */
async function search(episodes, text, onProgress) {
  const pattern = (sought = text ? literally(text) : null);
  const lower = text.toLowerCase();
  if (!text || lower === lastSearch.text) return text ? lastSearch.found : null;
  const candidates = lastSearch.found && lower.includes(lastSearch.text) ? [...lastSearch.found] : episodes;
  const asJson = literally(JSON.stringify(text).slice(1, -1));
  const found = new Set();
  let pause = performance.now() + SEARCH_SLICE_MS;
  for (const [done, episode] of candidates.entries()) {
    if (performance.now() > pause) {
      if (sought === pattern) onProgress(done / candidates.length, found);
      await new Promise((resolve) => setTimeout(resolve));
      pause = performance.now() + SEARCH_SLICE_MS;
    }
    const line = (await readChunk(episode.chunk))[episode.line];
    if (sought !== pattern) return null;
    if (asJson.test(line) && firstMatch(JSON.parse(line))) found.add(episode);
  }
  lastSearch = { text: lower, found };
  return found;
}

/** Lists the episodes that were found, each with the words around its first match. */
function showMatches(episodes) {
  const card = byId("matches");
  rebuild(card, () => {
    card.hidden = !episodes.length;
    appendSome(card, episodes, matchRow, { noun: "episode", first: 5, step: 25 });
  });
}

function matchRow(episode) {
  const snippet = element("span.snippet", " ");
  readTranscript(episode).then((transcript) => {
    const match = firstMatch(transcript);
    if (!match) return;
    const from = Math.max(match.index - SNIPPET_BEFORE, 0);
    const around = match.input.slice(from, match.index + match[0].length + SNIPPET_AFTER).toWellFormed();
    snippet.replaceChildren(element("span", from > 0 && "…", marked(around)));
  });
  const where = element("span.where", element("span.folder", episode.task), element("span.quiet", placeWords(episode)));
  const node = element("button.match", sign(shownStatus(episode)), where, snippet);
  node.dataset.episode = episode.id;
  return node;
}
