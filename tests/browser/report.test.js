// Writes the report of the example game, with faults and hostile names put in, and uses it as an author would.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { chromium } from "playwright-core";

const HOSTILE = "<script>document.title='run'</script><img src=x onerror=alert(1)>";
const folder = mkdtempSync(join(tmpdir(), "questwright-report-"));
const site = pathToFileURL(join(folder, "site")).href;
const complaints = [];
let browser, page;

function edit(name, old, replacement) {
  const path = join(folder, "game", name);
  const text = readFileSync(path, "utf8");
  assert.ok(text.includes(old), `${name} no longer has ${old}`);
  writeFileSync(path, text.replace(old, replacement));
}

before(async () => {
  cpSync(new URL("../../fixtures/honeyford", import.meta.url), join(folder, "game"), { recursive: true });
  edit("maps/village.map.ron", "Mayor Maud", `\\">${HOSTILE}`);
  edit("questwright.ron", "Honeyford", `Honeyford </title>${HOSTILE}`);
  edit("quests/bell.quest.ron", "The Harvest Bell", `</svg>${HOSTILE}`);
  edit("talk/maud.talk.ron", '"waiting": (', `"${HOSTILE}": (text: "${HOSTILE}"), "waiting": (`);
  // A coin that is walled in, and a loaf that wastes the gold for the cake.
  edit("maps/bakery.map.ron", "entities: [", 'entities: [Pickup(at: (3, 0), item: "gold", sprite: "coin"),');
  edit("talk/bram.talk.ron", '(text: "Only the smell', `(text: "A loaf.", when: "has('gold')", run: ["take gold"]), (text: "Only the smell`);
  const run = spawnSync(process.env.QUESTWRIGHT, ["report", "game", "-o", "site"], { cwd: folder, encoding: "utf8" });
  assert.equal(run.status, 1, run.stdout + run.stderr);

  browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  // With its own policy off, the page is shown to be safe by its escaping alone.
  page = await browser.newPage({ viewport: { width: 1200, height: 900 }, offline: true, bypassCSP: true });
  page.on("dialog", (dialog) => complaints.push("a dialog opened") && dialog.dismiss());
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(site) || complaints.push(`asked for ${request.url()}`));
  await page.goto(`${site}/index.html`);
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

test("hostile names are shown as text", async () => {
  assert.equal(await page.locator("script, [onerror]").count(), 0);
  assert.ok((await page.title()).includes(HOSTILE));
  const titles = await page.locator(".entity").evaluateAll((all) => all.map((entity) => entity.title));
  assert.ok(titles.some((title) => title.startsWith(`">${HOSTILE}`)));
  assert.ok(await page.locator("svg text", { hasText: "<script>" }).count());
  assert.ok(await page.locator(".fault mark", { hasText: "<script>" }).count());
});

test("every map's picture loads under the page's own policy, and a checkbox shows the collision", async () => {
  const guarded = await browser.newPage({ offline: true });
  await guarded.goto(`${site}/index.html`);
  assert.equal(await guarded.locator(".overlay:visible").count(), 0);
  await guarded.getByLabel("Collision and entities").check();
  const pictures = await guarded.locator("#maps img").all();
  assert.equal(pictures.length, 8);
  for (const picture of pictures) {
    await picture.scrollIntoViewIfNeeded();
    await picture.evaluate((image) => image.decode());
  }
  await guarded.close();
});

test("a mark lies on its tile and leads to its fault", async () => {
  const bakery = page.locator("figure", { has: page.getByAltText("The map bakery") });
  const [map, mark] = [await bakery.getByAltText("The map bakery").boundingBox(), await bakery.locator(".mark").boundingBox()];
  const tile = map.width / 12;
  assert.deepEqual([Math.round((mark.x - map.x) / tile), Math.abs(Math.round((mark.y - map.y) / tile))], [3, 0]);
  await bakery.locator(".mark").click();
  assert.match(await page.locator(":target").innerText(), /map::unreachable/);
});

test("the verdict is shown", async () => {
  assert.match(await page.locator("#verdicts tr", { hasText: "The goal" }).innerText(), /softlock/);
});

test("animations play until they are paused", async () => {
  const reel = page.locator(".card", { has: page.locator("h3", { hasText: "hero" }) }).locator(".reel").first();
  const frames = await reel.evaluate((element) => {
    const [animation] = element.getAnimations();
    return [50, 150, 250, 350, 450].map((time) => {
      animation.currentTime = time;
      return Number(getComputedStyle(element).backgroundPositionX.match(/(\d+)px/)[1]);
    });
  });
  assert.deepEqual(frames, [0, 64, 128, 192, 0]);
  const state = () => reel.evaluate((element) => element.getAnimations()[0].playState);
  assert.equal(await state(), "running");
  await page.getByLabel("Pause").check();
  assert.equal(await state(), "paused");
});

test("the text of every graph stays inside its box", async () => {
  await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  const spare = await page.locator(".node text").evaluateAll((all) =>
    all.map((text) => text.parentNode.querySelector("rect").getBBox().width - text.getBBox().width),
  );
  assert.ok(spare.length > 20 && spare.every((room) => room > 0));
});

test("the page fits a desktop and a phone, and asks for nothing from elsewhere", async () => {
  for (const [width, colorScheme] of [[1200, "light"], [390, "dark"]]) {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    if (process.env.SCREENSHOTS) {
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${colorScheme}.png`), fullPage: true });
    }
  }
  assert.deepEqual(complaints, []);
});
