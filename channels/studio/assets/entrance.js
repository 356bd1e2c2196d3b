import { enableActions } from "./actions.js";

enableActions(() => {
  // Anyone can write the address, so it must not lead to another site.
  const next = URL.parse(new URLSearchParams(location.search).get("next") ?? "/", location.origin);
  location.replace(next?.origin === location.origin ? next : "/");
});
