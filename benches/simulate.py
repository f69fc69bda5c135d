#!/usr/bin/env python3
"""Measures the ticks that `simulate` plays in a second on one core, beside real time.

The player wanders a 256x256 map with 200 entities and 10 looping patrols, on the grid and in pixels. The same walk is
then timed with 20,000 more entities beyond a wall. The time of a playthrough that only starts is subtracted.
"""

import argparse
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 256
YARD = 48  # The player's corner of the map, small enough for entities to be met often.
REAL_TIME = 60
TARGET = 20_000
KINDS = [
    'Pickup(at: {}, item: "gold")',
    'Chest(at: {}, key: "key")',
    "Npc(at: {})",
    'Thing(at: {}, touch: ["set $steps += 1"])',
    'Thing(at: {}, solid: true, touch: ["say Ouch."])',
]


def write_map(folder: Path, elsewhere: int) -> None:
    chance = random.Random(1)
    tiles = [(x, y) for y in range(SIDE) for x in range(SIDE)]
    yard = chance.sample([tile for tile in tiles if 2 < max(tile) < YARD], 300)
    walls = set(yard[200:]) | {tile for tile in tiles if max(tile) == YARD}
    places = yard[:200] + chance.sample([tile for tile in tiles if max(tile) > YARD], elsewhere)
    entities = [KINDS[index % len(KINDS)].format(tile) for index, tile in enumerate(places)]
    for row in range(10):
        points = [(100, 100 * row), (1200, 100 * row + 50), (600, 1400)]
        entities.append(f"Npc(at: (1, {row}), patrol: (points: {points}, looping: true))")
    rows = ["".join("#" if (x, y) in walls else "." for x in range(SIDE)) for y in range(SIDE)]
    (folder / "field.map.ron").write_text(f"(collision: {json.dumps(rows)}, entities: [{', '.join(entities)}])")


def write_game(folder: Path, movement: str, ticks: int) -> None:
    chance = random.Random(2)
    keys = ["Up", "Down", "Left", "Right"]
    steps = [f"Hold([{chance.choice(keys)}], 50)" for _ in range(ticks // 50)]
    steps.append("Expect(\"count('gold') > 10 and $steps > 10\")")
    (folder / "questwright.ron").write_text(f'(player: (start: "field:0,0"), movement: {movement})')
    (folder / "game.data.ron").write_text('(items: {"gold": (), "key": ()}, variables: {"$steps": 0})')
    # Both scripts are read in either run, so the difference is the play alone.
    (folder / "walk.play.ron").write_text(f"(steps: [{', '.join(steps)}])")
    (folder / "idle.play.ron").write_text("(steps: [])")


def play(binary: Path, script: Path) -> tuple[int, float]:
    """The ticks played, and the seconds of CPU time."""
    command = [str(binary), "simulate", str(script.parent), "--script", str(script), "--format", "json"]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"RAYON_NUM_THREADS": "1"})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if run.returncode != 0:
        sys.exit(f"{script.name} failed:\n{run.stdout}{run.stderr}")
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return json.loads(run.stdout)["playthroughs"][0]["ticks"], seconds


def rate(binary: Path, folder: Path, runs: int) -> float:
    ticks, seconds = min(play(binary, folder / "walk.play.ron") for _ in range(runs))
    _, loading = min(play(binary, folder / "idle.play.ron") for _ in range(runs))
    return ticks / (seconds - loading)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--ticks", type=int, default=600_000, help="(default: 600,000)")
    parser.add_argument("--runs", type=int, default=3, help="of which the fastest counts (default: 3)")
    options = parser.parse_args()
    for movement in ["Grid", "Pixel"]:
        for elsewhere in [0, 20_000]:
            with tempfile.TemporaryDirectory() as name:
                write_map(Path(name), elsewhere)
                write_game(Path(name), movement, options.ticks)
                ticks = rate(options.binary, Path(name), options.runs)
            print(
                f"{movement}, {200 + elsewhere:,} entities: {ticks:,.0f} ticks a second, "
                f"{ticks / REAL_TIME:,.0f} times real time (target {TARGET:,})"
            )


if __name__ == "__main__":
    main()
