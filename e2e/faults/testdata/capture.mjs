// The body of a check that describes every run of text on an app's pages, as the on-page editor does for a click.
const describe = () => {
  const nodeOf = (element) => ({
    tag: element.localName, id: element.id, classes: [...element.classList], index: [...element.parentElement.children].indexOf(element),
  });
  const runs = [];
  for (const element of document.body.querySelectorAll(":not(script, style, textarea, svg *, next-route-announcer)")) {
    let text = "";
    for (const child of [...element.childNodes, null]) {
      if (child?.nodeType === Node.TEXT_NODE) text += child.nodeValue;
      if (child && child.nodeType !== Node.ELEMENT_NODE) continue;
      if (text.trim() && element.checkVisibility()) runs.push({ element, text });
      text = "";
    }
  }
  return runs.map(({ element, text }) => {
    const chain = [];
    for (let node = element; node !== document.documentElement; node = node.parentElement) chain.push(node);
    const distance = (other) => chain.findIndex((node) => node.contains(other.element));
    const around = runs.filter((other) => other.text !== text).sort((a, b) => distance(a) - distance(b)).slice(0, 12);
    return { ...nodeOf(element), path: location.pathname, text, ancestors: chain.slice(1).map(nodeOf), around: around.map((run) => run.text) };
  });
};
const { site } = await import("./site.mjs");
const { query } = await import("./accounts.mjs");
const elements = [];
test.setTimeout(120_000);
for (const role of ["", ...Object.keys(site.roles)]) {
  const who = role ? await signIn(role) : page;
  const shapes = new Set(["/"]);
  for (const paths = ["/"]; paths.length > 0; ) {
    await who.goto(paths.shift());
    elements.push(...(await who.evaluate(describe)));
    for (const path of await who.locator("a[href^='/']:not([download])").evaluateAll((all) => all.map((link) => link.pathname))) {
      const shape = path.replace(/\/[^/]*\d[^/]*/g, "/*");
      if (!shapes.has(shape) && !/^\/api\/|export|csv/.test(path)) paths.push(path);
      shapes.add(shape);
    }
    const opener = who.locator("button[aria-haspopup=dialog]:visible").first();
    if (await opener.count()) {
      await opener.click();
      await expect(who.locator("[role$=dialog]")).toBeVisible();
      elements.push(...(await who.evaluate(describe)));
    }
  }
}
const values = [];
for (const { name } of site.databaseUrl ? await query(site, "select oid::regclass::text as name from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace") : []) {
  for (const row of await query(site, `table ${name}`)) values.push(...Object.values(row).filter((value) => typeof value === "string"));
}
(await import("node:fs")).writeFileSync("/tmp/captured.json", JSON.stringify({ elements, values }));
