#!/usr/bin/env python3
"""Writes a seeded, large game in the native format, for the benchmark of `prove`.

Each act has 40 maps (a town, a shop, an inn, 21 fields and 4 dungeons of 4 floors), 400 pickups and
20 quests, and ends in a ferry that does not come back. A flaw can be planted in the last act.
"""

import argparse
import json
import random
from dataclasses import dataclass, field
from pathlib import Path

Tile = tuple[int, int]
FLAWS = ("key", "fare", "npc")
WIDTH, HEIGHT = 24, 16
FIELD_COLUMNS, FIELD_ROWS = 7, 3
PICKUPS_AN_ACT, DUNGEONS, FLOORS, SIDE_QUESTS = 400, 4, 4, 19
FARE = 40


def ron(value: object) -> str:
    """Strings, lists and dicts read as in JSON; a `Record` is a RON struct."""
    match value:
        case Record(kind, fields):
            return f"{kind}({', '.join(f'{name}: {ron(part)}' for name, part in fields.items() if part is not None)})"
        case list():
            return f"[{', '.join(map(ron, value))}]"
        case dict():
            return "{\n" + "".join(f"  {ron(name)}: {ron(part)},\n" for name, part in value.items()) + "}"
        case tuple():
            return str(value)
    return json.dumps(value)


@dataclass
class Record:
    kind: str
    fields: dict[str, object]


def record(kind: str = "", /, **fields: object) -> Record:
    return Record(kind, fields)


def neighbours(tile: Tile) -> list[Tile]:
    return [(tile[0] + dx, tile[1] + dy) for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0))]


@dataclass
class Map:
    name: str
    terrain: dict[Tile, str]
    entities: list[Record] = field(default_factory=list)
    taken: set[Tile] = field(default_factory=set)
    solid: set[Tile] = field(default_factory=set)

    @staticmethod
    def walled(name: str) -> "Map":
        inside = {(x, y) for x in range(1, WIDTH - 1) for y in range(1, HEIGHT - 1)}
        return Map(name, {(x, y): "." if (x, y) in inside else "#" for y in range(HEIGHT) for x in range(WIDTH)})

    def add(self, kind: str, at: Tile, **fields: object) -> None:
        self.taken.add(at)
        self.entities.append(record(kind, at=at, **fields))

    def free(self, columns: range = range(WIDTH), rows: range = range(HEIGHT)) -> list[Tile]:
        return [(x, y) for y in rows for x in columns if self.terrain[x, y] == "." and (x, y) not in self.taken]

    def hazards(self) -> set[Tile]:
        return {tile for tile, sign in self.terrain.items() if sign == "!"}

    def is_whole_without(self, blocked: set[Tile], hazards: set[Tile]) -> bool:
        """Whether all floor hangs together, with some beside each solid entity and each hazard."""
        floor = {tile for tile, sign in self.terrain.items() if sign == "."} - blocked - self.solid
        reached, queue = {min(floor)}, [min(floor)]
        while queue:
            fresh = [tile for tile in neighbours(queue.pop()) if tile in floor and tile not in reached]
            reached.update(fresh)
            queue += fresh
        return reached == floor and all(floor.intersection(neighbours(tile)) for tile in self.solid | hazards)

    def add_solid(self, chance: random.Random, kind: str, **fields: object) -> None:
        spots = self.free()
        chance.shuffle(spots)
        at = next(tile for tile in spots if self.is_whole_without({tile}, self.hazards()))
        self.solid.add(at)
        self.add(kind, at, **fields)

    def scatter(self, chance: random.Random, signs: str) -> None:
        """One patch of each sign, where it cuts nothing off."""
        for sign in signs:
            x, y = chance.choice(self.free())
            patch = {(x + dx, y + dy) for dx in range(chance.randint(1, 4)) for dy in range(chance.randint(1, 3))}
            patch &= set(self.free())
            # A hurt player could die on the way out of a hazard with no floor beside it.
            if self.is_whole_without(patch, self.hazards() | (patch if sign == "!" else set())):
                self.terrain.update(dict.fromkeys(patch, sign))

    def join(self, at: Tile, other: "Map", other_at: Tile) -> None:
        """A two-way passage between a gap in each map's border."""
        for here, gap, there, far_gap in ((self, at, other, other_at), (other, other_at, self, at)):
            landing = (min(max(far_gap[0], 1), WIDTH - 2), min(max(far_gap[1], 1), HEIGHT - 2))
            here.terrain[gap] = "."
            there.taken.add(landing)
            here.add("Warp", gap, to=f"{there.name}:{landing[0]},{landing[1]}")

    def text(self) -> str:
        rows = ["".join(self.terrain[x, y] for x in range(WIDTH)) for y in range(HEIGHT)]
        lines = ["(", "collision: [", *(f"  {ron(row)}," for row in rows), "],", "entities: ["]
        return "\n".join([*lines, *(f"  {ron(entity)}," for entity in self.entities), "],", ")"])


def conversation(text: str, *choices: Record) -> Record:
    return record(nodes={"start": record(text=text, choices=[*choices, record(text="Goodbye.")])})


class Act:
    def __init__(self, game: "Game", number: int, flaw: str | None) -> None:
        self.game, self.number, self.flaw, self.chance = game, number, flaw, game.chance
        self.town, self.shop, self.inn = (self.map(name) for name in ("town", "shop", "inn"))
        self.fields = [self.map(f"field{index}") for index in range(FIELD_COLUMNS * FIELD_ROWS)]
        self.floors: list[Map] = []
        self.pickups = 0
        self.needed: list[str] = []
        self.on_arrival: list[str] = []
        self.lay_roads()
        for index in range(DUNGEONS):
            self.dig_dungeon(index)
        for place in [self.town, *self.fields]:
            place.scatter(self.chance, "######~~!!")
        self.open_shops()
        for index in range(SIDE_QUESTS):
            self.write_side_quest(index)
        while self.pickups < PICKUPS_AN_ACT:
            item, count = self.chance.choice([("gold", 1), ("gold", 1), ("gold", 2), ("gold", 5), ("herb", 1)])
            self.drop(self.chance.choice(self.fields + self.floors), item, count)

    def name(self, name: str) -> str:
        return f"a{self.number}_{name}"

    def map(self, name: str) -> Map:
        self.game.maps.append(Map.walled(self.name(name)))
        return self.game.maps[-1]

    def item(self, name: str) -> str:
        self.game.items[self.name(name)] = record()
        return self.name(name)

    def drop(self, place: Map, item: str, count: int = 1, among: list[Tile] | None = None) -> None:
        self.pickups += 1
        place.add("Pickup", self.chance.choice(among or place.free()), item=item, count=count)

    def person(self, place: Map, name: str, talk: Record) -> str:
        self.game.files[f"talk/{self.name(name)}.talk.ron"] = talk
        place.add_solid(self.chance, "Npc", id=name, talk=[self.name(name)])
        return f"{place.name}:{name}"

    def lay_roads(self) -> None:
        self.town.add("Spot", (2, 2), id="quay")
        self.town.join((WIDTH - 1, 8), self.fields[FIELD_COLUMNS], (0, 8))
        self.town.join((6, 0), self.shop, (12, HEIGHT - 1))
        self.town.join((16, 0), self.inn, (12, HEIGHT - 1))
        for index, place in enumerate(self.fields):
            if (index + 1) % FIELD_COLUMNS:
                place.join((WIDTH - 1, 7), self.fields[index + 1], (0, 7))
            if index + FIELD_COLUMNS < len(self.fields):
                place.join((11, HEIGHT - 1), self.fields[index + FIELD_COLUMNS], (11, 0))

    def dig_dungeon(self, index: int) -> None:
        """Each floor has a hall, a locked way on, and perhaps a locked vault that gives its key back."""
        key, relic = self.item(f"key{index}"), self.item(f"relic{index}")
        above, gap = self.fields[2 * index], (5, 0)
        for depth in range(FLOORS):
            floor = self.map(f"dungeon{index}_{depth}")
            above.join(gap, floor, (0, 12))
            floor.terrain.update({(16, y): "#" for y in range(HEIGHT)} | {(x, 5): "#" for x in range(16)})
            floor.terrain[16, 12] = floor.terrain[8, 5] = "."
            floor.taken.update({(15, 12), (17, 12), (8, 5), (8, 6), (8, 4)})
            floor.add("Door", (16, 12), key=key)
            self.drop(floor, key, among=floor.free(range(16), range(6, HEIGHT)))
            is_short = self.flaw == "key" and (index, depth) == (DUNGEONS - 1, FLOORS - 2)
            if is_short or self.chance.random() < 0.5:
                floor.add("Door", (8, 5), key=key)
                floor.add("Chest", (2, 2), items={"gold": 15} if is_short else {"gold": 15, key: 1})
            for tile in self.chance.sample(floor.free(range(3, 14, 3), range(8, 14, 3)), 3):
                floor.terrain[tile] = "!"
            self.floors.append(floor)
            above, gap = floor, (WIDTH - 1, 12)
        above.add("Thing", (20, 3), solid=True, once=True, grab=[f"give {relic}", "give gold 25"])
        self.needed.append(f"has('{relic}')")

    def open_shops(self) -> None:
        wares = [record(text="A potion.", run=["buy potion 12"]), record(text="A lantern.", run=["buy lantern 30"])]
        self.person(self.shop, "trader", conversation("Buying?", *wares))
        bed = record(text="A bed.", when="count('gold') >= 5", run=["take gold 5", "heal 99"])
        ale = record(text="An ale.", when="count('gold') >= 2", run=["take gold 2"])
        self.person(self.inn, "keeper", conversation("Tired?", bed, ale))
        if self.flaw != "fare":
            self.person(self.town, "miller", conversation("Work?", record(text="Haul sacks.", run=["give gold 3"])))

    def write_side_quest(self, index: int) -> None:
        """Quests come in threes: one that leaving fails, one that may be missed, and one that needs another done."""
        quest = self.name(f"quest{index}")
        errand = self.chance.choice(["fetch", "fetch", "visit", "letter", "pay"])
        place = self.chance.choice(self.fields)
        hand_in, payment, first = f"stage('{quest}') == 'report'", [], record(id="go")
        if errand == "fetch":
            item, count = self.item(f"find{index}"), self.chance.randint(1, 3)
            for _ in range(count):
                self.drop(self.chance.choice(self.fields), item)
            first.fields["until"], payment = f"count('{item}') >= {count}", [f"take {item} {count}"]
        elif errand == "visit":
            place.add("Spot", self.chance.choice(place.free()), id=f"sight{index}")
            first.fields["until"] = f"at('{place.name}:sight{index}')"
        else:
            price = self.chance.randint(5, 30) if errand == "pay" else 0
            when = f"stage('{quest}') == 'go'" + (f" and count('gold') >= {price}" if price else "")
            run = [f"advance {quest}"] + ([f"take gold {price}"] if price else [])
            self.person(place, f"friend{index}", conversation("Yes?", record(text="For you.", when=when, run=run)))
        giver = self.person(self.chance.choice([self.town, *self.fields]), f"giver{index}", conversation(
            "Good day.",
            record(text="Any work?", when=f"not started('{quest}')", run=[f"start {quest}"]),
            record(text="It is done.", when=hand_in, run=[*payment, f"complete {quest}"]),
        ))
        fields: dict[str, object] = {"stages": [first, record(id="report")]}
        fields["reward"] = [f"give gold {self.chance.randint(5, 20)}", "rep folk 2"]
        if index % 3 == 0:
            fields["fail_when"] = f"$act > {self.number}"
            self.on_arrival.append(f"start {quest}")
        elif index % 3 == 1:
            fields["missable"] = True
        else:
            fields["requires"] = f"done('{self.name(f'quest{self.chance.randrange(index)}')}')"
            self.needed.append(f"done('{quest}')")
        if self.flaw == "npc" and index == 17:
            self.town.add_solid(self.chance, "Thing", id="bell", solid=True, once=True, grab=[f"remove {giver}"])
        self.game.files[f"quests/{quest}.quest.ron"] = Record("", fields)

    def end(self, following: "Act | None") -> None:
        main = self.name("main")
        stages = [record(id="prepare", until=" and ".join(self.needed), run=self.on_arrival), record(id="sail")]
        self.game.files[f"quests/{main}.quest.ron"] = record(stages=stages)
        onward = [f"start {following.name('main')}", f"warp {following.town.name}:quay"] if following else []
        self.person(self.town, "ferrier", conversation(
            "The ferry is in.",
            record(text="What must I do?", when=f"not started('{main}')", run=[f"start {main}"]),
            record(
                text="Cast off.",
                when=f"stage('{main}') == 'sail' and count('gold') >= {FARE}",
                run=[f"take gold {FARE}", f"complete {main}", f"set $act = {self.number + 1}", *onward],
            ),
        ))


class Game:
    def __init__(self, seed: int, acts: int, flaw: str | None) -> None:
        self.chance = random.Random(seed)
        self.maps: list[Map] = []
        self.files: dict[str, Record] = {}
        self.items = {"gold": record(), "herb": record(), "potion": record(max=9), "lantern": record(max=1)}
        story = [Act(self, number, flaw if number == acts else None) for number in range(1, acts + 1)]
        for act, following in zip(story, [*story[1:], None]):
            act.end(following)
        self.files["game.data.ron"] = record(items=self.items, variables={"$act": 1}, factions={"folk": record()})
        player = record(start="a1_town:quay", items={"gold": 10})
        self.files["questwright.ron"] = record(format=1, name="Large", player=player, goal=f"done('a{acts}_main')")

    def write(self, folder: Path) -> None:
        texts = {name: ron(value) for name, value in self.files.items()}
        for name, text in (texts | {f"maps/{place.name}.map.ron": place.text() for place in self.maps}).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--acts", type=int, default=5)
    parser.add_argument("--flaw", choices=FLAWS)
    options = parser.parse_args()
    Game(options.seed, options.acts, options.flaw).write(options.folder)
