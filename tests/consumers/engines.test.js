// Each engine loads its export, plays an animation by a clock of ours, and draws what it shows at each moment.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { launch, library } from './browser.js';
import { CANVAS, expectedCanvas, pack, writeGame } from './fixture.js';

const AT = { x: 20, y: 30 };
// What shows at 50 ms, 150 ms, and so on: there and back, with frame 1 twice as long.
const SHOWN = [0, 1, 1, 2, 1, 1, 0, 1];
const PHASERS = { 'Phaser 3': 'phaser3/dist/phaser.min.js', 'Phaser 4': 'phaser/dist/phaser.min.js' };
const PIXI = 'pixi.js/dist/pixi.min.js';
const SLOW = { timeout: 240_000 };

const folder = mkdtempSync(join(tmpdir(), 'questwright-consumers-'));
const json = (name) => JSON.parse(readFileSync(join(folder, name)));
let browser;

before(async () => {
  writeGame(folder);
  const options = '--webp --bleed --scale 0.5,2 --pixel-art --group hero=hero';
  pack(folder, 'plain', '--max-size 24 --extrude 1 --export phaser,pixi');
  pack(folder, 'options', `${options} --export phaser`);
  pack(folder, 'rotated', `${options} --group hero=plank --rotate --export pixi`);
  browser = await launch((path) => join(folder, path));
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

// `groups` start the names of the files to load. The canvas has `scale` pixels for each pixel of the unscaled game.
async function inBrowser(script, play, { path, groups = [''], scale = 1 }) {
  const page = await browser.open('/');
  await page.addScriptTag({ path: library(script) });
  const drawn = await page.evaluate(play, { size: CANVAS, at: AT, moments: SHOWN.length, path, groups, scale });
  await page.close();
  const frameIn = (pixels) => [0, 1, 2].find((frame) => `${expectedCanvas(frame, AT, scale)}` === `${pixels}`);
  return { ...drawn, frames: drawn.pictures.map(frameIn) };
}

async function playPhaser({ size, at, moments, path, groups, scale }) {
  const scene = await new Promise((resolve) => {
    const steps = {
      preload() {
        for (const group of groups) {
          this.load.multiatlas(`${group}atlas`, `${path}/${group}phaser.json`, path);
          this.load.animation(`${group}animations`, `${path}/${group}phaser-animations.json`);
        }
      },
      create() {
        resolve(this);
      },
    };
    const side = size * scale;
    new Phaser.Game({ type: Phaser.WEBGL, width: side, height: side, pixelArt: true, audio: { noAudio: true }, scene: steps });
  });
  const hero = scene.add.sprite(at.x * scale, at.y * scale, 'atlas').play('hero/sway').removeFromUpdateList();
  const pictures = [];
  for (let moment = 0; moment < moments; moment++) {
    hero.anims.update(0, moment ? 100 : 50);
    pictures.push(pixelsOf(await new Promise((resolve) => scene.game.renderer.snapshot(resolve))));
  }
  const panel = scene.make.nineslice({ key: 'atlas', frame: 'panel/0', width: 40, height: 40 }, false);
  const border = [panel.leftWidth, panel.topHeight, panel.rightWidth, panel.bottomHeight];
  return { pictures, border, pages: scene.textures.get('atlas').source.length };
}

async function playPixi({ size, at, moments, path, groups, scale }) {
  const app = new PIXI.Application();
  await app.init({ width: size, height: size, resolution: scale, preference: 'webgl', autoStart: false });
  const firsts = await Promise.all(groups.map((group) => PIXI.Assets.load(`${path}/${group}pixi-0.json`)));
  const sheets = firsts.flatMap((first) => [first, ...first.linkedSheets]);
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

for (const [engine, script, play, withOptions] of [
  ...Object.entries(PHASERS).map(([engine, script]) => [engine, script, playPhaser, 'options']),
  ['PixiJS 8', PIXI, playPixi, 'rotated'],
]) {
  test(`${engine} draws each trimmed frame at its place and time`, SLOW, async () => {
    const { frames, border, pages } = await inBrowser(script, play, { path: 'plain' });
    assert.deepEqual(frames, SHOWN);
    assert.deepEqual(border, [1, 2, 3, 4]);
    assert.ok(pages > 1);
  });

  for (const scale of [1, 0.5, 2]) {
    test(`${engine} draws a group's WebP pages at scale ${scale}`, SLOW, async () => {
      const path = scale === 1 ? withOptions : `${withOptions}/@${scale}x`;
      const { frames } = await inBrowser(script, play, { path, groups: ['', 'hero-'], scale });
      assert.deepEqual(frames, SHOWN);
    });
  }
}

test('the frames that PixiJS drew were rotated', () => {
  for (const path of ['rotated', 'rotated/@0.5x', 'rotated/@2x']) {
    const { frames } = json(`${path}/hero-pixi-0.json`);
    assert.ok([0, 1, 2].some((frame) => frames[`hero/${frame}`].rotated), path);
  }
});

// This is why the export to Phaser turns rotation off. Once a release of Phaser fails this test, it need not.
for (const [engine, script] of Object.entries(PHASERS)) {
  test(`${engine} cannot draw a rotated frame`, SLOW, async () => {
    for (const group of ['', 'hero-']) {
      const { frames, meta } = json(`rotated/${group}pixi-0.json`);
      const listed = Object.entries(frames).map(([filename, frame]) => ({ filename, ...frame }));
      writeFileSync(join(folder, `rotated/${group}phaser.json`), JSON.stringify({ textures: [{ ...meta, frames: listed }] }));
      writeFileSync(join(folder, `rotated/${group}phaser-animations.json`), JSON.stringify(json(`options/${group}phaser-animations.json`)));
    }
    const { frames, pictures } = await inBrowser(script, playPhaser, { path: 'rotated', groups: ['', 'hero-'] });
    assert.ok(pictures[0].some((value) => value !== 0 && value !== 255), 'something is drawn');
    assert.ok(frames.every((frame) => frame === undefined));
  });
}
