import { keepToken } from "./api.js";
import { html } from "./dom.js";
import { note } from "./widgets.js";

/** Asks for a token. @param {string} refusal why the last one was refused, if it was @param {() => void} onGiven */
export function signIn(refusal, onGiven) {
  // It has no name, so that no submission of the form can carry it.
  const token = html("input", {
    type: "password",
    autocomplete: "off",
    required: true,
    autofocus: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "The token alone, without its scopes",
  });
  const form = html("form", { class: "card alone" },
    html("h1", {}, "This server needs a token"),
    note("Any token shows how the models are doing. The scope ", html("code", {}, "predict"), " adds what they have learnt, and ",
      html("code", {}, "admin"), " the dead letters. It is kept until this tab closes."),
    !isSecureContext && html("p", { class: "banner warn" }, "This connection has no TLS, so the token crosses the network in plain text."),
    refusal !== "" && html("p", { class: "banner bad", role: "alert" }, `Refused: ${refusal}`),
    html("label", { class: "field" }, html("span", {}, "Token"), token),
    html("button", { class: "primary" }, "Open the dashboard"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    keepToken(token.value.trim());
    onGiven();
  });
  return form;
}
