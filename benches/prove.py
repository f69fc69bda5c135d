#!/usr/bin/env python3
"""Times `prove` on the large game, on games of other shapes, on their flaws, and on rooms of optional coins beside SPIN.

SPIN (Debian: spin) and a C compiler must be on the PATH if --spin-model is given: a script that
prints a Promela model of a room when run as `SCRIPT region N`.
"""

import argparse
import collections
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import large_game
import measure
import shaped_games

BUDGET = 20
STATUSES = (0, 1, 3)


def prove(binary: Path, folder: Path) -> str:
    report = folder / "report.txt"
    cost = measure.once(["sh", "-c", 'exec "$0" prove "$1" --format json > "$2"', binary, folder, report], STATUSES)
    verdicts = json.loads(report.read_text())
    quests = collections.Counter(entry["verdict"] for entry in verdicts["quests"].values())
    return f"goal {verdicts['goal']['verdict']}, quests {dict(quests)}, {cost}"


def write_room(folder: Path, coins: int, price: int) -> None:
    """Coins that can each be passed by, a key and a door. With a price, the door also needs so many of them."""
    columns = int(coins**0.5) + 1
    width, height = 2 * columns + 3, 2 * columns + 1
    rows = ["." * width] + ["." * (width - 2) + "##"] * (height - 1)
    entities = [f'Pickup(at: ({2 * (n % columns) + 1}, {2 * (n // columns) + 1}), item: "gold")' for n in range(coins)]
    toll = f', opens_when: "count(\'gold\') >= {price}"' if price else ""
    entities += ['Pickup(at: (0, 2), item: "key")', f'Door(at: ({width - 2}, 0), key: "key"{toll})']
    (folder / "room.map.ron").write_text(f"(collision: {json.dumps(rows)}, entities: [{', '.join(entities)}])")
    (folder / "game.data.ron").write_text('(items: {"gold": (), "key": ()})')
    (folder / "questwright.ron").write_text(f"(player: (start: \"room:0,0\"), goal: \"at('room:{width - 1},0')\")")


def spin_finishes(model: Path, coins: int, folder: Path) -> bool:
    """Only the search is timed, not the making of the verifier."""
    (folder / "room.pml").write_bytes(subprocess.check_output([sys.executable, model, "region", str(coins)]))
    build = "spin -a room.pml && gcc -O2 -DSAFETY -DBFS -DMEMLIM=6000 -o pan pan.c"
    subprocess.run(build, shell=True, cwd=folder, check=True, capture_output=True)
    start = time.perf_counter()
    try:
        output = subprocess.run(["./pan", "-E", "-w24"], cwd=folder, capture_output=True, timeout=BUDGET).stdout
    except subprocess.TimeoutExpired:
        return False
    print(f"SPIN, {coins} coins: {time.perf_counter() - start:.1f} s", flush=True)
    return b"Search not completed" not in output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--spin-model", type=Path)
    parser.add_argument("--acts", type=int, default=5)
    options = parser.parse_args()
    for flaw in (None, *large_game.FLAWS):
        with tempfile.TemporaryDirectory() as folder:
            large_game.Game(1, options.acts, flaw).write(Path(folder))
            print(f"large game, flaw {flaw}: {prove(options.binary, Path(folder))}", flush=True)
    for name, shape in shaped_games.SHAPES.items():
        for flaw in (None, *shape.FLAWS):
            with tempfile.TemporaryDirectory() as folder:
                shape(1, 8, flaw).write(Path(folder))
                print(f"{name}, flaw {flaw}: {prove(options.binary, Path(folder))}", flush=True)
    for coins, price in ((2_500, 0), (100_000, 0), (2_500, 100), (15_000, 100)):
        with tempfile.TemporaryDirectory() as folder:
            write_room(Path(folder), coins, price)
            print(f"{coins} coins, {price} needed: {prove(options.binary, Path(folder))}", flush=True)
    if options.spin_model:
        with tempfile.TemporaryDirectory() as folder:
            first_too_many = next(n for n in range(19, 64) if not spin_finishes(options.spin_model, n, Path(folder)))
        print(f"SPIN does not finish {first_too_many} coins in {BUDGET} s")


if __name__ == "__main__":
    main()
