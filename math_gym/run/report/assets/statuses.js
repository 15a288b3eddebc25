// Every status has a sign as well as a colour.

const SIGNS = {
  correct: "✓",
  partial: "◐",
  incorrect: "✕",
  invalid: "!",
  undecided: "?",
  pending: "·",
  unanswered: "–",
  cut_off: "…",
  ungraded: "∅",
};

const statusName = (status) => status.replace("_", " ");
const shownStatus = (episode) => (episode.cutOff ? "cut_off" : episode.status);
const hasStatus = (episode, status) => (status === "cut_off" ? episode.cutOff : episode.status === status);
const statusWords = (episode) => episode.status + (episode.cutOff ? ", cut off" : "");
const rewardWords = (episode) => `reward ${episode.reward === null ? "not finite" : +episode.reward.toFixed(4)}`;

function sign(status) {
  const node = element(`span.sign.${status}`, SIGNS[status]);
  node.setAttribute("aria-hidden", "true");
  return node;
}

function placeWords({ group, sample }) {
  return [group.name, group.policy, `sample ${sample}`, group.folder].filter(Boolean).join(" · ");
}
