#!/usr/bin/env python3
"""Writes seeded games of three common shapes, for the benchmark of `prove`: sound, unless a flaw is planted.

Each shape's class says why it is sound. A flaw is planted in the last chapter, and makes the goal a softlock.
"""

import argparse
import random
from pathlib import Path

from large_game import Record, record, ron

WIDTH, HEIGHT = 31, 16
Tile = tuple[int, int]


class Room:
    """Exits are corridors in its top wall. All else stands on a lattice, and so blocks no way."""

    def __init__(self, name: str, chance: random.Random) -> None:
        self.name = name
        self.entities: list[Record] = []
        self.columns = list(range(1, WIDTH - 1, 2))
        self.free = [(x, y) for x in range(2, WIDTH - 2, 2) for y in range(6, HEIGHT - 2, 2)]
        chance.shuffle(self.free)
        self.terrain = {(x, y): "." for x in range(1, WIDTH - 1) for y in range(4, HEIGHT - 1)}

    def put(self, kind: str, at: Tile | None = None, **fields: object) -> None:
        self.entities.append(record(kind, at=at or self.free.pop(), **fields))

    def dig(self) -> int:
        x = self.columns.pop(0)
        self.terrain.update({(x, y): "." for y in range(4)})
        return x

    def link(self, other: "Room") -> Tile:
        """Joins two rooms both ways, and gives the tile in this one where a gate would stand."""
        here, there = self.dig(), other.dig()
        self.put("Warp", (here, 0), to=f"{other.name}:{there},1")
        other.put("Warp", (there, 0), to=f"{self.name}:{here},1")
        return here, 2

    def drop_into(self, other: "Room") -> None:
        x = self.dig()
        self.put("Warp", (x, 0), to=f"{other.name}:1,5")

    def to_record(self) -> Record:
        rows = ["".join(self.terrain.get((x, y), "#") for x in range(WIDTH)) for y in range(HEIGHT)]
        return record(collision=rows, entities=self.entities)


def choice(text: str, when: str | None, *run: str, goto: str | None = "start") -> Record:
    return record(text=text, when=when, run=list(run) or None, goto=goto)


class Game:
    FLAWS: tuple[str, ...] = ()

    def __init__(self, seed: int, chapters: int, flaw: str | None) -> None:
        self.chance, self.chapters, self.flaw = random.Random(seed), chapters, flaw
        self.rooms: list[Room] = []
        self.files: dict[str, Record] = {}
        self.items: dict[str, Record] = {}
        self.variables: dict[str, object] = {}
        self.factions: dict[str, Record] = {}
        self.goal = self.build()

    def build(self) -> str:
        """Fills the game, and gives its goal."""
        raise NotImplementedError

    def is_flawed(self, flaw: str, chapter: int) -> bool:
        return self.flaw == flaw and chapter == self.chapters - 1

    def room(self, name: str, parent: Room | None = None) -> Room:
        self.rooms.append(Room(name, self.chance))
        if parent:
            parent.link(self.rooms[-1])
        return self.rooms[-1]

    def item(self, name: str, most: int = 1) -> str:
        self.items[name] = record(max=most)
        return name

    def variable(self, name: str, value: object = False) -> str:
        self.variables[f"${name}"] = value
        return f"${name}"

    def person(self, room: Room, name: str, choices: list[Record], when: str | None = None) -> None:
        hub = record(text="Well?", choices=[*choices, choice("Goodbye.", None, goto=None)])
        self.files[f"talk/{name}.talk.ron"] = record(nodes={"start": hub})
        room.put("Npc", id=name, talk=[name], when=when)

    def write(self, folder: Path) -> None:
        files = self.files | {f"maps/{room.name}.map.ron": room.to_record() for room in self.rooms}
        files["game.data.ron"] = record(items=self.items, variables=self.variables, factions=self.factions)
        player = record(start=f"{self.rooms[0].name}:1,5", health=20)
        files["questwright.ron"] = record(player=player, goal=self.goal)
        for name, value in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(ron(value) + "\n")


class Jrpg(Game):
    """Towns whose shops also buy. Slimes always pay and springs always heal, so all that is sold can be had again."""

    FLAWS = ("sell", "income")

    def build(self) -> str:
        self.item("gold", 99_999)
        stock = {self.item(name, 9): price for name, price in (("potion", 20), ("ether", 60), ("tent", 150))}
        chapter = self.variable("chapter", 0)
        field = None
        for n in range(self.chapters):
            town = self.room(f"town{n}")
            if field:
                field.put("Door", field.link(town), id="bridge", opens_when=f"{chapter} >= {n}")
            field = self.room(f"field{n}", town)
            gear = {self.item(f"{kind}{n}"): 50 * self.chance.randint(2, 8) * (n + 1) for kind in ("sword", "mail", "helm", "ring")}
            self.open_shop(self.room(f"shop{n}", town), n, stock | gear)
            field.put("Thing", solid=True, grab=["heal 99"])
            if self.flaw != "income":
                field.put("Thing", solid=True, grab=[f"give gold {7 * (n + 1)}"])
            field.put("Thing", solid=True, grab=["hurt 6", "give gold 40" if self.flaw != "income" else "say Ow."])
            self.dig_cave(field, n, sum(gear.values()))
            self.write_quest(town, field, n)
        return f"{chapter} >= {self.chapters}"

    def open_shop(self, shop: Room, n: int, wares: dict[str, int]) -> None:
        choices = [choice(f"Buy {ware}.", None, f"buy {ware} {price}") for ware, price in wares.items()]
        sold = wares | ({f"crystal{n}": 100} if self.is_flawed("sell", n) else {})
        choices += [
            choice(f"Sell {ware}.", f"has('{ware}')", f"take {ware}", f"give gold {price // 2}")
            for ware, price in sold.items()
        ]
        self.person(shop, f"merchant{n}", choices)

    def dig_cave(self, field: Room, n: int, worth: int) -> None:
        floor = field
        for depth in range(3):
            floor = self.room(f"cave{n}_{depth}", floor)
            for loot in ({"gold": worth // 3 + 40}, {"potion": 2}, {"ether": 1, "gold": 15}):
                floor.put("Chest", items=loot)
        floor.put("Chest", items={self.item(f"crystal{n}"): 1})
        ready = f"$chapter == {n} and has('sword{n}') and has('mail{n}') and has('crystal{n}') and count('potion') >= 3"
        fight = choice("Fight.", ready, "take potion 3", f"take crystal{n}", f"set $chapter = {n + 1}", goto=None)
        self.person(floor, f"boss{n}", [fight])

    def write_quest(self, town: Room, field: Room, n: int) -> None:
        quest, kills = f"cull{n}", self.variable(f"wolves{n}", 0)
        field.put("Thing", solid=True, grab=[f"if active('{quest}'): set {kills} += 1"])
        self.person(town, f"hunter{n}", [
            choice("Any work?", f"not started('{quest}')", f"start {quest}"),
            choice("Done.", f"stage('{quest}') == 'report'", f"complete {quest}"),
        ])
        stages = [record(id="hunt", until=f"{kills} >= 5"), record(id="report")]
        self.files[f"quests/{quest}.quest.ron"] = record(stages=stages, reward=["give tent"])


class Metroidvania(Game):
    """Areas joined by one-way drops. The way back up needs the ability that lies in the area, and tanks are only counted."""

    FLAWS = ("pit", "missiles")

    def build(self) -> str:
        self.item("tank", 99)
        self.item("missile", 99)
        areas = [[self.room("ship")]]
        for n in range(self.chapters):
            ability = self.item(f"ability{n}")
            area = [self.room(f"area{n}_0")]
            for index in range(1, 8):
                area.append(self.room(f"area{n}_{index}", self.chance.choice(area)))
            ledge = self.room(f"ledge{n}")
            above = self.chance.choice(areas[-1])
            needs = f"has('ability{n - 1}') and count('tank') >= {2 * n}" if n else None
            above.put("Door", above.link(ledge), opens_when=needs)
            ledge.drop_into(area[0])
            area[0].put("Thing", area[0].link(areas[0][0]), solid=True, when=f"not has('{ability}')")
            self.hide_ability(area, n, ability)
            for _ in range(3):
                self.chance.choice(area).put("Pickup", item="tank")
            for index in range(3):
                later = self.chance.randrange(n, self.chapters)
                secret, host = self.room(f"secret{n}_{index}"), self.chance.choice(area)
                host.put("Thing", host.link(secret), solid=True, when=f"not has('ability{later}')")
                secret.put("Pickup", item="tank")
            if self.is_flawed("pit", n):
                pit = self.room("pit")
                area[1].drop_into(pit)
                pit.put("Warp", to=f"{area[1].name}:1,5", when=f"has('{ability}')")
            areas.append(area)
        areas[0][0].put("Thing", id="helm", solid=True, once=True, when=f"has('{ability}')", grab=["say Lift off."])
        return "gone('ship:helm')"

    def hide_ability(self, area: list[Room], n: int, ability: str) -> None:
        """Behind two doors that each use up a missile, of which a dispenser gives any number."""
        lair, shrine = self.room(f"lair{n}"), self.room(f"shrine{n}")
        area[-1].put("Door", area[-1].link(lair), key="missile")
        lair.put("Door", lair.link(shrine), key="missile")
        shrine.put("Pickup", item=ability)
        area[2].put("Thing", solid=True, grab=["take missile"])
        if self.is_flawed("missiles", n):
            area[1].put("Pickup", item="missile", count=5)
        else:
            area[1].put("Thing", solid=True, grab=["give missile 5"])


class Factions(Game):
    """A city of three rivals. Each job helps one and costs with the next, and the gates ask only for the worst case."""

    FLAWS = ("gate", "insult")
    NAMES = ("guild", "watch", "temple")

    def build(self) -> str:
        for index, name in enumerate(self.NAMES):
            self.factions[name] = record(name=name.title(), enemies=[self.NAMES[(index + 1) % 3]])
        square = self.room("square0")
        for n in range(self.chapters):
            streets = [self.room(f"street{n}_{index}", square) for index in range(4)]
            for name in self.NAMES:
                self.found_house(name, n, square, streets)
            self.pick_a_side(n, streets)
            following = self.room(f"square{n + 1}")
            seals = " and ".join(f"has('{name}_seal{n}')" for name in self.NAMES)
            square.put("Thing", square.link(following), solid=True, when=f"not ({seals} and ($bribe{n} or $pass{n}))")
            square = following
        square.put("Pickup", item=self.item("crown"))
        return "has('crown')"

    def found_house(self, name: str, n: int, square: Room, streets: list[Room]) -> None:
        """Three jobs of +4 less the rival's three of -2, a theft of -2 and a dispute of -1 leave at least 3 a district.

        The temple has no dispute, and gains 1 when the watch is robbed, so there it is 5.
        """
        for index in range(3):
            quest = f"{name}_job{n}_{index}"
            parcel = self.item(f"parcel_{quest}")
            self.chance.choice(streets).put("Pickup", item=parcel, when=f"active('{quest}')")
            self.person(self.chance.choice(streets), f"agent_{quest}", [
                choice("Any work?", f"not started('{quest}')", f"start {quest}"),
                choice("Here.", f"active('{quest}') and has('{parcel}')", f"take {parcel}", f"complete {quest}"),
            ])
            self.files[f"quests/{quest}.quest.ron"] = record(stages=[record(id="fetch")], reward=[f"rep {name} 4"])
        self.chance.choice(streets).put("Npc", id=f"{name}_clerk{n}", steal=[f"rep {name} -2"])
        if self.is_flawed("insult", n) and name == "watch":
            self.person(streets[0], "captain", [choice("You fool.", None, f"rep {name} -1")])
        needed = 3 * (n + 1) + (2 * self.chapters + 2 if self.is_flawed("gate", n) and name == "temple" else 0)
        hall = self.room(f"{name}_hall{n}")
        square.put("Door", square.link(hall), opens_when=f"rep('{name}') >= {needed}")
        hall.put("Pickup", item=self.item(f"{name}_seal{n}"))

    def pick_a_side(self, n: int, streets: list[Room]) -> None:
        """Either side of a dispute gets the player through the gate."""
        bribe, papers = self.variable(f"bribe{n}"), self.variable(f"pass{n}")
        is_open = f"not {bribe} and not {papers}"
        self.person(self.chance.choice(streets), f"judge{n}", [
            choice("The guild is right.", is_open, f"set {bribe} = true", "rep watch -1"),
            choice("The watch is right.", is_open, f"set {papers} = true", "rep guild -1"),
        ])


SHAPES: dict[str, type[Game]] = {"jrpg": Jrpg, "metroidvania": Metroidvania, "factions": Factions}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--chapters", type=int, default=8, choices=range(1, 9))
    parser.add_argument("--flaw", choices=[flaw for shape in SHAPES.values() for flaw in shape.FLAWS])
    options = parser.parse_args()
    if options.flaw not in (None, *SHAPES[options.shape].FLAWS):
        parser.error(f"the flaws of this shape are {' and '.join(SHAPES[options.shape].FLAWS)}")
    SHAPES[options.shape](options.seed, options.chapters, options.flaw).write(options.folder)
