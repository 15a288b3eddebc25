// Starts the page.

async function start() {
  const index = await readIndex();
  showHeader(index);
  showScores(index);
  showDifferences(index);
  listenToCells();
  listenToSheet(index);
  const applyFilters = listenToFilters(index, (episodes) => {
    sheet.filtered = episodes;
    showPosition();
  });
  listenToAddress((address) => {
    const name = address.get("episode");
    const episode = index.byName.get(name) ?? null;
    const isBad = Boolean(name) && !episode;
    byId("bad-link").hidden = !isBad;
    byId("bad-link").textContent = isBad ? printable(`This report has no episode named ${name}.`) : "";
    if (isBad) byId("bad-link").scrollIntoView();
    applyFilters(address);
    showEpisode(episode, !index.leftOut);
  });
  if (!byId("clear").hidden && byId("bad-link").hidden) byId("episodes").scrollIntoView();
}

// Followed as links, these would take the filters out of the address.
for (const link of document.querySelectorAll(".bar a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = byId(link.hash.slice(1));
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, dialog")) return;
  event.preventDefault();
  byId("episodes").scrollIntoView();
  byId("search").focus();
});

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
