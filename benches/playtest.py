#!/usr/bin/env python3
"""Measures `playtest` on an RPG Maker game, beside a script that drives the real engine with an automatic player.

Each playthrough that `playtest` writes is also given to the real engine, which must end in the same state.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from rpgmaker import NOT_COMPARED


def json_lines(command: list[Any], text: str = "") -> list[dict[str, Any]]:
    printed = subprocess.run(list(map(str, command)), input=text, capture_output=True, text=True).stdout
    return [json.loads(line) for line in printed.splitlines() if line.startswith("{")]


def agrees(binary: Path, game: Path, script: str, reference: list[Any], scratch: Path) -> bool:
    ours = json_lines([binary, "simulate", game, "--trace", "--script", script])
    (scratch / "inputs").write_text("".join(f"{state['input']}\n" for state in ours))
    theirs = json_lines([*reference, "--inputs", scratch / "inputs"])
    compared = [key for key in ours[-1] if key not in NOT_COMPARED]
    return len(ours) == len(theirs) and all(ours[-1][key] == theirs[-1].get(key) for key in compared)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("game", type=Path)
    parser.add_argument("--reference", type=Path, required=True, help="the script that drives the real engine")
    parser.add_argument("--engine", type=Path, help="the folder of that engine, if it is not the game's own js/")
    parser.add_argument("--start", help="where both begin, such as 1,8,3, in place of a new game")
    parser.add_argument("--peer-seconds", type=int, default=60, help="the CPU time of its player; 0 leaves that out")
    options = parser.parse_args()
    reference = ["node", options.reference, options.engine or options.game / "js", options.game, "--no-scripts"]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        command = [options.binary, "playtest", options.game, "-o", scratch / "found", "--format", "json"]
        if options.start:
            map_number, x, y = map(int, options.start.split(","))
            (scratch / "start.play.ron").write_text(f'(start: "Map{map_number:03}:{x},{y}", steps: [])')
            command += ["--script", scratch / "start.play.ron"]
            reference += ["--start", options.start]
        report = json.loads(subprocess.run(command, capture_output=True).stdout)
        played = report["playtest"]
        print(f"playtest: {len(played['maps'])} maps, {played['commands']['run']} commands, {len(played['endings'])} endings")
        if options.peer_seconds:
            [peer] = json_lines([*reference, "--auto", options.peer_seconds])
            print(f"the peer: {len(peer['maps'])} maps, {peer['commandsRun']} commands")
        scripts = [finding["script"] for finding in report["diagnostics"] if "script" in finding] + played["endings"]
        differing = [script for script in scripts if not agrees(options.binary, options.game, script, reference, scratch)]
        print(f"{len(scripts) - len(differing)} of {len(scripts)} playthroughs end in the same state on the real engine")
        sys.exit(bool(differing))


if __name__ == "__main__":
    main()
