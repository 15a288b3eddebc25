// Draws the scores. Every figure comes from the index.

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

/** Tokens and time, of one episode or as a mean, in pairs of a figure and its unit. */
function costFigures({ read, written, seconds }) {
  const tokens = (number, what) => number !== null && [count(Math.round(number)), `tokens ${what}`];
  const time = seconds !== null && [seconds < 0.1 ? "<0.1" : fixed(seconds, 1), "s"];
  const figures = [tokens(written, "written"), tokens(read, "read"), time].filter(Boolean);
  return figures.map(([figure, unit]) => element("span", element("strong", figure), ` ${unit}`));
}

function notes({ ungradedRange, repeats, costs, cutOff }) {
  const [low, high] = (ungradedRange ?? []).map((end) => unsigned(end, 3));
  const figures = costs ? costFigures(costs) : [];
  return element(
    "div.notes",
    figures.length > 0 && element("p.costs", "Mean for an episode:", figures),
    cutOff > 0 && element("p", `Cut off at a token limit, and scored 0: ${plural(cutOff, "episode")}.`),
    ungradedRange && element("p", `With the ungraded episodes counted, the mean could be from ${low} to ${high}.`),
    repeats > 0 && element("p", `Repeats of another problem, counted once in the interval: ${plural(repeats, "task")}.`),
  );
}

function scoreName({ policy, isCheck, mean, episodes }, folder) {
  const sizes = [mean && plural(mean.tasks, "task"), episodes && plural(episodes, "episode")];
  return element(
    "div.name",
    element("strong", policy),
    isCheck && element("span.badge", "pipeline check"),
    folder && element("div.folder", folder),
    element("div.quiet", sizes.filter(Boolean).join(", ")),
  );
}

function scoreRow({ score, folder }, axes) {
  const keys = new Intl.ListFormat("en-GB").format(score.breakdown.map(([key]) => key));
  const whyNone = score.statuses.ungraded === score.episodes ? "No graded episodes" : undefined;
  const figures = [interval(score.mean, axes, whyNone), statusShares(score), sampling(score), notes(score)];
  return element(
    "div.score",
    element("div.row", scoreName(score, folder), figures),
    keys && fold("details.breakdown", `By ${keys}`, () => breakdown(score)),
  );
}

function standardMeanRow({ score, folder }, axes) {
  const figures = interval(score.mean, axes, "A set has no score");
  return element("div.score", element("div.row", scoreName(score, folder), figures, notes(score)));
}

function showScores({ runs, groups }) {
  const scored = groups.filter((group) => group.score);
  const axes = rewardScale(scored.map((group) => group.score.mean));
  const card = (members, row) => {
    const head = element("div.row.head", element("h3.name", members[0].score.name), axis(axes));
    return appendSome(element("div.card", head), members, (each) => row(each, axes), { noun: "row", first: 40 });
  };
  const envs = [...new Set(scored.map((group) => group.env))];
  const cards = envs.map((env) => card(scored.filter((group) => group.env === env), scoreRow));
  const means = runs.flatMap((run) => run.standardMeans.map((score) => ({ score, folder: runs[1] && run.folder })));
  if (means.length) cards.unshift(card(means, standardMeanRow));
  byId("score-cards").append(...(cards.length ? cards : [element("p.card.empty", "There is nothing to score.")]));
}
