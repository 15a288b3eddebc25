// Draws the scores and their differences. Every figure comes from the index.

/** An exact tie goes to the even digit, as in the terminal's tables. */
function fixed(number, digits) {
  const [, kept] = number.toFixed(digits + 30).match(/^(.*[02468])\.?50{29}$/) ?? [];
  return kept ?? number.toFixed(digits);
}

const unsigned = (number, digits) => fixed(number, digits).replace("-", "−");
const signed = (number, digits) => (number > 0 ? "+" : "") + unsigned(number, digits);

function percent(part, whole) {
  const rounded = Number(fixed((part / whole) * 100, 0));
  return rounded === 0 ? "<1%" : rounded === 100 && part < whole ? ">99%" : `${rounded}%`;
}

function scale(least, most, format) {
  const ticks = [0, 1, 2, 3, 4].map((step) => least + ((most - least) * step) / 4);
  return { ticks, format, at: (value) => `${(100 * (value - least)) / (most - least)}%` };
}

/** From 0 to 1, or wider if a wrapper has shaped the rewards. */
function rewardScale(estimates) {
  const known = estimates.filter(Boolean);
  const least = known.reduce((bound, { low }) => Math.min(bound, Math.floor(low)), 0);
  const most = known.reduce((bound, { high }) => Math.max(bound, Math.ceil(high)), 1);
  return scale(least, most, unsigned);
}

function differenceScale(estimates) {
  const widest = estimates.reduce((bound, { low, high }) => Math.max(bound, -low, high), 0);
  const reach = [0.04, 0.1, 0.2, 0.5].find((each) => each >= widest) ?? Math.ceil(widest);
  return scale(-reach, reach, signed);
}

function axis({ ticks, at, format }) {
  const label = (tick) => format(tick, 2).replace(/\.?0+$/, "");
  const node = element("div.axis", ticks.map((tick) => styled(element("span", label(tick)), { left: at(tick) })));
  node.setAttribute("aria-hidden", "true");
  return node;
}

/** The interval's picture and its figures. */
function interval(estimate, { at, format }, whyNone = "A reward is not finite") {
  if (!estimate) return [element("div.plot.none.quiet", whyNone), element("div.figure", "–")];
  const { value, low, high } = estimate;
  const range = `${format(low, 2)} to ${format(high, 2)}`;
  const plot = element("div.plot", element("span.range"), element("span.dot"));
  plot.setAttribute("role", "img");
  styled(plot, { "--low": at(low), "--high": at(high), "--value": at(value) });
  return [
    labelled(plot, `${format(value, 3)}, 95% interval ${range}`),
    element("div.figure", element("strong", format(value, 3)), " ", element("span.quiet", range)),
  ];
}

function statusShares({ statuses, cutOff, episodes }) {
  const counts = { ...statuses, cut_off: cutOff };
  const present = Object.keys(SIGNS).filter((status) => counts[status]);
  // Replies that were cut off are among the unanswered.
  const width = (status) => counts[status] - (status === "unanswered" ? cutOff : 0);
  const words = (status) => `${percent(counts[status], episodes)} ${statusName(status)}`;
  const segment = (status) => styled(element(`span.${status}`), { "flex-grow": width(status) });
  const entry = (status) => {
    const node = element("span", sign(status), status === "cut_off" ? `(${words(status)})` : words(status));
    node.title = plural(counts[status], "episode") + (status === "cut_off" ? " ended at the token limit" : "");
    return node;
  };
  return element(
    "div.shares",
    element("div.stack", present.filter((status) => width(status) > 0).map(segment)),
    element("div.legend", present.map(entry)),
  );
}

function sampling({ passAt, majority }) {
  const figures = passAt.map(([k, value]) => [`pass@${k}`, value]);
  if (majority !== null) figures.push(["majority vote", majority]);
  const meter = ([name, value]) =>
    styled(element("span.meter", `${name} `, element("strong", unsigned(value, 3))), { "--value": `${100 * value}%` });
  return element("div.sampling", figures.map(meter));
}

function breakdown(score) {
  const axes = rewardScale(score.breakdown.flatMap(([, parts]) => parts.map(([, estimate]) => estimate)));
  const row = ([label, estimate]) => {
    const name = element("div.name", label, estimate && element("span.quiet", plural(estimate.tasks, "task")));
    return element("div.row.part", name, interval(estimate, axes));
  };
  const table = ([key, parts]) => {
    const head = element("div.row.head", element("h4.name", key), axis(axes));
    return appendSome(element("div", head), parts, row, { noun: "part", first: 60 });
  };
  return element("div", score.breakdown.map(table));
}

function scoreRow({ score, folder }, axes) {
  const size = `${score.mean ? `${plural(score.mean.tasks, "task")}, ` : ""}${plural(score.episodes, "episode")}`;
  const keys = new Intl.ListFormat("en-GB").format(score.breakdown.map(([key]) => key));
  const whyNone = score.statuses.ungraded === score.episodes ? "No graded episodes" : undefined;
  const name = element(
    "div.name",
    element("strong", score.policy),
    score.isCheck && element("span.badge", "pipeline check"),
    folder && element("div.folder", folder),
    element("div.quiet", size),
  );
  return element(
    "div.score",
    element("div.row", name, interval(score.mean, axes, whyNone), statusShares(score), sampling(score)),
    keys && fold("details.breakdown", `By ${keys}`, () => breakdown(score)),
  );
}

function showScores({ groups }) {
  const scored = groups.filter((group) => group.score);
  const axes = rewardScale(scored.map((group) => group.score.mean));
  const cards = [...new Set(scored.map((group) => group.env))].map((env) => {
    const members = scored.filter((group) => group.env === env);
    const head = element("div.row.head", element("h3.name", members[0].name), axis(axes));
    return appendSome(element("div.card", head), members, (each) => scoreRow(each, axes), { noun: "row", first: 40 });
  });
  byId("score-cards").append(...(cards.length ? cards : [element("p.card.empty", "There is nothing to score.")]));
}

function showDifferences({ runs, differences }) {
  const axes = differenceScale(differences.flatMap(({ pairs }) => pairs.flatMap((pair) => pair.difference ?? [])));
  const row = (pair) => {
    const policies = pair.new === pair.old ? pair.new : `${pair.new} less ${pair.old}`;
    const tasks = pair.difference && element("span.quiet", ` ${plural(pair.difference.tasks, "task")}`);
    const name = element("div.name", element("strong", pair.name), tasks, element("div.quiet", policies));
    const node = element("div.row.score.difference", name, interval(pair.difference, axes));
    node.classList.toggle("holds-zero", pair.difference?.low <= 0 && pair.difference?.high >= 0);
    return node;
  };
  const card = ({ run, pairs }) => {
    const title = element("h3", runs[run].folder, element("span.quiet", " less "), runs[0].folder);
    if (!pairs.length) return element("div.card", title, element("p.quiet", "They have no graded task in common."));
    return element("div.card", title, element("div.row.head.difference", axis(axes)), pairs.map(row));
  };
  byId("differences").hidden = !differences.length;
  byId("difference-cards").append(...differences.map(card));
}
