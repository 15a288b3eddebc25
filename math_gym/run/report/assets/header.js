// What was run.

const HEADLINE_SETTINGS = {
  "model.name": "model",
  split: "split",
  samples: "samples",
  "model.temperature": "temperature",
  "model.max_tokens": "max tokens",
  tools: "tools",
  grader: "grader",
  "judge.model": "judge",
  regraded_from: "regraded from",
};

function showHeader({ runs, groups, episodes, leftOut }) {
  const listed = (names, noun) => (names.length > 3 ? `${names.length} ${noun}` : names.join(", "));
  const distinct = (key) => [...new Set(groups.map((group) => group[key]))];
  const policies = listed(distinct("policy"), "policies");
  const envs = listed(distinct("name"), "environments");
  document.title = printable(`${runs.map((run) => run.folder).join(", ")} · math_gym report`);
  byId("header").append(
    element("h1", episodes.length ? [policies, element("span.quiet", " on "), envs] : "No episodes yet"),
    ...runs.map(runCard),
  );
  if (leftOut) byId("header").append(element("p.card.left-out", leftOut));
}

function runCard(run) {
  const settings = new Map(run.sections.settings);
  const facts = [
    ["episodes", count(run.episodes)],
    ...Object.entries(HEADLINE_SETTINGS).map(([key, label]) => [label, settings.get(key)]),
    ["started", run.started.replace(/T(\d\d:\d\d):\d\d\+00:00$/, " $1 UTC")],
  ];
  const progress = `Unfinished: ${count(run.episodes)} of ${plural(run.planned ?? 0, "episode")}`;
  const sections = Object.entries(run.sections).filter(([, pairs]) => pairs.length);
  const section = ([name, pairs]) => element("div", element("h4", name), definitions("dl.settings", pairs));
  return element(
    "div.card.run",
    element(
      "h3",
      element("span.folder", run.folder),
      run.episodes < run.planned && element("span.badge.warning", progress),
      /^generated/.test(settings.get("split")) && element("span.badge", "Generated tasks, not the benchmark"),
      settings.has("recorded") && element("span.badge", "Recorded by RecordEpisodes"),
    ),
    definitions("dl.facts", facts.filter(([, value]) => value)),
    fold("details", "All settings", () => element("div.sections", sections.map(section))),
  );
}

function definitions(selector, pairs) {
  return element(selector, pairs.map(([name, value]) => element("div", element("dt", name), element("dd", value))));
}
