#!/usr/bin/env python3
"""Times `validate` beside a peer that only loads the same maps, and on ten copies of each game.

validate.py BINARY PEER GAME... where PEER is a Python script that loads every map under the folder it is given.
"""

import argparse
import re
import shutil
import sys
import tempfile
from pathlib import Path

from measure import median

COPIES = 10


def copies(game: Path, folder: Path, count: int) -> Path:
    """A project with so many copies of a game. A warp leads to the nearest map of its name, so each stands alone."""
    for number in range(count):
        shutil.copytree(game, folder / f"copy{number}", ignore=shutil.ignore_patterns("questwright.ron"))
    manifest = (game / "questwright.ron").read_text()
    in_copies = re.sub(r"(?:in|ex)clude: \[.*?\]", lambda globs: re.sub(r'"(.*?)"', r'"*/\1"', globs[0]), manifest)
    (folder / "questwright.ron").write_text(in_copies)
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=11, help="of validate (default: 11)")
    parser.add_argument("--peer-runs", type=int, default=3, help="(default: 3)")
    options = parser.parse_args()
    for game in options.games:
        ours = median([options.binary, "validate", game], options.runs)
        theirs = median([sys.executable, options.peer, game], options.peer_runs, statuses=(0,))
        print(f"{game.name}: validate {ours}; peer {theirs}; time 1/{theirs.seconds / ours.seconds:.0f}")
        with tempfile.TemporaryDirectory() as folder:
            many = median([options.binary, "validate", copies(game, Path(folder), COPIES)], options.runs)
        print(f"{game.name}: {COPIES} copies {many}; time x{many.seconds / ours.seconds:.1f}")


if __name__ == "__main__":
    main()
