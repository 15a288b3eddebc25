// Chooses the episodes that the grid shows.

function listenToFilters({ runs, groups, episodes }, onChange) {
  const chosen = new Set();
  const search = byId("task-filter");
  const menus = [
    menu("env-filter", "All environments", groups, (group) => [group.env, group.name]),
    menu("policy-filter", "All policies", groups, (group) => [group.policy, group.policy]),
    menu("run-filter", "All runs", groups, (group) => [group.run, runs[group.run].folder]),
  ];
  const chips = Object.keys(SIGNS)
    .filter((status) => episodes.some((episode) => hasStatus(episode, status)))
    .map((status) => {
      const tally = element("span.quiet");
      const node = element("button.chip", sign(status), statusName(status), " ", tally);
      node.dataset.status = status;
      node.addEventListener("click", () => {
        if (!chosen.delete(status)) chosen.add(status);
        update();
      });
      return { status, node, tally };
    });

  function update() {
    const wanted = search.value.trim().toLowerCase();
    const statuses = [...chosen];
    const hasChosenStatus = (episode) => !statuses.length || statuses.some((status) => hasStatus(episode, status));
    const found = groups
      .filter((group) => menus.every((each) => each.admits(group)))
      .map((group) => ({ group, episodes: group.episodes.filter(({ task }) => task.toLowerCase().includes(wanted)) }));
    const ofAnyStatus = found.flatMap((match) => match.episodes);
    for (const { status, node, tally } of chips) {
      node.setAttribute("aria-pressed", chosen.has(status));
      tally.textContent = count(ofAnyStatus.filter((episode) => hasStatus(episode, status)).length);
    }
    const matches = found
      .map((match) => ({ ...match, episodes: match.episodes.filter(hasChosenStatus) }))
      .filter((match) => match.episodes.length);
    const total = matches.reduce((sum, match) => sum + match.episodes.length, 0);
    byId("count").textContent = `${count(total)} of ${plural(episodes.length, "episode")}`;
    byId("clear").hidden = !chosen.size && !wanted && !menus.some(({ node }) => node.selectedIndex);
    onChange(matches);
  }

  byId("status-filters").append(...chips.map((chip) => chip.node));
  for (const node of [search, ...menus.map((each) => each.node)]) node.addEventListener("input", update);
  byId("clear").addEventListener("click", () => {
    chosen.clear();
    search.value = "";
    for (const { node } of menus) node.selectedIndex = 0;
    update();
  });
  update();
}

/** `choice` gives a group's key and its label. A menu with nothing to choose is hidden. */
function menu(id, everything, groups, choice) {
  const labels = new Map(groups.map(choice));
  const keys = [...labels.keys()];
  const node = byId(id);
  node.append(...[everything, ...labels.values()].map((label) => element("option", label)));
  node.hidden = keys.length < 2;
  return { node, admits: (group) => !node.selectedIndex || choice(group)[0] === keys[node.selectedIndex - 1] };
}
