// Headless Chromium, and a server on this machine for the files that a page asks for.
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

/** @param {string} name */
export const library = (name) => fileURLToPath(new URL(`node_modules/${name}`, import.meta.url));

/** @param {(path: string) => string} fileAt Gives the file for a path of the site. `/` is an empty page. */
export async function launch(fileAt) {
  const server = createServer(async (request, response) => {
    const path = decodeURIComponent(new URL(request.url, 'http://localhost').pathname);
    if (path === '/') return response.setHeader('content-type', 'text/html').end('<!doctype html><body>');
    const bytes = await readFile(fileAt(path)).catch(() => null);
    response.writeHead(bytes ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' }).end(bytes);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--disable-quic', '--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
  });
  return {
    /** @param {string} path */
    async open(path) {
      const page = await browser.newPage();
      await page.addInitScript(() => {
        window.pixelsOf = (source) => {
          const context = new OffscreenCanvas(source.width, source.height).getContext('2d');
          context.drawImage(source, 0, 0);
          return [...context.getImageData(0, 0, source.width, source.height).data];
        };
      });
      await page.goto(`http://127.0.0.1:${server.address().port}${path}`, { timeout: 120_000 });
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
