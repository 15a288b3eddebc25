// One episode, in a sheet over the page.

const ROLES = { system: "System", problem: "Problem", output: "Output" };
const SHORT_REASONING = 4000;

const sheet = { episode: null, neighbours: [] };

/** `neighbours` are the episodes that the arrows walk through. */
async function openTranscript(episode, neighbours = sheet.neighbours) {
  Object.assign(sheet, { episode, neighbours });
  const content = await readTranscript(episode).then(
    (transcript) => () => transcriptView(episode, transcript, byId("raw").checked),
    () => () => element("p.empty", "This transcript can't be read. The file may have been cut short."),
  );
  if (sheet.episode !== episode) return;

  const { name, policy, folder } = episode.group;
  const place = neighbours.indexOf(episode);
  const where = [name, policy, `sample ${episode.sample}`, folder].filter(Boolean);
  byId("transcript-title").textContent = printable(episode.task);
  byId("transcript-place").textContent = printable(where.join(" · "));
  byId("position").textContent = `${count(place + 1)} of ${count(neighbours.length)}`;
  byId("previous").setAttribute("aria-disabled", place <= 0);
  byId("next").setAttribute("aria-disabled", place === neighbours.length - 1);
  forgetFormulas();
  const body = byId("transcript-body");
  if (body.contains(document.activeElement)) body.focus();
  body.replaceChildren(content());
  if (!byId("transcript").open) byId("transcript").showModal();
  body.scrollTop = 0;
  history.replaceState(null, "", `#episode-${episode.id}`);
}

function transcriptView(episode, transcript, isRaw) {
  let turns = 0;
  const titled = transcript.messages.map((each) => ({ ...each, title: ROLES[each.role] ?? `Turn ${++turns}` }));
  const message = ({ role, title, parts }) => {
    const node = element(`section.message.${role}`, element("h4", title));
    if (!parts.length) node.append(element("p.quiet", "The reply is empty."));
    return appendSome(node, parts, isRaw ? rawPart : renderedPart, { noun: "part", first: 20 });
  };
  const view = element("div", verdict(episode, transcript, isRaw));
  return appendSome(view, titled, message, { noun: "message", first: 70 });
}

function verdict(episode, { reason, answer, answerIsCode, groups }, isRaw) {
  const status = shownStatus(episode);
  return element(
    `section.verdict.${status}`,
    element(
      "h3",
      sign(status),
      element("span.outcome", statusWords(episode)),
      element("span.reward", rewardWords(episode)),
      element("span.tags", groups.map((group) => element("span.badge", group))),
    ),
    reason && abridged(element("p.reason"), reason, (piece) => [piece]),
    answer && element("div.answer", element("h4", "Submitted"), (isRaw || answerIsCode ? code : answerText)(answer)),
  );
}

function rawPart({ kind, before = "", text, after = "" }) {
  if (kind === "cut_off") return renderedPart({ kind, text });
  return text || before || after ? code(before + text + after) : "";
}

function renderedPart({ kind, text, calls }) {
  switch (kind) {
    case "reasoning": {
      const summary = ["Reasoning ", element("span.quiet", plural(text.length, "character"))];
      return fold("details.reasoning", summary, () => prose(text), text.length <= SHORT_REASONING);
    }
    case "instructions":
      return fold("details", "Tools and instructions", () => code(text));
    case "call":
      if (calls?.length) return appendSome(element("div"), calls, toolCall, { noun: "call", first: 20 });
      return element("div.call", element("div.call-name.quiet", "A call, as written"), code(text));
    case "output":
      return code(text);
    case "cut_off":
      return element("p.cut-off-note", sign("cut_off"), text);
    default:
      return prose(text);
  }
}

function toolCall(call) {
  const argument = ([name, value, isMath]) =>
    element("div.argument", element("span.quiet", name), isMath ? answerText(value) : code(value));
  const name = element("div.call-name", element("span.quiet", "Call "), element("strong", call.name));
  return element("div.call", name, call.arguments.map(argument));
}

function listenToSheet() {
  const dialog = byId("transcript");
  const step = (by) => {
    const episode = sheet.neighbours[sheet.neighbours.indexOf(sheet.episode) + by];
    if (episode) openTranscript(episode);
  };
  byId("previous").addEventListener("click", () => step(-1));
  byId("next").addEventListener("click", () => step(1));
  byId("raw").addEventListener("change", () => step(0));
  byId("close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    // A wide formula takes the arrows for its own scrolling.
    if (by && !event.altKey && !event.shiftKey && !event.target.matches(".formula")) step(by);
  });
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close());
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    const node = document.querySelector(`.cell[data-episode="${sheet.episode.id}"]`);
    if (node) focusCell(node);
    forgetFormulas();
    byId("transcript-body").replaceChildren();
    history.replaceState(null, "", location.href.split("#")[0]);
  });
}
