#!/usr/bin/env python3
"""Times `lint` on 100,000 lines of Yarn with five translations, beside the same lines alone.

    benches/translations.py target/release/questwright

There are two inputs: the scripts of lint.py, of which 3 lines in 10 are text, and scripts that are all text.
"""

import argparse
import csv
import json
import random
import shutil
import subprocess
import tempfile
from pathlib import Path

from lint import WORDS, lint_command, write_project
from measure import once

LINES = 100_000
# Each with the letters that its translations are made of.
ALPHABETS = {"de": "aeiöüß", "fr": "aeéèçi", "pl": "aąeęłz", "ru": "аеиопр", "ja": "あいうかきく"}


def write_speech(folder: Path) -> None:
    """Nodes of 50 lines, each of which leads to the next."""
    folder.mkdir()
    chance, count = random.Random(1), LINES // 50
    for first in range(0, count, 20):
        nodes = []
        for index in range(first, first + 20):
            lines = "".join(f"Guide: {' '.join(chance.choices(WORDS, k=chance.randint(4, 12)))}.\n" for _ in range(50))
            nodes.append(f"title: Node{index}\n---\n{lines}{f'<<jump Node{index + 1}>>' * (index + 1 < count)}\n===\n")
        (folder / f"part{first}.yarn").write_text("".join(nodes))


def translate(table: Path, alphabet: str) -> None:
    """Fills each row with its original, in which six letters are changed outside of the markup."""
    with table.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    letters = str.maketrans("otnrsh", alphabet)
    for row in rows:
        row["text"], row["comment"] = row["comment"].split("⟦")[1].split("⟧")[0].translate(letters) + "!", ""
    with table.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def compare(name: str, binary: Path, alone: Path, runs: int) -> None:
    def run(*arguments: str | Path) -> bytes:
        return subprocess.run([binary, "strings", *arguments, "--format", "json"], capture_output=True, check=True).stdout

    (alone / "Game.yarnproject").write_text("{}")
    texts = json.loads(run(alone, "--tag"))["strings"]["lines"]
    translated = Path(shutil.copytree(alone, f"{alone}-translated"))
    localisation = {language: {"strings": f"{language}.csv"} for language in ALPHABETS}
    (translated / "Game.yarnproject").write_text(json.dumps({"baseLanguage": "en", "localisation": localisation}))
    run(translated, "--update")
    for language, alphabet in ALPHABETS.items():
        translate(translated / f"{language}.csv", alphabet)

    commands = [lint_command(binary, folder) for folder in (alone, translated)]
    rounds = [[once(command, statuses=[0]) for command in commands] for _ in range(runs)]
    print(f"{name}: {texts:,} lines of text")
    for measure in ("seconds", "cpu_seconds", "megabytes"):
        without, with_tables = (sorted(getattr(cost, measure) for cost in costs)[runs // 2] for costs in zip(*rounds))
        print(f"  {measure}: {without:.3f} alone, {with_tables:.3f} with five tables, ratio {with_tables / without:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        write_project(Path(scratch, "game"), LINES)
        compare("scripts with logic", args.binary, Path(scratch, "game"), args.runs)
        write_speech(Path(scratch, "speech"))
        compare("scripts of speech alone", args.binary, Path(scratch, "speech"), args.runs)
    print("target: a ratio of seconds of at most 2")


if __name__ == "__main__":
    main()
