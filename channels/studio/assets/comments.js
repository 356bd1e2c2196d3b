// Clients' comments, as the project's team has them. They are not in the project's log, so it asks for them.
import { ask, attempt } from "./actions.js";
import { call, request } from "./api.js";
import { find, on, toast } from "./dom.js";
import { applyFragments } from "./morph.js";
import { Pinboard } from "./pinboard.js";

const POLL_MS = 3000;

/** @param {HTMLElement} button */
function watchComments(button) {
  const address = `/studio/projects/${find("#project").dataset.id}/comments`;
  const board = new Pinboard(find("#stage"));
  const cards = () => [...document.querySelectorAll(".comment")];
  let last = "";

  async function load() {
    const html = await (await request(address)).text();
    if (html === last) return;
    const known = last && cards().map(({ id }) => id);
    last = html;
    applyFragments(html);
    const arrived = known && cards().find(({ id }) => !known.includes(id));
    if (arrived && !board.open) toast(`${find("strong", { within: arrived }).textContent} left a comment.`);
    button.hidden = cards().length === 0 && !board.open;
    board.update();
  }

  // One at a time. A failure needs no word here, since the top bar says when Eveable cannot be reached.
  let loads = Promise.resolve();
  const refresh = () => (loads = loads.then(load).catch(() => {}));
  const poll = () => void (document.hidden ? loads : refresh()).then(() => setTimeout(poll, POLL_MS));
  poll();

  const showPreview = () => find('.tabs a[data-tab="preview"]').click();
  button.addEventListener("click", () => board.open && showPreview());
  on("click", ".comment [data-part=reveal]", showPreview);
  on("click", "#chat-tab", () => (board.open = false));
  // The panel lies over the chat, where a selected element goes, and where the editor has its own.
  on("click", "#pick, #edit", () => (board.open = false));

  on("click", "[data-comment]", async (source) => {
    const action = { ...source.dataset };
    if (action.ask && (await ask(action)) === undefined) return;
    await attempt(source, async () => {
      await call(action.comment ?? "", JSON.parse(action.body ?? "{}"));
      await refresh();
      // The button has gone, and focus must not be lost with it.
      if (!("sends" in action)) return find("#comments-title").focus();
      find("#chat-tab").click();
      const chat = find("#chat-scroller");
      chat.scrollTo(0, chat.scrollHeight);
      chat.focus();
    });
  });
}

const button = document.getElementById("comments-button");
if (button) watchComments(button);
