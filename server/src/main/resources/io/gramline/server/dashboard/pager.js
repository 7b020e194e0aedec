import { html } from "./dom.js";

/** Steps through the pages of a list. @param {number} pageSize @param {() => void} onTurn */
export function pager(pageSize, onTurn) {
  let tokens = [""];
  let next = "";
  const back = html("button", {}, "Previous");
  const forward = html("button", {}, "Next");
  const place = html("span");
  const element = html("nav", { class: "pager", hidden: true }, back, place, forward);

  /** @param {string[]} path the tokens of the pages up to the new one */
  function turnTo(path) {
    tokens = path;
    back.disabled = forward.disabled = true;
    onTurn();
  }
  back.addEventListener("click", () => turnTo(tokens.slice(0, -1)));
  forward.addEventListener("click", () => turnTo([...tokens, next]));

  return {
    element,
    restart: () => turnTo([""]),
    /**
     * Gives nothing if the user has turned to another page meanwhile.
     * @template {{nextPageToken: string}} P @param {(page: object) => Promise<P>} list
     */
    async load(list) {
      const asked = tokens;
      const page = await list({ pageSize, pageToken: asked.at(-1) });
      if (asked !== tokens) return undefined;
      next = page.nextPageToken;
      back.disabled = tokens.length === 1;
      forward.disabled = next === "";
      element.hidden = back.disabled && forward.disabled;
      place.textContent = `Page ${tokens.length}`;
      return page;
    },
  };
}
