// Each engine loads its export, plays an animation by a clock of ours, and draws what it shows at each moment.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { after, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { CANVAS, expectedCanvas, pack } from './fixture.js';

const SCENE = { size: CANVAS, at: { x: 20, y: 30 }, moments: 8 };
// What shows at 50 ms, 150 ms, and so on: there and back, with frame 1 twice as long.
const SHOWN = [0, 1, 1, 2, 1, 1, 0, 1];

const folder = mkdtempSync(join(tmpdir(), 'questwright-consumers-'));
const server = createServer(async (request, response) => {
  if (request.url === '/') return response.setHeader('content-type', 'text/html').end('<!doctype html><body>');
  const bytes = await readFile(join(folder, 'out', basename(request.url))).catch(() => null);
  response.writeHead(bytes ? 200 : 404).end(bytes);
});
let browser;

before(async () => {
  pack(folder);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
});

after(async () => {
  await browser?.close();
  server.close();
  rmSync(folder, { recursive: true });
});

async function inBrowser(library, play) {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.addScriptTag({ path: fileURLToPath(new URL(`node_modules/${library}`, import.meta.url)) });
  await page.evaluate(() => {
    window.pixelsOf = (source) => {
      const context = new OffscreenCanvas(source.width, source.height).getContext('2d');
      context.drawImage(source, 0, 0);
      return [...context.getImageData(0, 0, source.width, source.height).data];
    };
  });
  return page.evaluate(play, SCENE);
}

function assertDrawn(pictures) {
  const frameIn = (pixels) => [0, 1, 2].find((frame) => `${expectedCanvas(frame, SCENE.at)}` === `${pixels}`);
  assert.deepEqual(pictures.map(frameIn), SHOWN);
}

async function playPhaser({ size, at, moments }) {
  const scene = await new Promise((resolve) => {
    const steps = {
      preload() {
        this.load.multiatlas('atlas', 'phaser.json');
        this.load.animation('animations', 'phaser-animations.json');
      },
      create() {
        resolve(this);
      },
    };
    new Phaser.Game({ type: Phaser.WEBGL, width: size, height: size, pixelArt: true, audio: { noAudio: true }, scene: steps });
  });
  const hero = scene.add.sprite(at.x, at.y, 'atlas').play('hero/sway').removeFromUpdateList();
  const pictures = [];
  for (let moment = 0; moment < moments; moment++) {
    hero.anims.update(0, moment ? 100 : 50);
    pictures.push(pixelsOf(await new Promise((resolve) => scene.game.renderer.snapshot(resolve))));
  }
  const panel = scene.make.nineslice({ key: 'atlas', frame: 'panel/0', width: 40, height: 40 }, false);
  const border = [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight];
  return { pictures, border, pages: scene.textures.get('atlas').source.length };
}

async function playPixi({ size, at, moments }) {
  const app = new PIXI.Application();
  await app.init({ width: size, height: size, preference: 'webgl', autoStart: false });
  const first = await PIXI.Assets.load('pixi-0.json');
  const sheets = [first, ...first.linkedSheets];
  const sheet = sheets.find((each) => each.animations['hero/sway']);
  const time = sheet.data.playback['hero/sway'].ms;
  const hero = new PIXI.AnimatedSprite({ textures: sheet.animations['hero/sway'], autoUpdate: false, updateAnchor: true });
  hero.animationSpeed = 1000 / 60 / time;
  app.stage.addChild(hero).position.set(at.x, at.y);
  hero.play();
  const pictures = [];
  for (let moment = 0; moment < moments; moment++) {
    hero.update({ deltaTime: ((moment ? 100 : 50) * 60) / 1000 });
    app.render();
    pictures.push(pixelsOf(app.canvas));
  }
  const panel = new PIXI.NineSliceSprite({ texture: PIXI.Texture.from('panel/0') });
  return { pictures, border: [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight], pages: sheets.length };
}

for (const [engine, library, play] of [
  ['Phaser 3', 'phaser3/dist/phaser.min.js', playPhaser],
  ['Phaser 4', 'phaser/dist/phaser.min.js', playPhaser],
  ['PixiJS 8', 'pixi.js/dist/pixi.min.js', playPixi],
]) {
  test(`${engine} draws each trimmed frame at its place and time`, { timeout: 120_000 }, async () => {
    const { pictures, border, pages } = await inBrowser(library, play);
    assertDrawn(pictures);
    assert.deepEqual(border, [1, 2, 3, 4]);
    assert.equal(pages, 2);
  });
}
