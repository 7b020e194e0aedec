// Shows the page that the address names, and keeps it fresh.

import { forgetToken, hasToken, isRefusal, reasonOf } from "./api.js";
import { html, show } from "./dom.js";
import { modelPage } from "./model-page.js";
import { overview } from "./overview.js";
import { currentSubject } from "./route.js";
import { signIn } from "./sign-in.js";
import { note, pill } from "./widgets.js";

const PAUSE_MILLIS = 1000;

/** A slow server is asked less often: the pause is at least this many times the last refresh. */
const BACK_OFF = 3;

/** @param {string} selector */
const part = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {Page | undefined} */
let current;

function open() {
  const subject = currentSubject();
  document.title = [subject.key, subject.model, "Gramline"].filter(Boolean).join(" · ");
  part("#sign-out").hidden = !hasToken();
  current = subject.model ? modelPage(subject) : overview();
  part("main").replaceChildren(current.element);
  scrollTo(0, 0);
  void keepFresh(current);
}

/** @param {Page} page */
async function keepFresh(page) {
  while (page === current) {
    const started = performance.now();
    const failure = document.hidden ? undefined : await page.refresh().catch((thrown) => thrown);
    if (page === current) report(page, failure);
    await new Promise((wake) => setTimeout(wake, Math.max(PAUSE_MILLIS, BACK_OFF * (performance.now() - started))));
  }
}

/** @param {Page} page @param {unknown} failure */
function report(page, failure) {
  const troubled = failure !== undefined && !isRefusal(failure, 401) && !isRefusal(failure, 404);
  part("#trouble").hidden = !troubled;
  page.element.classList.toggle("stale", troubled);
  show(part("#connection"), troubled ? pill("bad", "Not live") : !failure && pill("good", "Live"));
  if (troubled) {
    show(part("#trouble"), `What is shown may be old: ${reasonOf(failure)}. Trying again.`);
  } else if (isRefusal(failure, 401)) {
    current = undefined;
    part("main").replaceChildren(signIn(hasToken() ? reasonOf(failure) : "", open));
    forgetToken();
    part("#sign-out").hidden = true;
  } else if (failure) {
    part("main").replaceChildren(html("section", { class: "card alone" },
      html("h1", {}, "Not found"), note(reasonOf(failure)), html("a", { href: "#" }, "All models")));
  } else if (!page.element.isConnected) {
    open();
  }
}

part("#sign-out").addEventListener("click", () => {
  forgetToken();
  open();
});
addEventListener("hashchange", open);
open();
