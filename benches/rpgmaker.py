#!/usr/bin/env python3
"""Measures `check` and play on an RPG Maker game, each beside Node.

`check` is timed beside a script that only parses the game's JSON. With `--inputs`, a list of inputs is played by
`simulate --trace` and by a script that runs the real engine with no screen. Loading counts on both sides.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from measure import Command, once

PARSE_ONLY = """
const fs = require("fs"), folder = process.argv[1];
const names = fs.readdirSync(folder).filter((name) => name.endsWith(".json"));
names.map((name) => JSON.parse(fs.readFileSync(`${folder}/${name}`, "utf8").replace(/^\\uFEFF/, "")));
"""
NOT_COMPARED = ("detail", "running")


def check(binary: Path, game: Path, runs: int) -> None:
    commands: list[Command] = [[binary, "check", game], ["node", "-e", PARSE_ONLY, game / "data"]]
    turns = [[once(command) for command in commands] for _ in range(runs)]
    ours, theirs = (statistics.median(cost.seconds for cost in costs) for costs in zip(*turns))
    size = sum(file.stat().st_size for file in (game / "data").glob("*.json")) / 1e6
    peak = max(turn[0].megabytes for turn in turns)
    print(f"check, {size:.1f} MB: {ours:.3f} s, {peak:.0f} MB; Node parses it in {theirs:.3f} s; {ours / theirs:.2f} times")


def last_state(command: Command, inputs: Path) -> dict[str, Any]:
    trace = subprocess.run(command, input=inputs.read_bytes(), capture_output=True, check=True).stdout
    return {key: value for key, value in json.loads(trace.splitlines()[-1]).items() if key not in NOT_COMPARED}


def play(commands: list[Command], inputs: Path, runs: int) -> None:
    our_end, their_end = (last_state(command, inputs) for command in commands)
    if our_end != their_end:
        sys.exit(f"the two played differently:\n{our_end}\n{their_end}")
    turns = [[once(command, [0], inputs) for command in commands] for _ in range(runs)]
    frames = our_end["frame"]
    ours, theirs = (frames / statistics.median(cost.cpu_seconds for cost in costs) for costs in zip(*turns))
    print(f"play, {frames:,} frames: {ours:,.0f} a CPU second; the engine {theirs:,.0f}; {ours / theirs:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("game", type=Path, help="the folder that holds data/")
    parser.add_argument("--inputs", type=Path, help="one a line, as `--trace` reads them")
    parser.add_argument("--reference", type=Path, help="run as: node REFERENCE ENGINE GAME --inputs - --no-scripts")
    parser.add_argument("--engine", type=Path, help="the js/ folder of any game (default: this game's)")
    parser.add_argument("--runs", type=int, default=5, help="of which the median counts (default: 5)")
    options = parser.parse_args()
    if bool(options.inputs) != bool(options.reference):
        parser.error("--inputs and --reference go together")
    check(options.binary, options.game, options.runs)
    if options.inputs:
        engine = options.engine or options.game / "js"
        theirs = ["node", options.reference, engine, options.game, "--inputs", "-", "--no-scripts"]
        play([[options.binary, "simulate", options.game, "--trace"], theirs], options.inputs, options.runs)


if __name__ == "__main__":
    main()
