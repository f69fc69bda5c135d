#!/usr/bin/env python3
"""Times `lint` on generated Yarn beside the `yarnspinner` crate's compiler.

    cargo build --release --manifest-path benches/lint-peer/Cargo.toml
    benches/lint.py target/release/questwright benches/lint-peer/target/release/yarnspinner-peer

The scripts are Yarn 2, which both read, in a project with a manifest, so that every rule runs.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import Command, Cost, once

NODES_A_FILE = 50
WORDS = "the old ferry never runs after dark unless you bring oil for its lamp and a coin for me".split()


def node(index: int, count: int, chance: random.Random) -> str:
    """20 lines: a declaration, speech, a test, a guarded gift, and a menu with a purchase and jumps."""

    def speech() -> str:
        return " ".join(chance.choices(WORDS, k=chance.randint(4, 12))).capitalize() + "."

    other = chance.randrange(count)
    return f"""title: Node{index}
---
<<declare $met{index} = false>>
Guide: {speech()} #line:a{index}
<<if not $met{index} and count("gold") < {chance.randint(5, 90)}>>
    Guide: {speech()}
    <<set $met{index} to true>>
    <<give gold 2>>
<<elseif $met{other}>>
    Guide: [wave]{speech()}[/wave] You hold {{count("gold")}}.
<<endif>>
-> Buy oil. <<if count("gold") >= 3>>
    <<take gold 3>>
    <<give oil>>
    <<jump Node{other}>>
-> {speech()} <<if count("gold") < 3 or has("oil")>>
    <<play_sound step>>
    <<jump Node{(index + 1) % count}>>
-> Goodbye.
===
"""


def write_project(folder: Path, lines: int) -> list[Path]:
    """Gives the scripts."""
    folder.mkdir()
    (folder / "questwright.ron").write_text('(format: 1, name: "Bench", host: (commands: ["play_*"]))')
    (folder / "game.data.ron").write_text('(items: {"gold": (), "oil": ()})')
    (folder / "inn.map.ron").write_text('(collision: [".."], entities: [Npc(at: (0, 0), talk: ["Node0"])])')
    count, chance = lines // 20, random.Random(1)
    scripts = []
    for first in range(0, count, NODES_A_FILE):
        scripts.append(folder / f"part{first}.yarn")
        scripts[-1].write_text("".join(node(i, count, chance) for i in range(first, min(first + NODES_A_FILE, count))))
    return scripts


def lint_command(binary: Path, folder: Path) -> Command:
    command = [binary, "lint", folder, "--format", "json"]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if report["diagnostics"]:
        sys.exit(f"the generated project is sound, yet lint reports: {report['diagnostics'][0]}")
    return command


def in_turns(commands: list[Command], runs: int) -> list[Cost]:
    """The median cost of each. They take turns, so that a busy spell of the machine slows all alike."""
    rounds = [[once(command, statuses=[0]) for command in commands] for _ in range(runs)]
    return [sorted(costs, key=lambda cost: cost.seconds)[runs // 2] for costs in zip(*rounds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("peer", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sizes = [10_000, 100_000, 1_000_000]
        scripts = {lines: write_project(Path(scratch, str(lines)), lines) for lines in sizes}
        commands = [lint_command(args.binary, Path(scratch, str(lines))) for lines in sizes]
        *costs, peer = in_turns([*commands, [args.peer, *scripts[10_000]]], args.runs)
    ours = dict(zip(sizes, costs))
    print(f"yarnspinner compiles {10_000:>9,} lines: {peer}")
    for lines, cost in ours.items():
        print(f"questwright lints    {lines:>9,} lines: {cost}")
    print(f"100,000 lines linted / 10,000 compiled: {ours[100_000].seconds / peer.seconds:.2f} (target: under 1)")
    for small, large in zip(sizes, sizes[1:]):
        print(f"{large:,} / {small:,} lines: {ours[large].seconds / ours[small].seconds:.1f} (target: at most 12)")


if __name__ == "__main__":
    main()
