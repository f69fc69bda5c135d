// Plays `examples/phaser` on a package of the example game, by its keyboard.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { PNG } from 'pngjs';
import { launch, library } from './browser.js';

const repository = fileURLToPath(new URL('../..', import.meta.url));
const honeyford = join(repository, 'fixtures/honeyford');
const folder = mkdtempSync(join(tmpdir(), 'questwright-example-'));
const questwright = (...words) => execFileSync(process.env.QUESTWRIGHT, words, { stdio: 'pipe' });
let browser, page;

before(async () => {
  questwright('build', honeyford, '-o', join(folder, 'package'), '--export', 'phaser');
  browser = await launch((path) => {
    if (path === '/phaser.min.js') return library('phaser/dist/phaser.min.js');
    return path.startsWith('/package/') ? join(folder, path) : join(repository, 'examples/phaser', path);
  });
  page = await browser.open('/index.html');
  await page.evaluate(async () => {
    window.phaser = (await import('./game.js')).phaser;
    while (!phaser.scene.scenes[0]?.hero) await new Promise((resolve) => setTimeout(resolve, 50));
    window.walk = phaser.scene.scenes[0];
  });
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

const place = () => page.evaluate(() => `${walk.map.id}:${walk.tile}`);

// Holds a key for one frame at a time, and lets each step finish. The test runs the frames, so the machine's speed does not matter.
async function press(key, times) {
  const run = (frames) =>
    page.evaluate(async (frames) => {
      phaser.loop.sleep();
      const frame = () => phaser.headlessStep((window.now = (window.now ?? 0) + 17), 17);
      for (let count = 0; count < frames; count++) frame();
      while (frames > 1 && (!walk.sys.isActive() || walk.tweens.isTweening(walk.hero))) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        frame();
      }
      if (frames > 1) frame();
      while (!walk.sys.isActive()) {
        await new Promise((resolve) => setTimeout(resolve, 20));
        frame();
      }
    }, frames);
  for (let count = 0; count < times; count++) {
    await page.keyboard.down(`Arrow${key}`);
    await run(1);
    await page.keyboard.up(`Arrow${key}`);
    await run(2);
  }
}

test('the map is drawn as `render` draws it', { timeout: 240_000 }, async () => {
  questwright('render', join(honeyford, 'maps/village.map.ron'), '-o', join(folder, 'village.png'), '--bare');
  const expected = PNG.sync.read(readFileSync(join(folder, 'village.png')));
  const drawn = await page.evaluate(async () => {
    const sprites = walk.children.list.filter((child) => child.type === 'Sprite');
    for (const sprite of sprites) sprite.setVisible(false);
    walk.cameras.main.stopFollow().setScroll(0, 0);
    const pixels = pixelsOf(await new Promise((resolve) => phaser.renderer.snapshot(resolve)));
    for (const sprite of sprites) sprite.setVisible(true);
    walk.cameras.main.startFollow(walk.hero, true);
    return pixels;
  });
  for (let y = 0; y < 240; y++) {
    const row = expected.data.subarray(4 * y * expected.width).subarray(0, 4 * 320);
    // The two round differently where a shadow is blended in.
    const worst = Math.max(...[...row].map((value, at) => Math.abs(value - drawn[4 * y * 320 + at])));
    assert.ok(worst <= 1, `row ${y} differs by ${worst}`);
  }
});

test('the hero ends each walk where `simulate` does', { timeout: 480_000 }, async () => {
  // Into a wall, into the river, into the bakery by its door, and out again by a warp.
  const walks = [['Down', 3], ['Up', 1], ['Right', 3], ['Up', 6], ['Right', 12], ['Left', 3], ['Up', 3], ['Down', 1]];
  const steps = [];
  const places = [];
  for (const [direction, times] of walks) {
    await press(direction, times);
    places.push(await place());
    steps.push(`Move(${direction}, ${times})`, `Expect("at('${places.at(-1)}')")`);
  }
  assert.deepEqual(places.slice(-3).map((each) => each.split(':')[0]), ['village', 'bakery', 'village'], `${places}`);
  writeFileSync(join(folder, 'walk.play.ron'), `(steps: [${steps.join(', ')}])`);
  questwright('simulate', join(folder, 'package'), '--script', join(folder, 'walk.play.ron'));
});
