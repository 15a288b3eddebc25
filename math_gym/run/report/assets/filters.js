// Chooses the episodes that the grid shows.

const TYPING_MS = 200;
const FIRST_LOOK_MS = 300;

/** Returns a function that shows what an address asks for. `onChange` is given the episodes that pass. */
function listenToFilters({ runs, groups, episodes }, onChange) {
  const menus = [
    menu("env", "All environments", groups, (group) => [group.name, group.name]),
    menu("policy", "All policies", groups, (group) => [group.policy, group.policy]),
    menu("run", "All runs", groups, (group) => [runs[group.run].name, runs[group.run].folder]),
  ];
  const fields = [field("task", byId("task-filter")), field("search", byId("search"))];
  const chips = Object.keys(SIGNS).filter((status) => episodes.some((each) => hasStatus(each, status))).map(chip);
  const keys = ["status", ...[...menus, ...fields].map((each) => each.key)];
  let applied = null;

  function show(address, found) {
    const statuses = chosenStatuses(address);
    const wanted = (address.get("task") ?? "").trim().toLowerCase();
    const isWanted = (episode) => episode.task.toLowerCase().includes(wanted) && (!found || found.has(episode));
    const hasChosenStatus = (episode) => !statuses.length || statuses.some((status) => hasStatus(episode, status));
    const ofAnyStatus = groups
      .filter((group) => menus.every((each) => each.admits(group)))
      .map((group) => ({ group, episodes: group.episodes.filter(isWanted) }));
    const candidates = ofAnyStatus.flatMap((match) => match.episodes);
    for (const { status, tally } of chips) {
      tally.textContent = count(candidates.filter((episode) => hasStatus(episode, status)).length);
    }
    const matches = ofAnyStatus
      .map((match) => ({ ...match, episodes: match.episodes.filter(hasChosenStatus) }))
      .filter((match) => match.episodes.length);
    const passing = matches.flatMap((match) => match.episodes);
    byId("count").textContent = `${count(passing.length)} of ${plural(episodes.length, "episode")}`;
    showGrid(matches);
    showMatches(found ? passing : []);
    onChange(passing);
  }

  byId("status-filters").append(...chips.map((each) => each.node));
  byId("clear").addEventListener("click", () => changeAddress(Object.fromEntries(keys.map((key) => [key, ""])), {}));

  return (address) => {
    const asked = keys.map((key) => address.get(key));
    if (applied?.every((value, place) => value === asked[place])) return;
    applied = asked;
    for (const { key, set } of [...menus, ...fields]) set(address.get(key) ?? "");
    for (const { status, node } of chips) node.setAttribute("aria-pressed", chosenStatuses(address).includes(status));
    const isClear = !keys.some((key) => address.get(key));
    if (isClear && document.activeElement === byId("clear")) chips[0]?.node.focus();
    byId("clear").hidden = isClear;

    const text = (address.get("search") ?? "").trim();
    const say = (words) => (byId("count").textContent = words);
    // A long search shows its first finds once. Each showing moves what the reader may be about to click.
    let firstLook = performance.now() + FIRST_LOOK_MS;
    const onProgress = (share, found) => {
      if (found.size && performance.now() > firstLook) {
        firstLook = Infinity;
        show(address, found);
      }
      say(`Searching… ${Math.floor(100 * share)}%`);
    };
    search(episodes, text, onProgress).then(
      (found) => applied === asked && show(address, found),
      () => say("The transcripts can't be searched. The file may have been cut short."),
    );
  };
}

const chosenStatuses = (address) => (address.get("status") ?? "").split(",").filter(Boolean);

function chip(status) {
  const tally = element("span.quiet");
  const node = element("button.chip", sign(status), statusName(status), " ", tally);
  node.dataset.status = status;
  node.addEventListener("click", () => {
    const chosen = new Set(chosenStatuses(readAddress()));
    if (!chosen.delete(status)) chosen.add(status);
    changeAddress({ status: [...chosen].join() }, {});
  });
  return { status, node, tally };
}

/** `choice` gives a group's name in the address and its label. A menu with nothing to choose is hidden. */
function menu(key, everything, groups, choice) {
  const labels = new Map(groups.map(choice));
  const names = ["", ...labels.keys()];
  const node = byId(`${key}-filter`);
  node.append(...[everything, ...labels.values()].map((label) => element("option", label)));
  node.hidden = labels.size < 2;
  node.addEventListener("input", () => changeAddress({ [key]: names[node.selectedIndex] }, {}));
  return {
    key,
    set: (name) => (node.selectedIndex = Math.max(names.findIndex((each) => each.toWellFormed() === name), 0)),
    admits: (group) => !node.selectedIndex || choice(group)[0] === names[node.selectedIndex],
  };
}

/** One spell of typing makes one entry in the history. */
function field(key, node) {
  let timer = null;
  const send = () => {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    changeAddress({ [key]: node.value }, history.state?.typed === key ? null : { typed: key });
  };
  node.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(send, TYPING_MS);
  });
  node.addEventListener("change", send);
  return { key, set: (text) => timer === null && node.value !== text && (node.value = text) };
}
