// Draws the maps of a questwright package and walks its hero with the arrow keys, with collision and warps.
// It runs no scripts, so it leaves out the entities that have a `when`, and doors stay shut.
// It draws the tile layers of orthogonal maps, from tilesets that are one image each.

/** @typedef {[number, number]} Tile */
/** @typedef {{map: number, at: Tile}} Landing */

const PACKAGE = 'package/'; // from `questwright build -o package --export phaser`
const STEP_MS = 120;
/** @type {Record<string, {step: Tile, against: string}>} A ledge cannot be crossed against its arrow. */
const DIRECTIONS = {
  up: { step: [0, -1], against: 'v' },
  down: { step: [0, 1], against: '^' },
  left: { step: [-1, 0], against: '>' },
  right: { step: [1, 0], against: '<' },
};

/** @param {string} name */
const read = async (name) => (await fetch(PACKAGE + name)).json();
const game = await read('game.json');
const arts = await Promise.all(game.maps.map((map) => (map.art ? read(map.art) : { tilesets: [], layers: [] })));

/** @param {any} place @returns {Landing | undefined} Nothing for a place outside the package. */
function landingOf(place) {
  if (place?.entity) return { map: place.entity.map, at: game.maps[place.entity.map].entities[place.entity.entity].at };
  return place?.tile;
}

/** @param {any} map @param {Tile} tile @returns {string} `.` floor, `#` wall, `~` hole, `!` hazard, or a ledge */
function terrainAt(map, [x, y]) {
  return map.terrain.map(({ at, rows }) => rows[y - at[1]]?.[x - at[0]]).find(Boolean) ?? '#';
}

/** @param {any} entity @param {Tile} tile @returns {boolean} */
const covers = ({ at, size }, [x, y]) => x >= at[0] && x < at[0] + size[0] && y >= at[1] && y < at[1] + size[1];

/** @param {any} entity @returns {boolean} */
const isSolid = ({ kind }) => Boolean(kind.chest || kind.door || kind.building || kind.thing?.solid || (kind.npc && !kind.npc.motion));

class Walk extends Phaser.Scene {
  preload() {
    this.load.setPath(PACKAGE);
    this.load.multiatlas('atlas', 'phaser.json', PACKAGE);
    this.load.animation('animations', 'phaser-animations.json');
    for (const { sheet } of arts.flatMap((art) => art.tilesets).filter((tileset) => tileset.sheet)) {
      const [frameWidth, frameHeight] = sheet.tile_size;
      this.load.spritesheet(sheet.image, sheet.image, { frameWidth, frameHeight, margin: sheet.margin, spacing: sheet.spacing });
    }
  }

  /** @param {Partial<Landing>} arrival Empty at the start of the game. */
  create(arrival) {
    const { map, at } = arrival.at ? arrival : landingOf(game.player.start);
    this.map = game.maps[map];
    this.tile = at;
    this.entities = this.map.entities.filter((entity) => !entity.when);
    this.drawTiles(arts[map]);
    for (const entity of this.entities.filter((each) => each.sprite)) this.stand(entity.sprite, entity.at, entity.size);
    this.hero = this.stand(game.player.sprite, at, [1, 1]);
    this.cameras.main.startFollow(this.hero, true);
    this.keys = this.input.keyboard.createCursorKeys();
  }

  /** @param {any} art */
  drawTiles(art) {
    const [width, height] = this.map.tile_size;
    for (const layer of art.layers) {
      for (const { at, size, tiles } of layer.paint.tiles ?? []) {
        tiles.forEach((/** @type {number} */ cell, /** @type {number} */ index) => {
          const number = cell & 0x0fffffff; // The top bits flip the tile.
          const tileset = art.tilesets.findLast(({ first }) => first <= number);
          if (!tileset?.sheet) return;
          const x = (at[0] + (index % size[0]) + 0.5) * width + layer.offset[0];
          const y = (at[1] + Math.floor(index / size[0]) + 0.5) * height + layer.offset[1];
          const [across, down, diagonal] = [31, 30, 29].map((bit) => Boolean((cell >>> bit) & 1));
          const image = this.add.image(x, y, tileset.sheet.image, number - tileset.first).setAlpha(layer.tint[3]);
          if (diagonal) image.setAngle(90).setFlip(down, !across);
          else image.setFlip(across, down);
        });
      }
    }
  }

  /** @param {Tile} at @param {Tile} size @returns {{x: number, y: number}} The middle of the bottom edge, in pixels. */
  foot([x, y], [columns, rows]) {
    return { x: (x + columns / 2) * this.map.tile_size[0], y: (y + rows) * this.map.tile_size[1] };
  }

  /** @param {string} sprite @param {Tile} at @param {Tile} size */
  stand(sprite, at, size) {
    const { x, y } = this.foot(at, size);
    return this.add.sprite(x, y, 'atlas', `${sprite}/0`).setOrigin(0.5, 1);
  }

  update() {
    if (this.tweens.isTweening(this.hero)) return;
    const direction = Object.keys(DIRECTIONS).find((name) => this.keys[name].isDown);
    if (direction) this.step(direction);
    else this.hero.stop();
  }

  /** @param {string} direction */
  step(direction) {
    const { step, against } = DIRECTIONS[direction];
    /** @type {Tile} */
    const next = [this.tile[0] + step[0], this.tile[1] + step[1]];
    const ahead = terrainAt(this.map, next);
    const met = this.entities.filter((entity) => covers(entity, next));
    if (this.anims.exists(`${game.player.sprite}/${direction}`)) this.hero.play(`${game.player.sprite}/${direction}`, true);
    if (ahead === against || terrainAt(this.map, this.tile) === against) return;

    const building = met.find(({ kind }) => `${kind.building?.door}` === `${next}`);
    const indoors = landingOf(building?.kind.building.to);
    if (indoors) return void this.scene.restart(indoors);
    if (met.some(isSolid) || ahead === '#' || (ahead === '~' && !met.some(({ kind }) => kind.bridge))) return;

    this.tile = next;
    const beyond = landingOf(met.find(({ kind }) => kind.warp)?.kind.warp.to);
    const onComplete = () => beyond && this.scene.restart(beyond);
    this.tweens.add({ targets: this.hero, ...this.foot(next, [1, 1]), duration: STEP_MS, onComplete });
  }
}

export const phaser = new Phaser.Game({ width: 320, height: 240, zoom: 3, pixelArt: true, scene: Walk });
