// Starts the page.

async function start() {
  const index = await readIndex();
  let shown = [];
  showHeader(index);
  showScores(index);
  showDifferences(index);
  listenToFilters(index, (matches) => {
    shown = matches.flatMap((match) => match.episodes);
    showGrid(matches);
  });
  listenToGrid((id) => openTranscript(index.episodes[id], shown));
  listenToSheet();
  const linked = index.episodes[location.hash.match(/^#episode-(\d+)$/)?.[1]];
  if (linked) openTranscript(linked, shown);
}

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});

byId("notice").hidden = true;
start().catch((error) => {
  byId("notice").textContent = `This report can't be shown: ${error}`;
  byId("notice").hidden = false;
  throw error;
});
