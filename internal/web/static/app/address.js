// An address can name a user's workspaces and objects, so each entry of the tab's
// history remembers whose it is. A link that nobody has opened yet is anyone's.

/** @typedef {{fragment: string, owner?: string}} Place */

/** @returns {Place} */
export function place() {
  return { fragment: location.hash, owner: history.state?.owner };
}

/** @param {Place} to */
export function setPlace({ fragment, owner }) {
  history.replaceState({ owner }, '', location.pathname + fragment);
}

/** Makes the address a user's, and empties it first if it was another's. @param {string | undefined} user */
export function claimPlace(user) {
  const { fragment, owner = user } = place();
  setPlace({ fragment: owner === user ? fragment : '', owner: user });
}
