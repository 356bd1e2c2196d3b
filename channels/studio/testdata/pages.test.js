import assert from "node:assert/strict";
import { test } from "node:test";
import * as shelf from "./books.js";

test("pages are added up", () => {
  assert.equal(shelf.totalPages([{ pages: 2 }, { pages: 3 }]), 5);
});
