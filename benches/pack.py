"""Packs a folder of loose PNGs beside free-tex-packer and FastPack, and then ten times as many frames.

All three pack with pages of at most 4096 pixels, gaps of 2, trimming and merging, and no rotation.
"""

import argparse
import json
import shutil
import struct
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from measure import Command, Cost, median

GAP = 2


@dataclass(frozen=True)
class Result:
    cost: Cost
    area: int
    page_bytes: int

    def __str__(self) -> str:
        return f"{self.cost}, {self.area:,} pixels, {self.page_bytes:,} bytes"


def size_of(page: bytes) -> tuple[int, int]:
    """From the header of a PNG, or of a lossless WebP."""
    if page.startswith(b"RIFF"):
        bits = int.from_bytes(page[21:25], "little")
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack(">II", page[16:24])
    return width, height


def pack(command: Command, output: Path, runs: int) -> Result:
    """Each run starts with no output folder."""
    cost = median(command, runs, statuses=(0,), before=lambda: shutil.rmtree(output, ignore_errors=True))
    pages = [page.read_bytes() for page in output.iterdir() if page.suffix in (".png", ".webp")]
    sizes = [size_of(page) for page in pages]
    return Result(cost, sum(width * height for width, height in sizes), sum(map(len, pages)))


def area_limit(output: Path) -> int:
    """The area of the distinct frames with their gaps."""
    frames = json.loads((output / "atlas.json").read_text(encoding="utf-8"))["frames"].values()
    places = {tuple(frame[key] for key in ("page", "x", "y", "w", "h")) for frame in frames}
    return sum((width + GAP) * (height + GAP) for *_, width, height in places)


def recoloured(png: bytes, shift: int) -> bytes:
    """The same shape in other colours, so that copies do not merge: red moves in a palette, or in every pixel."""
    chunks: list[tuple[bytes, bytes]] = []
    at = 8
    while at < len(png):
        length = int.from_bytes(png[at : at + 4], "big")
        chunks.append((png[at + 4 : at + 8], png[at + 8 : at + 8 + length]))
        at += length + 12
    width, _, depth, colour, _, _, interlaced = struct.unpack(">IIBBBBB", chunks[0][1])
    moved = bytes((value + shift) % 256 for value in range(256))
    if colour == 6 and depth == 8 and not interlaced:
        from_rows = zlib.decompress(b"".join(data for kind, data in chunks if kind == b"IDAT"))
        chunks = [chunks[0], (b"IDAT", zlib.compress(shifted_rows(from_rows, width, shift))), chunks[-1]]
    chunks = [(kind, data.translate(moved) if kind == b"PLTE" else data) for kind, data in chunks]
    framed = (struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data)) for kind, data in chunks)
    return png[:8] + b"".join(framed)


def shifted_rows(filtered: bytes, width: int, shift: int) -> bytes:
    """Changes red where a row states it outright; the row filters carry the change on to the other pixels."""
    rows, stride = bytearray(filtered), 1 + 4 * width
    moved = bytes((value + shift) % 256 for value in range(256))
    for start in range(0, len(rows), stride):
        is_plain = rows[start] == 0 or start == 0 and rows[start] == 2
        if is_plain or rows[start] == 1 or start == 0:
            reds = slice(start + 1, start + (stride if is_plain else 2), 4)
            rows[reds] = rows[reds].translate(moved)
    return bytes(rows)


def tenfold(corpus: Path, folder: Path) -> None:
    for source in corpus.rglob("*.png"):
        for copy in range(10):
            target = folder / str(copy) / source.relative_to(corpus)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(recoloured(source.read_bytes(), copy))


def compare(name: str, peer: Result, ours: Result) -> None:
    print(f"{name}: {peer}")
    print(
        f"  questwright is {peer.cost.seconds / ours.cost.seconds:.0f} times as fast,"
        f" with {ours.area / peer.area:.3f} of the area and {ours.page_bytes / peer.page_bytes:.2f} of the bytes",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("corpus", type=Path, help="a folder of loose PNGs")
    parser.add_argument("--free-tex-packer", type=Path, metavar="SCRIPT", help="run as `node SCRIPT IN OUT PACKER`")
    parser.add_argument("--fastpack", type=Path, metavar="BINARY")
    parser.add_argument("--fastpack-mode", choices=["fast", "good", "best"], default="fast")
    parser.add_argument("--runs", type=int, default=7, help="of questwright; each peer runs once")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        output, copies = Path(scratch, "out"), Path(scratch, "copies")
        ours = pack([args.binary, "pack", args.corpus, "-o", output], output, args.runs)
        limit = area_limit(output)
        print(f"questwright: {ours}\n  the area is {ours.area / limit:.4f} times the limit of {limit:,}", flush=True)
        for flags in (["--bleed", "--rotate"], ["--webp"]):
            other = pack([args.binary, "pack", args.corpus, "-o", output, *flags], output, args.runs)
            print(f"with {' '.join(flags)}: {other}\n  {other.cost.seconds / ours.cost.seconds:.2f} times the time", flush=True)

        if args.free_tex_packer:
            command = ["node", args.free_tex_packer, args.corpus, output, "MaxRectsPacker"]
            compare("free-tex-packer", pack(command, output, 1), ours)
        if args.fastpack:
            flags = f"--pack-mode {args.fastpack_mode} --no-allow-rotation --border-padding 0 --trim-threshold 0 --multipack"
            compare("FastPack", pack([args.fastpack, "pack", args.corpus, "-o", output, *flags.split()], output, 1), ours)

        tenfold(args.corpus, copies)
        large = pack([args.binary, "pack", copies, "-o", output], output, min(args.runs, 3))
        print(f"ten times the frames: {large}")
        print(f"  {large.cost.seconds / ours.cost.seconds:.1f} times the time, for {area_limit(output) / limit:.1f} times the distinct area")


if __name__ == "__main__":
    main()
