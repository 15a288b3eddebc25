// Draws each later run less the first, and lists the tasks on which they differ.

const SAMPLES_COMPARED = 64;

/** For each list of tasks, its episodes in order. */
const listedEpisodes = new WeakMap();

function differenceScale(estimates) {
  const widest = estimates.reduce((bound, { low, high }) => Math.max(bound, -low, high), 0);
  const reach = [0.04, 0.1, 0.2, 0.5].find((each) => each >= widest) ?? Math.ceil(widest);
  return scale(-reach, reach, signed);
}

function showDifferences({ runs, groups, differences }) {
  const axes = differenceScale(differences.flatMap(({ pairs }) => pairs.flatMap((pair) => pair.difference ?? [])));
  const row = (pair, run) => {
    const policies = pair.new === pair.old ? pair.new : `${pair.new} less ${pair.old}`;
    const tasks = pair.difference && element("span.quiet", ` ${plural(pair.difference.tasks, "task")}`);
    const name = element("div.name", element("strong", pair.name), tasks, element("div.quiet", policies));
    const figures = pair.difference && interval(pair.difference, axes);
    const find = (number, policy) =>
      groups.find((each) => each.run === number && each.env === pair.env && each.policy === policy);
    return element(
      pair.isSignificant ? "div.score.significant" : "div.score",
      element("div.row.difference", name, figures, element("p.conclusion", pair.conclusion)),
      pair.differing.length > 0 && differingTasks(pair.differing, [find(0, pair.old), find(run, pair.new)]),
    );
  };
  const card = ({ run, pairs }) => {
    const title = element("h3", runs[run].folder, element("span.quiet", " less "), runs[0].folder);
    if (!pairs.length) return element("div.card", title, element("p.quiet", "They have no graded task in common."));
    const head = pairs.some((pair) => pair.difference) && element("div.row.head.difference", axis(axes));
    // The mean of the standard sets comes first, as it does among the scores.
    const ordered = pairs.toSorted((a, b) => (b.env === null) - (a.env === null));
    return element("div.card", title, head, ordered.map((pair) => row(pair, run)));
  };
  byId("differences").hidden = document.querySelector("[href='#differences']").hidden = !differences.length;
  byId("difference-cards").append(...differences.map(card));
}

/** `sides` are the old and the new group. */
function differingTasks(differing, sides) {
  const better = differing.filter(([, before, after]) => after > before).length;
  const tally = `${count(better)} better, ${count(differing.length - better)} worse`;
  const summary = `${plural(differing.length, "task")} ${differing.length === 1 ? "differs" : "differ"}: ${tally}`;
  return fold("details.differing", summary, () => {
    const byTask = sides.map((group) => Map.groupBy(group.episodes, (episode) => episode.task));
    const samples = (task) => byTask.map((side) => side.get(task).slice(0, SAMPLES_COMPARED));
    const row = ([task, ...means]) => {
      const mean = (which) => element("span.mean", unsigned(means[which], 2));
      const side = (episodes, which) => element("span.side", mean(which), element("span.cells", episodes.map(cell)));
      const gap = element("strong.mean", signed(means[1] - means[0], 2));
      return element("div.task", taskId(task), gap, samples(task).map(side));
    };
    const folders = sides.map((group) => element("span.folder", group.folder));
    const head = element("div.sides-head.quiet", element("span", "task"), element("span.mean", "change"), folders);
    const list = appendSome(element("div.tasks", head), differing, row, { noun: "task", first: 20, step: 100 });
    list.querySelector(".cell").tabIndex = 0;
    listedEpisodes.set(list, differing.flatMap(([task]) => samples(task).flat()));
    return list;
  });
}
