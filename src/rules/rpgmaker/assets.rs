//! `file::missing` and `file::case`, for the images and sounds that the data names.

use std::collections::{BTreeMap, BTreeSet};

use ignore::gitignore::Gitignore;
use rustc_hash::FxHashMap;

use super::survey::{Survey, doubt};
use crate::diagnostic::{Code, Finding, Findings, Span, counted, nearest};
use crate::import::Files;
use crate::project::rpgmaker::has_assets;
use crate::script::normalized;
use crate::world::rpgmaker::*;

/// Plain, and as MV and MZ encrypt them.
const IMAGE_ENDINGS: [&str; 3] = [".png", ".rpgmvp", ".png_"];
const SOUND_ENDINGS: [&str; 6] = [".ogg", ".m4a", ".rpgmvo", ".rpgmvm", ".ogg_", ".m4a_"];

/// What names an asset.
#[derive(Clone)]
enum User {
    Command(Site),
    /// As its event's picture.
    Page(Owner),
    Map(u32),
    Row {
        span: Span,
        name: String,
    },
}

struct Use {
    user: User,
    /// Why no player may ever need it.
    doubt: Option<&'static str>,
}

enum Fault {
    /// With the name of the file that differs only in letter case.
    Case(String),
    Missing {
        similar: Option<String>,
    },
    NoFolder,
    /// It is not there, but `.gitignore` lists it, so its author may have it.
    Ignored,
}

pub fn check(survey: &Survey, findings: &mut Findings) {
    let (data, mut disk) = (survey.data, Disk { files: survey.files, folders: FxHashMap::default() });
    let (has_images, has_sounds) = (has_assets(data, survey.files, "img"), has_assets(data, survey.files, "audio"));
    let mut lost_folders: BTreeMap<&str, Vec<(Asset, Use, Fault)>> = BTreeMap::new();
    let game = survey.files.root().join(&data.folder);
    let ignore_files = [game.as_path(), survey.files.root()].map(|folder| Gitignore::new(folder.join(".gitignore")).0);
    let is_ignored = |asset: &Asset| {
        let ending = if is_image(asset) { IMAGE_ENDINGS[0] } else { SOUND_ENDINGS[0] };
        let path = game.join(asset.folder).join(format!("{}{ending}", asset.name.trim_start_matches(['/', '\\'])));
        ignore_files
            .iter()
            .any(|file| path.starts_with(file.path()) && file.matched_path_or_any_parents(&path, false).is_ignore())
    };
    for (asset, mut uses) in uses(survey) {
        // A plugin fills in such a name as the game runs.
        let is_template =
            data.has_plugins() && asset.name.contains(['\\', '{', '<', '[']) && asset.name.contains(['}', '>', ']']);
        if is_template || !(if is_image(&asset) { has_images } else { has_sounds }) {
            continue;
        }
        uses.sort_by_key(|each| each.doubt.is_some());
        match disk.look_for(&data.folder, &asset) {
            None => {}
            Some(Fault::NoFolder | Fault::Missing { .. }) if is_ignored(&asset) => {
                lost_folders.entry(asset.folder).or_default().push((asset, uses.swap_remove(0), Fault::Ignored));
            }
            Some(fault @ Fault::NoFolder) => {
                lost_folders.entry(asset.folder).or_default().push((asset, uses.swap_remove(0), fault))
            }
            Some(fault) => {
                let mut reported = BTreeSet::new();
                uses.retain(|each| each.user.event().is_none_or(|event| reported.insert(event)));
                findings.extend(uses.iter().map(|each| report(survey, &asset, each, &fault, 1)));
            }
        }
    }
    for uses in lost_folders.values() {
        let first = uses.iter().min_by_key(|(_, each, _)| each.doubt.is_some());
        findings.extend(first.map(|(asset, each, fault)| report(survey, asset, each, fault, uses.len())));
    }
}

fn is_image(asset: &Asset) -> bool {
    asset.folder.starts_with("img")
}

impl User {
    /// The same for all the pages of one event.
    fn event(&self) -> Option<Owner> {
        match *self {
            User::Command(Site { owner: Owner::Page { map, event, .. }, .. })
            | User::Page(Owner::Page { map, event, .. }) => Some(Owner::Page { map, event, page: 0 }),
            User::Command(site) => Some(site.owner),
            User::Page(_) | User::Map(_) | User::Row { .. } => None,
        }
    }
}

/// `count` is how many assets a folder that is not there should hold.
fn report(survey: &Survey, asset: &Asset, Use { user, doubt: reason }: &Use, fault: &Fault, count: usize) -> Finding {
    let (data, path) = (survey.data, format!("{}/{}", asset.folder, asset.name));
    let noun = if is_image(asset) { "image" } else { "sound" };
    let (code, what, help) = match fault {
        Fault::Case(found) => (
            Code::FileCase,
            format!("the {noun} `{path}` differs in letter case from the file `{found}`"),
            "it loads on Windows, but not on the web, Linux or Android: choose it again in the editor, or rename the file".to_owned(),
        ),
        Fault::Missing { similar } => {
            let advice = similar.as_ref().map_or("add the file, or choose another".to_owned(), |name| format!("did you mean `{name}`?"));
            (Code::FileMissing, format!("the {noun} `{path}` does not exist"), advice)
        }
        Fault::Ignored => (
            Code::FileMissing,
            format!("`{}` lacks {} that the game loads, such as `{}`", asset.folder, counted(count, noun), asset.name),
            "if they are only kept out of the repository, turn this off with `rules: {\"file::missing\": Allow}`".to_owned(),
        ),
        Fault::NoFolder => (
            Code::FileMissing,
            format!("the {noun} `{path}` does not exist, nor does its folder"),
            format!("add `{}`, from which the game loads {}", asset.folder, counted(count, noun)),
        ),
    };
    let mut finding = match user {
        User::Command(site) => data.finding_at(code, *site, &path, &what),
        User::Page(owner) => Finding { listing: Some(String::new()), ..data.finding_on(code, *owner, &path, &what) },
        User::Map(map) => data.finding_on_map(code, *map, &path, format!("{}: {what}", data.describe_map(*map))),
        User::Row { span, name } => {
            data.finding_in_database(code, *span, &format!("{name}: {path}"), format!("{name}: {what}"))
        }
    };
    finding.help(help).cause(path);
    if let Fault::Ignored = fault {
        doubt(&mut finding, "`.gitignore` lists them");
    }
    reason.iter().for_each(|reason| doubt(&mut finding, reason));
    finding
}

/// Only the rows of the database that the game uses count, as a new project starts with hundreds.
fn uses(survey: &Survey) -> BTreeMap<Asset, Vec<Use>> {
    const NO_WAY: Option<&str> = Some("no way here is known");
    let (data, routes) = (survey.data, &survey.routes);
    let mut uses: BTreeMap<Asset, Vec<Use>> = BTreeMap::new();
    let mut add = |assets: &[Asset], user: &dyn Fn() -> User, doubt: Option<&'static str>| {
        for asset in assets {
            if !uses.contains_key(asset) {
                uses.insert(asset.clone(), Vec::new());
            }
            uses.get_mut(asset).into_iter().for_each(|own| own.push(Use { user: user(), doubt }));
        }
    };
    let system = || User::Row { span: data.system.span, name: "the system settings".to_owned() };
    add(&data.system.assets, &system, data.has_plugins().then_some("unless a plugin replaces it"));
    let is_battle = |command: &Command| matches!(command.op, Op::Battle { .. });
    if data.all_commands().any(|(_, command)| is_battle(command))
        || data.maps.values().any(|map| !map.encounters.is_empty())
    {
        add(&data.system.occasional_assets, &system, Some("only if the game ever plays it"));
    }

    // By number: whether a player can get to one of its uses.
    let [mut actors, mut troops, mut tilesets, mut animations] = [(); 4].map(|()| BTreeMap::<u32, bool>::new());
    let note = |used: &mut BTreeMap<u32, bool>, id: u32, is_reached: bool| *used.entry(id).or_default() |= is_reached;
    data.system.party.iter().for_each(|&actor| note(&mut actors, actor, true));
    for (owner, commands) in data.lists() {
        let is_reached = routes.reaches(owner);
        // Nothing runs it, so it is a spare.
        if matches!(owner, Owner::CommonEvent(id) if !is_reached && !survey.causes.influence.may_call(id)) {
            continue;
        }
        for (index, command) in commands.iter().enumerate() {
            // These are only loaded when a battle or a ride begins, or a menu opens.
            let is_for_later = matches!(command.code, 132 | 133 | 139 | 140 | 283 | 322);
            let doubt = if is_reached { is_for_later.then_some("only if the game then loads it") } else { NO_WAY };
            add(&command.assets, &|| User::Command(owner.at(index)), doubt);
            match command.op {
                Op::Party { actor, joins: true, .. } => note(&mut actors, actor, is_reached),
                Op::Battle { troop: Some(Source::Constant(troop)), .. } => note(&mut troops, troop as u32, is_reached),
                Op::Tileset(id) => note(&mut tilesets, id, is_reached),
                Op::Animation { id, .. } => note(&mut animations, id, is_reached),
                _ => {}
            }
        }
    }
    for (&number, map) in &data.maps {
        let is_entered = routes.enters(number);
        let doubt = NO_WAY.filter(|_| !is_entered);
        add(&map.assets, &|| User::Map(number), doubt);
        if !map.encounters.is_empty() || data.pages_of_map(number).any(|(_, page)| page.commands.iter().any(is_battle))
        {
            add(&map.battle_assets, &|| User::Map(number), doubt);
        }
        note(&mut tilesets, map.tileset, is_entered);
        map.encounters.iter().for_each(|encounter| note(&mut troops, encounter.troop, is_entered));
        for (owner, page) in data.pages_of_map(number) {
            add(
                page.character_image.as_slice(),
                &|| User::Page(owner),
                doubt.or(NO_WAY.filter(|_| !survey.causes.may_start(owner))),
            );
        }
    }

    let mut enemies = BTreeMap::new();
    for (troop, is_reached) in
        troops.into_iter().filter_map(|(id, is_reached)| Some((data.troops.get(id)?, is_reached)))
    {
        troop.members.iter().for_each(|member| note(&mut enemies, member.enemy, is_reached));
    }
    let folder = if data.system.is_side_view { "img/sv_enemies" } else { "img/enemies" };
    let battler = |enemy: &Enemy| {
        (!enemy.battler.is_empty()).then(|| Asset { folder, name: enemy.battler.as_str().into() }).into_iter().collect()
    };
    let pictures = |actor: &Actor| actor.character_image.iter().chain(&actor.face).cloned().collect();
    let rows = [
        used_rows(&data.actors, "actor", actors, pictures),
        used_rows(&data.enemies, "enemy", enemies, battler),
        used_rows(&data.tilesets, "tileset", tilesets, |tileset| tileset.sheets.iter().flatten().cloned().collect()),
        used_rows(&data.animations, "animation", animations, |animation| animation.assets.clone()),
    ];
    for (assets, user, doubt) in rows.into_iter().flatten() {
        add(&assets, &|| user.clone(), doubt);
    }
    uses
}

fn used_rows<T>(
    table: &Rows<T>,
    noun: &str,
    used: BTreeMap<u32, bool>,
    assets_of: impl Fn(&T) -> Vec<Asset>,
) -> Vec<(Vec<Asset>, User, Option<&'static str>)> {
    let describe = |(id, is_reached): (u32, bool)| {
        let row = table.get(id)?;
        let doubt = if is_reached {
            row.note.contains('<').then_some("unless a plugin replaces it")
        } else {
            Some("no way to a use of it is known")
        };
        let mut assets = assets_of(row);
        assets.sort();
        assets.dedup();
        Some((assets, User::Row { span: row.span, name: table.describe(noun, id) }, doubt))
    };
    used.into_iter().filter_map(describe).collect()
}

/// Goes by listings, as Windows and macOS would open a name in the wrong case without a word.
struct Disk<'a> {
    files: &'a Files,
    /// For each folder, its entries by their names in lower case.
    folders: FxHashMap<String, FxHashMap<String, Vec<String>>>,
}

impl Disk<'_> {
    /// The entry with this name, or else one that differs only in letter case.
    fn entry(&mut self, folder: &str, name: &str) -> Option<String> {
        let entries = self.folders.entry(folder.to_owned()).or_insert_with(|| {
            let mut entries: FxHashMap<String, Vec<String>> = FxHashMap::default();
            for entry in self.files.listing(folder).iter() {
                entries.entry(normalized(entry).to_lowercase()).or_default().push(entry.clone());
            }
            entries
        });
        let alike = entries.get(&normalized(name).to_lowercase())?;
        alike.iter().find(|entry| normalized(entry) == normalized(name)).or(alike.first()).cloned()
    }

    fn look_for(&mut self, game: &str, asset: &Asset) -> Option<Fault> {
        let path = crate::import::files::join(asset.folder, &asset.name);
        let (folders, name) = path.rsplit_once('/')?;
        let mut folder = game.to_owned();
        for (depth, part) in folders.split('/').enumerate() {
            match self.entry(&folder, part) {
                Some(entry) => folder += &format!("{entry}/"),
                None if depth < 2 => return Some(Fault::NoFolder),
                None => return Some(Fault::Missing { similar: None }),
            }
        }
        let endings: &[&str] = if is_image(asset) { &IMAGE_ENDINGS } else { &SOUND_ENDINGS };
        let mut in_other_case = None;
        for ending in endings {
            let found = self
                .entry(&folder, &format!("{name}{ending}"))
                .map(|entry| format!("{}{entry}", &folder[game.len()..]));
            if found.as_deref().is_some_and(|found| normalized(found) == normalized(&format!("{path}{ending}"))) {
                return None;
            }
            in_other_case = in_other_case.or(found);
        }
        Some(in_other_case.map_or_else(
            || {
                let listing = self.files.listing(&folder);
                let stems =
                    listing.iter().filter_map(|entry| endings.iter().find_map(|ending| entry.strip_suffix(ending)));
                Fault::Missing { similar: nearest(name, stems).map(str::to_owned) }
            },
            Fault::Case,
        ))
    }
}
