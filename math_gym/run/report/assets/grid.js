// The task-by-sample grid. Only its first rows are built until more are asked for.

const SAMPLES_IN_A_ROW = 32;
const CELLS_AT_ONCE = 1600;
const ROWS_AT_ONCE = 360;
const GROUPS_AT_ONCE = 12;

/** `matches` holds, for each group that has any, its episodes that pass the filters. */
function showGrid(matches) {
  const sharing = Math.min(matches.length, GROUPS_AT_ONCE);
  const grid = byId("grid");
  rebuild(grid, () => {
    if (!matches.length) grid.append(element("p.card.empty", "No episode matches."));
    appendSome(grid, matches, (match) => gridCard(match, sharing), { noun: "group", first: GROUPS_AT_ONCE });
  });
}

function gridCard({ group, episodes }, sharing) {
  const rows = taskRows(episodes);
  const columns = group.episodes.reduce((most, episode) => Math.max(most, column(episode) + 1), 1);
  const longestId = rows.reduce((most, [episode]) => Math.max(most, episode.task.length), 4);
  const step = Math.min(ROWS_AT_ONCE, Math.ceil(CELLS_AT_ONCE / columns));
  const tasks = styled(element("div.tasks"), { "--columns": columns, "--id-length": Math.min(longestId, 34) });
  // A multiple of 12 fills its last line at most widths.
  appendSome(tasks, rows, taskRow, { noun: "row", first: 12 * Math.ceil(step / sharing / 12), step });
  tasks.querySelector(".cell").tabIndex = 0;
  const title = element(
    "h3",
    group.name,
    element("span.policy", group.policy),
    group.folder && element("span.folder", group.folder),
    element("span.quiet.size", plural(episodes.length, "episode")),
  );
  return element("div.card.group", title, tasks);
}

const column = (episode) => Math.max(episode.sample, 0) % SAMPLES_IN_A_ROW;

function taskRows(episodes) {
  const line = (episode) => Math.floor(episode.sample / SAMPLES_IN_A_ROW);
  const rows = [];
  for (const episode of episodes) {
    const last = rows.at(-1)?.at(-1);
    const fits = last?.task === episode.task && line(last) === line(episode) && column(last) < column(episode);
    if (fits) rows.at(-1).push(episode);
    else rows.push([episode]);
  }
  return rows;
}

function taskRow(episodes) {
  const cells = [];
  for (const episode of episodes) {
    while (cells.length < column(episode)) cells.push(element("span.gap"));
    cells.push(cell(episode));
  }
  return element("div.task", taskId(episodes[0].task), element("span.cells", cells));
}

function taskId(task) {
  const node = element("span.task-id", element("bdi", task));
  node.title = node.textContent;
  return node;
}

function cell(episode) {
  const status = shownStatus(episode);
  const node = element(`button.cell.sign.${status}`, SIGNS[status]);
  node.tabIndex = -1;
  node.dataset.episode = episode.id;
  return labelled(node, `${episode.task}, sample ${episode.sample}: ${statusWords(episode)}, ${rewardWords(episode)}`);
}

function cellToward(from, key) {
  const tasks = from.closest(".tasks");
  const cells = [...tasks.querySelectorAll(".cell")];
  const place = cells.indexOf(from);
  const along = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: cells.length - 1 }[key];
  if (along !== undefined) return cells[along] ?? from;
  const direction = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!direction) return null;
  // On a wide screen several tasks share a line.
  const rows = [...tasks.querySelectorAll(".task")];
  const sideBySide = rows.filter((each) => each.offsetTop === rows[0].offsetTop).length;
  const row = rows[rows.indexOf(from.closest(".task")) + direction * sideBySide];
  const distance = (node) => Math.abs(node.offsetLeft - from.offsetLeft);
  return row ? [...row.querySelectorAll(".cell")].sort((a, b) => distance(a) - distance(b))[0] : from;
}

/** For every list of `.tasks`: the grid's, and those of the differences. Each is one stop for the Tab key. */
function listenToCells() {
  const main = document.querySelector("main");
  main.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".cell")) return;
    target.closest(".tasks").querySelector(".cell[tabindex='0']").tabIndex = -1;
    target.tabIndex = 0;
  });
  main.addEventListener("keydown", (event) => {
    const next = event.target.matches(".cell") && !event.altKey && cellToward(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}
