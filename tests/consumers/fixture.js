// A small game that is packed onto several pages, and the pictures that an engine should draw of it.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';

export const CELL = 16;
export const PIVOT = { x: 8, y: 12 };
export const CANVAS = 48;

// Frame N shows 5x7 pixels, each of its own colour, at a place of its own: trimming moves every one differently.
function heroPixel(frame, x, y) {
  const shows = x >= 2 + 3 * frame && x < 7 + 3 * frame && y >= 6 - 2 * frame && y < 13 - 2 * frame;
  return shows ? [40 + 90 * frame, 15 * x, 15 * y, 255] : [0, 0, 0, 0];
}

function writePng(path, width, height, pixel) {
  const png = new PNG({ width, height });
  for (let at = 0; at < width * height; at++) png.data.set(pixel(at % width, Math.floor(at / width)), 4 * at);
  writeFileSync(path, PNG.sync.write(png));
}

export function writeGame(folder) {
  // The hero's frames are as wide as it is high, so they fit best beside it once they are turned.
  writePng(join(folder, 'plank.png'), 22, 5, (x, y) => [0, 10 * x, 10 * y, 255]);
  writePng(join(folder, 'hero.png'), 3 * CELL, CELL, (x, y) => heroPixel(Math.floor(x / CELL), x % CELL, y));
  writePng(join(folder, 'panel.png'), 22, 22, (x, y) => [10 * x, 10 * y, 0, 255]);
  writeFileSync(join(folder, 'panel.sprite.ron'), '(image: "panel.png", border: (1, 2, 3, 4))');
  writeFileSync(
    join(folder, 'hero.sprite.ron'),
    `(image: "hero.png", cell: (${CELL}, ${CELL}), pivot: (${PIVOT.x}, ${PIVOT.y}),
      animations: {"sway": (frames: [0, 1, 2], ms: [100, 200, 100], mode: PingPong)})`,
  );
}

export function pack(folder, output, flags) {
  const command = ['pack', folder, '-o', join(folder, output), '--deny-warnings', ...flags.split(' ')];
  execFileSync(process.env.QUESTWRIGHT, command, { stdio: 'pipe' });
}

// The canvas, black but for a frame whose pivot is at `at`. Each pixel shows the unscaled one under its centre.
export function expectedCanvas(frame, at, scale) {
  const pixels = [];
  const unscaled = (place) => Math.floor((place + 0.5) / scale);
  for (let y = 0; y < CANVAS * scale; y++) {
    for (let x = 0; x < CANVAS * scale; x++) {
      pixels.push(...heroPixel(frame, unscaled(x) - at.x + PIVOT.x, unscaled(y) - at.y + PIVOT.y).slice(0, 3), 255);
    }
  }
  return pixels;
}
