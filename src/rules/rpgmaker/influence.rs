//! What scripts and plugins may do, as far as their text tells without being run.
//!
//! It errs toward too much: a number that stands near the word "switch" in a note or a plugin's settings may be a
//! switch that the plugin sets, and any number in a plugin command may be anything.

use std::collections::BTreeSet;

use memchr::memmem;

use crate::script::Host;
use crate::world::rpgmaker::*;

/// Words in the names of plugins that replace the engine's collisions with their own.
const OWN_COLLISIONS: [&str; 11] = [
    "pixelmov",
    "pixel_mov",
    "collision",
    "qmovement",
    "altimit",
    "dotmove",
    "halfmove",
    "analogmove",
    "freemove",
    "tiled",
    "gridfree",
];
const REGION_WORDS: [&str; 2] = ["region", "リージョン"];
const SELF_SWITCH_WORDS: [&str; 5] = ["selfsw", "self sw", "self_sw", "セルフスイッチ", "独立开关"];
/// How far after a word its number may stand, in bytes.
const NUMBER_REACH: usize = 40;

/// One kind of thing that has numbers, and how text speaks of it.
#[derive(Clone, Copy)]
enum Kind {
    Switch,
    Variable,
    Goods,
    Actor,
    Map,
    CommonEvent,
}

impl Kind {
    const ALL: [Kind; 6] = [Kind::Switch, Kind::Variable, Kind::Goods, Kind::Actor, Kind::Map, Kind::CommonEvent];

    /// In lower case.
    fn words(self) -> &'static [&'static str] {
        match self {
            Kind::Switch => &["switch", "スイッチ", "开关"],
            Kind::Variable => &["var", "変数", "变量"],
            Kind::Goods => &["item", "weapon", "armor", "アイテム", "物品"],
            Kind::Actor => &["actor", "アクター"],
            Kind::Map => &["map", "マップ", "地图"],
            Kind::CommonEvent => &["common", "コモン", "公共事件"],
        }
    }

    /// What stands in a script just before the number of one that it sets, gives, enters or calls.
    fn calls(self) -> &'static [&'static str] {
        match self {
            Kind::Switch => &["$gameSwitches.setValue(", "$gameSwitches._data["],
            Kind::Variable => &["$gameVariables.setValue(", "$gameVariables._data[", "v["],
            Kind::Goods => &["$dataItems[", "$dataWeapons[", "$dataArmors["],
            Kind::Actor => &["addActor("],
            Kind::Map => &["reserveTransfer("],
            Kind::CommonEvent => &["reserveCommonEvent(", "$dataCommonEvents["],
        }
    }
}

#[derive(Default)]
struct Numbers {
    named: BTreeSet<u32>,
    /// A script computes one.
    any: bool,
}

pub struct Influence<'a> {
    data: &'a Data,
    /// By [`Kind`].
    numbers: [Numbers; 6],
    /// The maps whose self switches may be turned.
    self_switch_maps: Numbers,
    /// By the numbers of a map and its event. A plugin command may turn the self switches of the event that runs it.
    events_with_code: BTreeSet<(u32, u32)>,
    declared: BTreeSet<Cell>,
    /// A plugin decides where characters can walk, so the tiles tell nothing.
    pub has_own_collisions: bool,
    /// A plugin may open or close tiles by their region.
    pub heeds_regions: bool,
    /// A plugin may let events of different priorities share a tile, as the popular core engines do.
    pub lets_events_overlap: bool,
}

impl<'a> Influence<'a> {
    pub fn of(data: &'a Data, host: &Host) -> Influence<'a> {
        let mut influence = Influence {
            data,
            numbers: Default::default(),
            self_switch_maps: Numbers::default(),
            events_with_code: BTreeSet::new(),
            declared: declared_by(host, data),
            has_own_collisions: data.plugins_unknown,
            heeds_regions: false,
            lets_events_overlap: false,
        };
        data.plugins.iter().for_each(|plugin| influence.read_plugin(plugin));
        for (site, command) in data.all_commands() {
            let is_plugin_command = command.is_plugin_command();
            command.opaque_code().for_each(|code| influence.read_code(code, site.owner, is_plugin_command));
            if let Op::Comment(text) = &command.op {
                influence.read_tags(text);
            }
        }
        for (owner, page) in data.pages() {
            page.route
                .steps
                .iter()
                .filter_map(RouteStep::opaque_code)
                .for_each(|code| influence.read_code(code, owner, false));
        }
        for (_, row) in data.skills.iter().chain(data.items.iter()) {
            influence.read_script(&row.formula, true);
        }
        notes(data).for_each(|note| influence.read_tags(note));
        influence
    }

    fn read_plugin(&mut self, plugin: &Plugin) {
        let name = plugin.name.to_lowercase();
        self.has_own_collisions |= has_any(&name, &OWN_COLLISIONS);
        self.heeds_regions |=
            has_any(&name, &REGION_WORDS) || has_any(&plugin.description.to_lowercase(), &REGION_WORDS);
        self.lets_events_overlap |= name.contains("coreengine") || plugin.code.contains(".isCollidedWithEvents =");
        for (key, value) in &plugin.parameters {
            let key = key.to_lowercase();
            self.heeds_regions |= has_any(&key, &REGION_WORDS);
            for kind in Kind::ALL.into_iter().filter(|kind| has_any(&key, kind.words())) {
                self.numbers[kind as usize].named.extend(numbers_in(value));
            }
            self.read_words(&value.to_lowercase());
            self.read_script(value, false);
        }
        // Nearly every plugin sets switches that its settings name, so a computed one tells nothing here.
        self.read_script(&plugin.code, false);
    }

    fn read_code(&mut self, code: &str, owner: Owner, is_plugin_command: bool) {
        let lower = code.to_lowercase();
        self.read_script(code, true);
        self.events_with_code.extend(owner.event().filter(|_| self.data.has_plugins()));
        if is_plugin_command {
            self.numbers.iter_mut().for_each(|numbers| numbers.named.extend(numbers_in(code)));
        } else if self.data.has_plugins() && !code.contains("$game") {
            self.read_words(&lower);
        }
        if has_any(&lower, &SELF_SWITCH_WORDS) {
            self.self_switch_maps.named.extend(owner.map().into_iter().chain(numbers_in(code)));
            self.self_switch_maps.any |= owner.map().is_none();
        }
    }

    /// Notes and comments are prose, unless they hold tags for a plugin.
    fn read_tags(&mut self, text: &str) {
        if self.is_tagged(text) {
            self.read_words(&text.to_lowercase());
            self.read_script(text, true);
        }
    }

    fn read_script(&mut self, script: &str, may_compute: bool) {
        for kind in Kind::ALL {
            for call in kind.calls() {
                for start in memmem::find_iter(script.as_bytes(), call) {
                    let argument = script[start + call.len()..].trim_start();
                    let (digits, after) = argument.split_at(argument.bytes().take_while(u8::is_ascii_digit).count());
                    match digits.parse().ok().filter(|_| after.trim_start().starts_with([',', ']', ')'])) {
                        Some(number) => _ = self.numbers[kind as usize].named.insert(number),
                        // A bare `v[` is too common to mean that any variable may be set.
                        None => self.numbers[kind as usize].any |= may_compute && call.len() > 2,
                    }
                }
            }
        }
    }

    /// Takes the numbers that follow each kind's words, up to the next letter.
    fn read_words(&mut self, text: &str) {
        for kind in Kind::ALL {
            for start in kind.words().iter().flat_map(|word| memmem::find_iter(text.as_bytes(), word)) {
                if let Some(first) = text.as_bytes()[start..].iter().take(NUMBER_REACH).position(u8::is_ascii_digit) {
                    let run = text[start + first..].split(char::is_alphabetic).next().unwrap_or_default();
                    self.numbers[kind as usize].named.extend(numbers_in(run));
                }
            }
        }
    }

    fn names(&self, kind: Kind, number: u32) -> bool {
        self.data.plugins_unknown
            || self.numbers[kind as usize].any
            || self.numbers[kind as usize].named.contains(&number)
    }

    pub fn may_set(&self, cell: Cell) -> bool {
        let name = self.data.cell_name(cell);
        self.declared.contains(&cell)
            || match cell {
                Cell::Switch(id) => self.names(Kind::Switch, id) || self.is_tagged(name),
                Cell::Variable(id) => self.names(Kind::Variable, id) || self.is_tagged(name),
                Cell::SelfSwitch { map, event, .. } => {
                    self.self_switch_maps.any
                        || self.self_switch_maps.named.contains(&map)
                        || self.events_with_code.contains(&(map, event))
                        || self.is_governed(map, event)
                }
                Cell::Goods(goods) => self.names(Kind::Goods, goods.id) || self.is_tagged(self.data.goods_note(goods)),
                Cell::Member(actor) => self.names(Kind::Actor, actor),
                Cell::Gold => true,
            }
    }

    /// Whether opaque code, a tag or a plugin's settings hold this name. It is slow, so ask only before a finding.
    pub fn mentions(&self, name: &str) -> bool {
        let settings = self.data.plugins.iter().flat_map(|plugin| &plugin.parameters).map(|(_, value)| value.as_str());
        let code = self.data.all_commands().flat_map(|(_, command)| command.opaque_code());
        let tags = notes(self.data).filter(|note| self.is_tagged(note));
        name.chars().count() > 2 && settings.chain(tags).chain(code).any(|text| text.contains(name))
    }

    /// Whether a plugin may make something else of a map than its tiles show.
    pub fn has_tagged_map(&self, map: u32) -> bool {
        self.data.map(map).is_some_and(|map| self.is_tagged(&map.note))
    }

    pub fn may_enter(&self, map: u32) -> bool {
        self.names(Kind::Map, map)
    }

    pub fn may_call(&self, common_event: u32) -> bool {
        self.names(Kind::CommonEvent, common_event)
    }

    fn is_tagged(&self, text: &str) -> bool {
        self.data.has_plugins() && text.split_once('<').is_some_and(|(_, rest)| rest.contains('>'))
    }

    pub fn has_tagged_note(&self, map: u32, event: u32) -> bool {
        self.data.event(map, event).is_some_and(|event| self.is_tagged(&event.note))
    }

    /// Plugins read further conditions of a page from its comments.
    pub fn has_own_conditions(&self, page: &Page) -> bool {
        page.commands.iter().any(|command| matches!(&command.op, Op::Comment(text) if self.is_tagged(text)))
    }

    /// Whether a plugin may have a say in how an event moves, what sets it off, or which page it is on.
    pub fn is_governed(&self, map: u32, event: u32) -> bool {
        let pages = self.data.event(map, event).map_or(&[][..], |event| &event.pages);
        self.has_tagged_note(map, event) || pages.iter().any(|page| self.has_own_conditions(page))
    }
}

/// What the manifest's `host` says that the game's own code sets or gives.
fn declared_by(host: &Host, data: &Data) -> BTreeSet<Cell> {
    let switches = (1..data.system.switches.len() as u32).map(|id| (Cell::Switch(id), 'S', id));
    let variables = (1..data.system.variables.len() as u32).map(|id| (Cell::Variable(id), 'V', id));
    let is_listed = |name: &str| host.variables.matches(name) || host.variables.matches(&format!("${name}"));
    let listed = switches.chain(variables).filter(|_| !host.variables.0.is_empty());
    let listed =
        listed.filter(|&(cell, letter, id)| is_listed(data.cell_name(cell)) || is_listed(&format!("{letter}{id}")));
    let is_given = |goods: Goods, name: &str| {
        host.items.matches(name)
            || host.items.patterns().any(|own| data.find_goods(own).is_ok_and(|found| found == goods))
    };
    let given = data.all_goods().filter(|&(goods, name)| is_given(goods, name)).map(|(goods, _)| Cell::Goods(goods));
    listed.map(|(cell, ..)| cell).chain(given).collect()
}

fn notes(data: &Data) -> impl Iterator<Item = &str> {
    let on_maps = data.maps.values().flat_map(|map| map.events.iter().map(|event| &event.note).chain([&map.note]));
    let of_people =
        data.actors.notes().chain(data.classes.notes()).chain(data.enemies.notes()).chain(data.states.notes());
    let of_things =
        data.skills.notes().chain(data.items.notes()).chain(data.weapons.notes()).chain(data.armors.notes());
    on_maps.map(String::as_str).chain(of_people.chain(of_things).chain(data.tilesets.notes()).map(|(note, _)| note))
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

fn numbers_in(text: &str) -> impl Iterator<Item = u32> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}
