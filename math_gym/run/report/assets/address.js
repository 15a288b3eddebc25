// The address bar holds the filters and the open episode, as in #status=incorrect&episode=run/AIME2025/model/task/0.
// Controls change the address, and the page follows the address, so links, reloading, Back and Forward all agree.

let followAddress = () => {};

const readAddress = () => new URLSearchParams(location.hash.slice(1));

/** An empty value removes its key. `state` goes with a new entry in the history; without it, this one is replaced. */
function changeAddress(changes, state) {
  const address = readAddress();
  for (const [key, value] of Object.entries(changes)) {
    if (value) address.set(key, value);
    else address.delete(key);
  }
  const hash = address.toString().replace(/%2F|%2C|%7E/g, decodeURIComponent);
  const url = location.href.split("#")[0] + (hash && `#${hash}`);
  if (state) history.pushState(state, "", url);
  else history.replaceState(history.state, "", url);
  followAddress();
}

function listenToAddress(follow) {
  followAddress = () => follow(readAddress());
  history.scrollRestoration = "manual";
  addEventListener("popstate", followAddress);
  followAddress();
}
