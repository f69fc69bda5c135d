#!/usr/bin/env python3
"""Runs a binary on real sprites and dialogue: corpora.py BINARY CORPUS. Needs Pillow.

CORPUS holds sprites/{loose,sheets,aseprite} and yarn/{yarn2-tests,yarn3-tests,yarn3-unity-samples,wild-space}.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image

Check = tuple[str, bool]


def report(*command: str | Path) -> Any:
    return json.loads(subprocess.run([*command, "--format", "json"], capture_output=True, check=False).stdout)


def visible(image: Image.Image) -> tuple[tuple[int, int], bytes]:
    """The size and pixels, with no colour where nothing shows."""
    image = image.convert("RGBA")
    shows = image.getchannel("A").point(lambda alpha: 255 if alpha else 0)
    return image.size, Image.composite(image, Image.new("RGBA", image.size), shows).tobytes()


def packed_frames(binary: Path, folder: Path) -> dict[str, Image.Image]:
    """Each frame, cut back out of its page and put where it was before trimming."""
    with tempfile.TemporaryDirectory() as out:
        report(binary, "pack", folder, "-o", out)
        atlas = json.loads(Path(out, "atlas.json").read_text())
        pages = [Image.open(Path(out, page["image"])).convert("RGBA") for page in atlas["pages"]]
    frames = {}
    for name, at in atlas["frames"].items():
        frames[name] = Image.new("RGBA", (at["source_w"], at["source_h"]))
        cut = pages[at["page"]].crop((at["x"], at["y"], at["x"] + at["w"], at["y"] + at["h"]))
        frames[name].paste(cut, (at["offset_x"], at["offset_y"]))
    return frames


def loose(binary: Path, folder: Path) -> Iterator[Check]:
    frames = packed_frames(binary, folder)
    for path in sorted(folder.rglob("*.png")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        yield name, name in frames and visible(frames[name]) == visible(Image.open(path))


def sheets(binary: Path, folder: Path) -> Iterator[Check]:
    frames = packed_frames(binary, folder)
    for path in sorted(folder.glob("*.sprite.ron")):
        text, sprite = path.read_text(), path.name.removesuffix(".sprite.ron")
        sheet = Image.open(folder / re.findall(r'image: "(.*?)"', text)[0])
        width, height = map(int, re.findall(r"cell: \((\d+), (\d+)\)", text)[0])
        columns = sheet.width // width
        for index in range(columns * (sheet.height // height)):
            x, y, name = index % columns * width, index // columns * height, f"{sprite}/{index}"
            yield name, name in frames and visible(frames[name]) == visible(sheet.crop((x, y, x + width, y + height)))


def aseprite(binary: Path, folder: Path) -> Iterator[Check]:
    frames = packed_frames(binary, folder)
    for path in sorted((folder / "rendered").glob("*.png")):
        first, rendered = frames[f"{path.stem}/0"], Image.open(path)
        # A picture of another size is a strip or a tile, not the first frame.
        if rendered.size == first.size:
            yield path.name, visible(first) == visible(rendered)


def yarn(binary: Path, folder: Path) -> Iterator[Check]:
    for script in sorted(folder.glob("yarn?-tests/**/*.yarn")):
        plan = script.with_suffix(".testplan")
        if plan.exists():
            played = report(binary, "simulate", script.parent, "--script", plan)
            yield str(plan), [entry["passed"] for entry in played["playthroughs"]] == [True]
        else:
            with tempfile.TemporaryDirectory() as alone:
                Path(alone, script.name).write_bytes(script.read_bytes())
                found = report(binary, "lint", alone)["diagnostics"]
            yield str(script), any(entry["severity"] == "error" and entry["line"] for entry in found)
    for project in ("yarn3-unity-samples", "wild-space"):
        errors = [entry for entry in report(binary, "lint", folder / project)["diagnostics"] if entry["severity"] == "error"]
        # The tables of translations that the samples list were left out of the corpus.
        yield project, all(entry["code"] == "file::missing" and ".csv" in entry["message"] for entry in errors)
    messages = [entry["message"] for entry in report(binary, "lint", folder / "wild-space")["diagnostics"]]
    yield "wild-space's flag that is never set", any("$knowOpossumBackstory" in message for message in messages)


def main() -> None:
    binary, corpus = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    checks = [check for kind in (loose, sheets, aseprite) for check in kind(binary, corpus / "sprites" / kind.__name__)]
    checks += yarn(binary, corpus / "yarn")
    failed = [name for name, holds in checks if not holds]
    print("".join(f"differs: {name}\n" for name in failed) + f"{len(checks) - len(failed)} passed, {len(failed)} failed")
    sys.exit(1 if failed or not checks else 0)


if __name__ == "__main__":
    main()
