// Reads the compressed blocks: the index at once, and a transcript's chunk when it is asked for.

const wholePage = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
let lastChunk = { number: -1, lines: null };

function fromBase64(text) {
  if (Uint8Array.fromBase64) return Uint8Array.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

async function inflate(id) {
  // A block is whole only once the parser has passed it.
  if (!byId(id)?.nextSibling) await wholePage;
  // Read by hand, since a Response takes twice as long, and a search reads every block.
  const { readable, writable } = new DecompressionStream("deflate");
  const [reader, writer, decoder] = [readable.getReader(), writable.getWriter(), new TextDecoder()];
  const bytes = fromBase64(byId(id).textContent);
  Promise.allSettled([writer.write(bytes), writer.close()]); // a fault reaches the reader too
  let text = "";
  for (let piece; (piece = (await reader.read()).value); ) text += decoder.decode(piece, { stream: true });
  return text;
}

async function readIndex() {
  const index = JSON.parse(await inflate("index"));
  const groups = new Map();
  const groupOf = (run, env, policy, name = env) => {
    const key = JSON.stringify([run, env, policy]);
    const folder = index.runs.length > 1 ? index.runs[run].folder : "";
    if (!groups.has(key)) groups.set(key, { run, folder, env, name, policy, episodes: [] });
    return groups.get(key);
  };
  index.runs.forEach(({ scores }, run) => {
    for (const score of scores) groupOf(run, score.env, score.policy, score.name).score = score;
  });
  index.episodes = index.episodes.map(([run, env, policy, task, sample, status, cutOff, reward, chunk, line], id) => {
    const episode = { id, group: groupOf(run, env, policy), task, sample, status, cutOff, reward, chunk, line };
    episode.group.episodes.push(episode);
    return episode;
  });

  const { compare } = new Intl.Collator("en", { numeric: true });
  const tasks = [...new Set(index.episodes.map((episode) => episode.task))].sort(compare);
  const ranks = new Map(tasks.map((task, rank) => [task, rank]));
  index.groups = [...groups.values()].sort((a, b) => compare(a.name, b.name));
  for (const group of index.groups) {
    group.episodes.sort((a, b) => ranks.get(a.task) - ranks.get(b.task) || a.sample - b.sample);
  }
  nameEverything(index);
  return index;
}

/** The names that links use. They outlast a report, since none depends on how many episodes it has, or their order. */
function nameEverything(index) {
  const lastPart = (run) => run.folder.split(/[\\/]/).at(-1);
  const runs = new Map();
  for (const run of index.runs) {
    const isPlain = index.runs.every((other) => other === run || lastPart(other) !== lastPart(run));
    run.name = enter(runs, isPlain ? lastPart(run) : run.folder, run);
  }
  index.byName = new Map();
  for (const episode of index.episodes) {
    const { run, name, policy } = episode.group;
    const parts = [index.runs[run].name, name, policy, episode.task, episode.sample];
    episode.name = enter(index.byName, parts.join("/"), episode);
  }
}

/** A name that is taken gets a number. */
function enter(named, wanted, value) {
  const plain = wanted.toWellFormed();
  const first = named.get(plain);
  const name = first ? `${plain}~${(first.namesakes = (first.namesakes ?? 1) + 1)}` : plain;
  named.set(name, value);
  return name;
}

/** A line of JSON for each transcript. */
function readChunk(number) {
  if (lastChunk.number !== number) {
    lastChunk = { number, lines: inflate(`chunk-${number}`).then((text) => text.split("\n")) };
  }
  return lastChunk.lines;
}

const readTranscript = async (episode) => JSON.parse((await readChunk(episode.chunk))[episode.line]);
