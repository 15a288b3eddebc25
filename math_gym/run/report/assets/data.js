// Reads the compressed blocks: the index at once, and a transcript's chunk when it is asked for.

const wholePage = new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
let lastChunk = { number: -1, lines: null };

async function inflate(id) {
  // A block is whole only once the parser has passed it.
  if (!byId(id)?.nextSibling) await wholePage;
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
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
  return index;
}

async function readTranscript(episode) {
  if (lastChunk.number !== episode.chunk) {
    lastChunk = { number: episode.chunk, lines: inflate(`chunk-${episode.chunk}`).then((text) => text.split("\n")) };
  }
  return JSON.parse((await lastChunk.lines)[episode.line]);
}
