import assert from "node:assert/strict";
import { test } from "node:test";
import { byTitle } from "./books.js";

test("books are sorted by title", () => {
  assert.deepEqual(byTitle([{ title: "B" }, { title: "A" }]), [{ title: "A" }, { title: "B" }]);
});
