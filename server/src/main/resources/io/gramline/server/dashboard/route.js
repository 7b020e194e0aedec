// What is shown stands after the # of the address, so it can be bookmarked and never reaches a server's log.

/** @param {string} model @param {string} key */
export const addressOf = (model, key) => `#${new URLSearchParams(key ? { model, key } : { model })}`;

/** The model is empty for the overview. @returns {Subject} */
export function currentSubject() {
  const query = new URLSearchParams(location.hash.slice(1));
  return { model: query.get("model") ?? "", key: query.get("key") ?? "" };
}
