// One episode: its verdict, and then every message.

const ROLES = { system: "System", problem: "Problem", output: "Output" };
const SHORT_REASONING = 4000;

/** `hasReferences` is false in a report that leaves them out. */
function transcriptView(episode, transcript, hasReferences) {
  let turns = 0;
  const titled = transcript.messages.map((each) => ({ ...each, title: ROLES[each.role] ?? `Turn ${++turns}` }));
  const upToMatch = (items, least) => Math.max(least, items.findIndex((item) => firstMatch(item)) + 1);
  const message = ({ role, title, parts }) => {
    const node = element(`section.message.${role}`, element("h4", title));
    if (!parts.length) node.append(element("p.quiet", "The reply is empty."));
    return appendSome(node, parts, part, { noun: "part", first: upToMatch(parts, 20), step: 20 });
  };
  const view = element("div", verdict(episode, transcript, hasReferences));
  return appendSome(view, titled, message, { noun: "message", first: upToMatch(titled, 70), step: 70 });
}

function verdict(episode, { reference, answer, answerIsCode, reason, costs, finishReason, groups }, hasReferences) {
  const status = shownStatus(episode);
  const side = (name, content) => element(`div.${name.toLowerCase()}`, element("h4", name), content);
  const value = (text, whyNone) => (!text ? element("p.quiet", whyNone) : answerIsCode ? code(text) : answerText(text));
  const ending = finishReason && element("span", "finish reason ", element("strong", finishReason));
  return element(
    `section.verdict.${status}`,
    element(
      "h3",
      sign(status),
      element("span.outcome", statusWords(episode)),
      element("span.reward", rewardWords(episode)),
      element("span.tags", groups.map((group) => element("span.badge", group))),
    ),
    element(
      answerIsCode ? "div.sides.of-code" : "div.sides",
      side("Reference", value(reference, hasReferences ? "None is recorded." : "Left out of this report.")),
      side("Submission", value(answer, "Nothing was submitted.")),
      side("Reason", abridged(element("p"), reason, marked)),
    ),
    element("p.costs", costFigures(costs), ending),
  );
}

function part({ kind, before = "", text, after = "", calls }) {
  const isSought = holdsMatch(text);
  switch (kind) {
    case "reasoning": {
      const summary = ["Reasoning ", element("span.quiet", plural(text.length, "character"))];
      const isOpen = isSought || text.length <= SHORT_REASONING;
      return fold("details.reasoning", summary, () => prose(text, before, after), isOpen);
    }
    case "instructions":
      return fold("details", "Tools and instructions", () => code(text), isSought);
    case "call":
      return twoViews(text, () => toolCalls(text, calls), () => (text ? code(text) : element("div")));
    case "output":
      return code(text);
    case "cut_off":
      return element("p.cut-off-note", sign("cut_off"), element("span", marked(text)));
    default:
      return prose(text);
  }
}

function toolCalls(source, calls) {
  if (calls?.length) return appendSome(element("div"), calls, toolCall, { noun: "call", first: 20 });
  return element("div.call", element("div.call-name.quiet", "A call, as written"), code(source));
}

function toolCall(call) {
  const argument = ([name, value, isMath]) =>
    element("div.argument", element("span.quiet", name), isMath ? answerText(value) : code(value));
  const name = element("div.call-name", element("span.quiet", "Call "), element("strong", call.name));
  return element("div.call", name, call.arguments.map(argument));
}
