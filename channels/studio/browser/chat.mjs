// All that needs no sandbox: settings, uploads, streaming, the queue, Stop, a lost connection and the list of projects.
import assert from "node:assert/strict";
import { STUDIO_URL, askService, audit, message, openTab, page, press, run, say, see } from "./harness.mjs";

const { MODEL_URL = "", MODEL_KEY = "" } = process.env;

async function chooseAModel() {
  await page.goto(STUDIO_URL);
  await audit("home");
  await page.getByRole("link", { name: "Choose a model" }).click();
  const form = page.getByRole("form", { name: "Model" });
  await press("Ollama");
  assert.match(await form.getByLabel("Endpoint").inputValue(), /11434/);
  await form.getByLabel("Endpoint").fill(MODEL_URL);
  await form.getByLabel("API key").fill("not-the-right-key");
  await form.getByLabel("Model", { exact: true }).fill("stand-in/conversation");
  await see("The endpoint lists 2 models");
  assert.equal(await form.locator("option[value='stand-in/short']").innerText(), "8,192 tokens");
  await form.getByRole("button", { name: "Test connection" }).click();
  await see("refused the key");
  await form.getByLabel("API key").fill(MODEL_KEY);
  await form.getByRole("button", { name: "Save" }).click();
  await see("It applies from the next message");
  assert.equal(await form.getByLabel("API key").inputValue(), "");
  await form.getByRole("button", { name: "Test connection" }).click();
  await form.getByRole("status").getByText("Connected").waitFor();
  await see("The endpoint lists 2 models");
  await see("can fill any role");
  await audit("settings");

  await form.getByText("A model for each role").click();
  await form.getByLabel("Code writer").fill("stand-in/short");
  await form.getByText("Effort, limits and price").click();
  await form.getByLabel("Effort").selectOption("High");
  await form.getByLabel("Dollars").fill("3 / 15");
  await form.getByRole("button", { name: "Test connection" }).click();
  await see("stand-in/short cannot fill code_writer");
  await audit("settings-unfit");
  await form.getByLabel("Code writer").fill("");
  await form.getByRole("button", { name: "Save" }).click();
  await see("It applies from the next message");
  await page.reload();
  assert.equal(await form.getByLabel("Effort").inputValue(), "high");
  assert.ok(!(await page.content()).includes(MODEL_KEY));
}

async function startWithAnImage() {
  await page.goto(STUDIO_URL);
  await page.locator("[type=file]").setInputFiles([
    { name: "notes.zip", mimeType: "application/zip", buffer: Buffer.from("text") },
    { name: "logo.png", mimeType: "image/png", buffer: await page.locator(".brand img").screenshot() },
  ]);
  await see("notes.zip cannot be attached");
  await message.fill("Hello");
  await message.press("Shift+Enter");
  await message.pressSequentially("there");
  await message.press("Enter");
  await page.getByRole("img", { name: "logo.png" }).waitFor();
  assert.equal(await page.locator(".bubble p").innerText(), "Hello\nthere");
}

async function queueAndStop() {
  await see("Let me think");
  await say("And another thing");
  await see("Queued");
  await audit("working");
  await press("Stop");
  await see("Stopped.");
  await see("<img src=x onerror=alert(1)> stays text");
}

async function loseTheConnection() {
  await askService("stop");
  await see("Reconnecting");
  await message.fill("Build a page for a bakery");
  await message.press("Enter");
  await see("Eveable cannot be reached");
  await askService("start");
  await message.press("Enter");
  await see("The first screen cannot be shown just now");
  await press("Approve and build");
  await see("That did not finish");
  await audit("failed");
  await press("Try again");
  await see("Go on with that", "#transcript");
  await page.getByText("That did not finish").nth(1).waitFor();
}

async function seeTheCost() {
  await openTab("Cost");
  await see("Of them cached", "#panel");
  await audit("cost-tab", "#panel");
}

async function readAFile() {
  await openTab("Files");
  await page.getByRole("link", { name: "not-found.tsx" }).click();
  await see("app/not-found.tsx", "#panel");
  await page.reload();
  await see("export default", "#panel");
  await audit("files", "#panel");
}

async function manageProjects() {
  const address = page.url();
  await page.goto(STUDIO_URL);
  await page.getByRole("button", { name: /^Rename/ }).click();
  await page.getByRole("dialog").getByRole("textbox").fill("Corner <i>shop</i>");
  await audit("dialog");
  await page.keyboard.press("Enter");
  await page.getByRole("link", { name: "Corner <i>shop</i>" }).waitFor();
  await page.getByRole("searchbox").fill("nothing like it");
  await see("No match");
  await page.getByRole("searchbox").fill("CORNER");
  await page.getByRole("button", { name: /^Delete/ }).click();
  await press("Delete");
  await see("No match");
  await page.goto(address);
  await see("There is no such session");
  await audit("missing");
  await press("Switch between light and dark");
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
}

await run(async () => {
  await chooseAModel();
  await startWithAnImage();
  await queueAndStop();
  await loseTheConnection();
  await seeTheCost();
  await readAFile();
  await manageProjects();
});
