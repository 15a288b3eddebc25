// The sheet that shows an episode over the page. It is open whenever the address names an episode.

// A key that is held would change the address more often than browsers allow.
const REPEAT_MS = 120;

/** `filtered` are the episodes that pass the filters, and `list` is the part of the page that the sheet came from. */
const sheet = { episode: null, filtered: [], list: null, isClosing: false, match: -1 };

/** The episodes that the arrows walk through. */
const neighbours = () => listedEpisodes.get(sheet.list) ?? sheet.filtered;

async function showEpisode(episode, hasReferences) {
  sheet.isClosing = false;
  if (episode === sheet.episode) return;
  const last = sheet.episode;
  Object.assign(sheet, { episode, match: -1 });
  if (!episode) return hideSheet(last);
  const transcript = await readTranscript(episode).catch(() => null);
  if (sheet.episode !== episode) return;

  byId("transcript-title").textContent = printable(episode.task);
  byId("transcript-place").textContent = printable(placeWords(episode));
  showPosition();
  forgetFormulas();
  const body = byId("transcript-body");
  const hasMatch = Boolean(firstMatch(transcript));
  const focused = document.activeElement;
  if (body.contains(focused) || (focused === byId("next-match") && !hasMatch)) body.focus();
  byId("next-match").hidden = !hasMatch;
  const unreadable = element("p.empty", "This transcript can't be read. The file may have been cut short.");
  body.replaceChildren(transcript ? transcriptView(episode, transcript, hasReferences) : unreadable);
  if (!byId("transcript").open) byId("transcript").showModal();
  body.scrollTop = 0;
  if (sheet.list === byId("matches")) goToNextMatch();
}

function showPosition() {
  const place = neighbours().indexOf(sheet.episode);
  byId("position").textContent = place < 0 ? "" : `${count(place + 1)} of ${count(neighbours().length)}`;
  byId("previous").setAttribute("aria-disabled", place <= 0);
  byId("next").setAttribute("aria-disabled", place === neighbours().length - 1);
}

/** The focus goes to the episode that was shown last, or else as near to it as there is anything. */
function hideSheet(episode) {
  byId("transcript").close();
  forgetFormulas();
  byId("transcript-body").replaceChildren();
  const own = (list) => list?.isConnected && list.querySelector(`[data-episode="${episode.id}"]`);
  const node = own(sheet.list) || own(byId("grid"));
  if (node) node.focus();
  else if (!document.querySelector("main").contains(document.activeElement)) byId("episodes").focus();
  sheet.list = null;
}

/** A match that runs through markup has no mark, so the text that holds it stands in. */
function goToNextMatch() {
  const body = byId("transcript-body");
  const matches = body.querySelectorAll("mark, .found, .holds-match:not(:has(mark, .found))");
  if (!matches.length) return;
  body.querySelector(".current")?.classList.remove("current");
  sheet.match = (sheet.match + 1) % matches.length;
  const node = matches[sheet.match];
  node.classList.add("current");
  const centre = () => node.scrollIntoView({ block: node.matches(".views") ? "start" : "center" });
  centre();
  typesetNearView();
  centre();
}

/** Closing undoes the entry that opening made, so that Back doesn't open the sheet again. */
function closeSheet() {
  if (sheet.isClosing || !sheet.episode) return;
  sheet.isClosing = true;
  if (history.state?.opened) history.back();
  else changeAddress({ episode: "" });
}

function listenToSheet({ episodes }) {
  const dialog = byId("transcript");
  let lastKey = 0;
  const step = (by) => {
    const episode = neighbours()[neighbours().indexOf(sheet.episode) + by];
    if (episode && !sheet.isClosing) changeAddress({ episode: episode.name });
  };
  const keys = {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    Escape: closeSheet,
    n: goToNextMatch,
    r: () => {
      byId("raw").checked = !byId("raw").checked;
      switchViews();
    },
  };
  document.querySelector("main").addEventListener("click", ({ target }) => {
    const node = target.closest("[data-episode]");
    if (!node) return;
    node.focus();
    sheet.list = node.closest(".differing .tasks, #matches");
    changeAddress({ episode: episodes[node.dataset.episode].name }, sheet.episode ? null : { opened: true });
  });
  byId("previous").addEventListener("click", keys.ArrowLeft);
  byId("next").addEventListener("click", keys.ArrowRight);
  byId("next-match").addEventListener("click", goToNextMatch);
  byId("raw").addEventListener("change", switchViews);
  byId("close").addEventListener("click", closeSheet);
  dialog.addEventListener("keydown", (event) => {
    const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event;
    // A wide formula or table takes the arrows for its own scrolling.
    const scrolls = key.startsWith("Arrow") && target.matches(".views *") && target.scrollWidth > target.clientWidth;
    if (!Object.hasOwn(keys, key) || altKey || ctrlKey || metaKey || shiftKey || scrolls) return;
    event.preventDefault();
    if (event.repeat && event.timeStamp < lastKey + REPEAT_MS) return;
    lastKey = event.timeStamp;
    keys[key]();
  });
  dialog.addEventListener("mousedown", (event) => {
    if (event.target !== dialog) return;
    event.preventDefault();
    closeSheet();
  });
  // The browser can close it too, as with a phone's back gesture.
  dialog.addEventListener("cancel", closeSheet);
}
