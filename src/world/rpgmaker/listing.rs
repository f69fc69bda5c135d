//! Shows commands as the editor lists them.

use super::*;

/// Lines shown before and after the command at fault.
const CONTEXT: usize = 2;
/// Lines shown of a page that is at fault as a whole.
const OPENING: usize = 6;
const LONGEST_LINE: usize = 100;

#[rustfmt::skip]
const COMMAND_NAMES: &[(u16, &str)] = &[
    (101, "Text"), (102, "Show Choices"), (103, "Input Number"), (104, "Select Item"), (105, "Scrolling Text"),
    (108, "Comment"), (109, "Skip"), (111, "If"), (112, "Loop"), (113, "Break Loop"), (115, "Exit Event Processing"),
    (117, "Common Event"), (118, "Label"), (119, "Jump to Label"), (121, "Control Switches"),
    (122, "Control Variables"), (123, "Control Self Switch"), (124, "Control Timer"), (125, "Change Gold"),
    (126, "Change Items"), (127, "Change Weapons"), (128, "Change Armors"), (129, "Change Party Member"),
    (132, "Change Battle BGM"), (133, "Change Victory ME"), (134, "Change Save Access"), (135, "Change Menu Access"),
    (136, "Change Encounter"), (137, "Change Formation Access"), (138, "Change Window Color"),
    (139, "Change Defeat ME"), (140, "Change Vehicle BGM"), (201, "Transfer Player"), (202, "Set Vehicle Location"),
    (203, "Set Event Location"), (204, "Scroll Map"), (205, "Set Movement Route"), (206, "Get on/off Vehicle"),
    (211, "Change Transparency"), (212, "Show Animation"), (213, "Show Balloon Icon"), (214, "Erase Event"),
    (216, "Change Player Followers"), (217, "Gather Followers"), (221, "Fadeout Screen"), (222, "Fadein Screen"),
    (223, "Tint Screen"), (224, "Flash Screen"), (225, "Shake Screen"), (230, "Wait"), (231, "Show Picture"),
    (232, "Move Picture"), (233, "Rotate Picture"), (234, "Tint Picture"), (235, "Erase Picture"),
    (236, "Set Weather Effect"), (241, "Play BGM"), (242, "Fadeout BGM"), (243, "Save BGM"), (244, "Replay BGM"),
    (245, "Play BGS"), (246, "Fadeout BGS"), (249, "Play ME"), (250, "Play SE"), (251, "Stop SE"), (261, "Play Movie"),
    (281, "Change Map Name Display"), (282, "Change Tileset"), (283, "Change Battle Back"), (284, "Change Parallax"),
    (285, "Get Location Info"), (301, "Battle Processing"), (302, "Shop Processing"), (303, "Name Input Processing"),
    (311, "Change HP"), (312, "Change MP"), (313, "Change State"), (314, "Recover All"), (315, "Change EXP"),
    (316, "Change Level"), (317, "Change Parameter"), (318, "Change Skill"), (319, "Change Equipment"),
    (320, "Change Name"), (321, "Change Class"), (322, "Change Actor Images"), (323, "Change Vehicle Image"),
    (324, "Change Nickname"), (325, "Change Profile"), (326, "Change TP"), (331, "Change Enemy HP"),
    (332, "Change Enemy MP"), (333, "Change Enemy State"), (334, "Enemy Recover All"), (335, "Enemy Appear"),
    (336, "Enemy Transform"), (337, "Show Battle Animation"), (339, "Force Action"), (340, "Abort Battle"),
    (342, "Change Enemy TP"), (351, "Open Menu Screen"), (352, "Open Save Screen"), (353, "Game Over"),
    (354, "Return to Title Screen"), (355, "Script"), (356, "Plugin Command"), (357, "Plugin Command"), (402, "When"),
    (403, "When Cancel"), (404, "End"), (409, "End"), (411, "Else"), (412, "End"), (413, "Repeat Above"),
    (601, "If Win"), (602, "If Escape"), (603, "If Lose"), (604, "End"),
];

impl Command {
    /// `None` for a further line of another command, and for a code that the editor does not have.
    pub fn name(&self) -> Option<&'static str> {
        COMMAND_NAMES.binary_search_by_key(&self.code, |entry| entry.0).ok().map(|index| COMMAND_NAMES[index].1)
    }

    /// The ends of lists, and lines that only repeat the command above them, are not.
    fn is_listed(&self) -> bool {
        !matches!(self.code, 0 | 505 | 655 | 657)
    }
}

impl Data {
    /// The commands around the `marked` one. With none, the page's conditions and its first commands.
    pub(super) fn listing(&self, owner: Owner, marked: Option<usize>) -> String {
        let commands = self.commands(owner);
        let listed = |index: &usize| commands[*index].is_listed();
        let mut lines = Vec::new();
        let shown: Vec<usize> = match marked {
            Some(marked) => {
                let mut before: Vec<usize> = (0..marked).rev().filter(listed).take(CONTEXT).collect();
                before.reverse();
                before
                    .into_iter()
                    .chain([marked])
                    .chain((marked + 1..commands.len()).filter(listed).take(CONTEXT))
                    .collect()
            }
            None => {
                lines.extend(self.page(owner).map(|page| format!("  {}", self.page_heading(page))));
                (0..commands.len()).filter(listed).take(OPENING).collect()
            }
        };
        let least_indent = shown.iter().map(|&index| commands[index].indent).min().unwrap_or(0);
        for &index in &shown {
            let pointer = if Some(index) == marked { "▶" } else { " " };
            let indent = "  ".repeat(usize::from(commands[index].indent - least_indent).min(20));
            lines.push(format!("{pointer} {indent}{}", self.listed(owner, &commands[index])));
        }
        if marked.is_none() && (0..commands.len()).filter(listed).count() > shown.len() {
            lines.push("  …".to_owned());
        }
        lines.join("\n")
    }

    fn page_heading(&self, page: &Page) -> String {
        let trigger = ["Action Button", "Player Touch", "Event Touch", "Autorun", "Parallel"][page.trigger as usize];
        let conditions: Vec<String> = page.conditions.iter().map(|&each| self.describe_requirement(each)).collect();
        let conditions = if conditions.is_empty() { "none".to_owned() } else { conditions.join(", ") };
        format!("Trigger: {trigger}. Conditions: {conditions}.")
    }

    pub fn describe_requirement(&self, Requirement { cell, least }: Requirement) -> String {
        let name = self.describe_cell(cell);
        if matches!(cell, Cell::Variable(_)) { format!("{name} ≥ {least}") } else { name }
    }

    /// One command, on one line.
    pub fn listed(&self, owner: Owner, command: &Command) -> String {
        let mut details = self.details(owner, &command.op);
        if details.is_empty() {
            details = command.assets.iter().map(|asset| &*asset.name).collect::<Vec<_>>().join(", ");
        }
        let mut line = match (command.name(), command.code) {
            (Some(name), 402..) => format!(": {name} {details}"),
            (Some(name), _) if details.is_empty() => format!("◆{name}"),
            (Some(name), _) => format!("◆{name} : {details}"),
            (None, _) if command.is_continuation() => format!(":  {details}"),
            (None, code) => format!("◆(command {code})"),
        };
        if let Some((cut, _)) = line.char_indices().nth(LONGEST_LINE) {
            line.replace_range(cut.., "…");
        }
        line.trim_end().replace('\n', " ")
    }

    fn details(&self, owner: Owner, op: &Op) -> String {
        let subject = |who| self.subject_text(owner, who);
        match op {
            Op::Line(text) => text.to_string(),
            Op::Comment(text) | Op::Label(text) | Op::Jump(text) | Op::Opaque(text) | Op::Harmless(text) => {
                text.to_string()
            }
            Op::Choices(choices) => choices.texts.join(", "),
            Op::WhenChoice(index) => format!("choice {}", index.saturating_add(1)),
            Op::InputNumber { variable, .. } | Op::SelectItem { variable, .. } | Op::LocationInfo { variable, .. } => {
                self.cell_text(Cell::Variable(*variable))
            }
            Op::If(condition) => self.condition_text(owner, condition),
            Op::Call(id) => named(self.common_events.name(*id), *id),
            Op::Switches { ids, on } => format!("{} = {}", self.range_text(ids, Cell::Switch), on_or_off(*on)),
            Op::Variables { ids, operator, operand } => {
                let sign = ["=", "+=", "-=", "*=", "/=", "%="][*operator as usize];
                format!("{} {sign} {}", self.range_text(ids, Cell::Variable), self.operand_text(owner, operand))
            }
            Op::SelfSwitch { letter, on } => format!("{} = {}", char::from(*letter), on_or_off(*on)),
            Op::Timer(Some(seconds)) => format!("Start, {seconds} sec"),
            Op::Timer(None) => "Stop".to_owned(),
            Op::Gold(amount) => self.amount_text(*amount),
            Op::Goods { goods, amount, .. } => format!("{} {}", self.goods_text(*goods), self.amount_text(*amount)),
            Op::Party { actor, joins, .. } => {
                format!("{} {}", if *joins { "Add" } else { "Remove" }, named(self.actors.name(*actor), *actor))
            }
            Op::Transfer { to, .. } | Op::PlaceVehicle { to, .. } => {
                let map = match to.map {
                    Source::Constant(id) => named(self.map_infos.name(id as u32), id as u32),
                    by_variable => self.source_text(by_variable),
                };
                format!("{map} ({},{})", self.source_text(to.x), self.source_text(to.y))
            }
            Op::PlaceEvent { who, to: Position::Tile(x, y), .. } => {
                format!("{}, ({},{})", subject(*who), self.source_text(*x), self.source_text(*y))
            }
            Op::PlaceEvent { who, to: Position::Of(other), .. } => {
                format!("{}, Exchange with {}", subject(*who), subject(*other))
            }
            Op::Route { who, route } => format!("{}{}", subject(*who), route_text(route)),
            Op::Animation { who, id, .. } => format!("{}, {}", subject(*who), named(self.animations.name(*id), *id)),
            Op::Balloon { who, .. } => subject(*who),
            Op::Wait(frames) => format!("{frames} frames"),
            Op::Tileset(id) => named(self.tilesets.name(*id), *id),
            Op::Battle { troop: Some(Source::Constant(id)), .. } => named(self.troops.name(*id as u32), *id as u32),
            Op::Shop(ware) | Op::MoreWares(ware) => self.goods_text(ware.goods),
            Op::NameInput(actor) => named(self.actors.name(*actor), *actor),
            Op::Actor { who: Source::Constant(0.0), .. } => "Entire Party".to_owned(),
            Op::Actor { who: Source::Constant(id), .. } => named(self.actors.name(*id as u32), *id as u32),
            Op::Malformed(_) => "?".to_owned(),
            _ => String::new(),
        }
    }

    fn condition_text(&self, owner: Owner, condition: &Condition) -> String {
        let sign = |comparison: &Comparison| ["=", "≥", "≤", ">", "<", "≠"][*comparison as usize];
        match condition {
            Condition::Switch { id, on } => format!("{} is {}", self.cell_text(Cell::Switch(*id)), on_or_off(*on)),
            Condition::Variable { id, comparison, other } => {
                format!("{} {} {}", self.cell_text(Cell::Variable(*id)), sign(comparison), self.source_text(*other))
            }
            Condition::SelfSwitch { letter, on } => {
                format!("Self Switch {} is {}", char::from(*letter), on_or_off(*on))
            }
            Condition::Timer { comparison, seconds } => format!("Timer {} {seconds} sec", sign(comparison)),
            Condition::Actor { actor, test } => {
                let test = match test {
                    ActorTest::InParty => "is in the party".to_owned(),
                    ActorTest::Name(name) => format!("is named {name}"),
                    ActorTest::Class(id) => format!("is of the class {}", named(self.classes.name(*id), *id)),
                    ActorTest::Skill(id) => format!("has learned {}", named(self.skills.name(*id), *id)),
                    ActorTest::Wears(goods) => format!("has equipped {}", self.goods_text(*goods)),
                    ActorTest::State(id) => format!("is affected by {}", named(self.states.name(*id), *id)),
                };
                format!("{} {test}", named(self.actors.name(*actor), *actor))
            }
            Condition::Enemy { index, .. } => format!("Enemy #{}", index.saturating_add(1)),
            Condition::Facing { who, direction } => {
                format!("{} is facing {}", self.subject_text(owner, *who), direction.map_or("?", |side| side.name()))
            }
            Condition::Gold { comparison, amount } => format!("Gold {} {amount}", sign(comparison)),
            Condition::Has { goods, .. } => format!("Party has {}", self.goods_text(*goods)),
            Condition::Button { button, .. } => format!("Button [{}] is pressed", button.map_or("?", Button::name)),
            Condition::Riding(vehicle) => format!("{} is driven", ["Boat", "Ship", "Airship"][*vehicle]),
            Condition::Opaque(script) => format!("Script : {script}"),
        }
    }

    fn operand_text(&self, owner: Owner, operand: &Operand) -> String {
        match operand {
            Operand::Plain(source) => self.source_text(*source),
            Operand::Random(least, most) => format!("Random {least}..{most}"),
            Operand::Count(goods) => format!("The number of {}", self.goods_text(*goods)),
            Operand::Character { who, stat } => {
                let stat = ["Map X", "Map Y", "Direction", "Screen X", "Screen Y"].get(*stat as usize).unwrap_or(&"?");
                format!("{stat} of {}", self.subject_text(owner, *who))
            }
            Operand::MapId => "Map ID".to_owned(),
            Operand::Gold => "Gold".to_owned(),
            Operand::Opaque(script) => script.to_string(),
            _ => "Game Data".to_owned(),
        }
    }

    fn subject_text(&self, owner: Owner, who: Subject) -> String {
        match who {
            Subject::Player => "Player".to_owned(),
            Subject::ThisEvent => "This Event".to_owned(),
            Subject::Event(id) => {
                named(owner.map().and_then(|map| self.event(map, id)).map_or("", |event| &event.name), id)
            }
        }
    }

    fn cell_text(&self, cell: Cell) -> String {
        let (Cell::Switch(id) | Cell::Variable(id)) = cell else { return self.describe_cell(cell) };
        format!("#{id:04} {}", self.cell_name(cell)).trim_end().to_owned()
    }

    fn range_text(&self, ids: &std::ops::RangeInclusive<u32>, cell: fn(u32) -> Cell) -> String {
        match (*ids.start(), *ids.end()) {
            (first, last) if first == last => self.cell_text(cell(first)),
            (first, last) => format!("#{first:04}..#{last:04}"),
        }
    }

    fn goods_text(&self, goods: Goods) -> String {
        named(self.goods_name(goods), goods.id)
    }

    fn source_text(&self, source: Source) -> String {
        match source {
            Source::Constant(number) => number.to_string(),
            Source::Variable(id) => format!("{{{}}}", self.cell_text(Cell::Variable(id))),
        }
    }

    fn amount_text(&self, amount: Amount) -> String {
        format!("{} {}", if amount.decreases { "-" } else { "+" }, self.source_text(amount.size))
    }
}

fn named(name: &str, id: u32) -> String {
    if name.trim().is_empty() { format!("#{id:04}") } else { name.to_owned() }
}

fn on_or_off(on: bool) -> &'static str {
    if on { "ON" } else { "OFF" }
}

/// Its options, and the steps that bear on where it goes.
fn route_text(route: &Route) -> String {
    let options = [(route.repeats, "Repeat"), (route.skippable, "Skip"), (route.waits, "Wait")];
    let options: Vec<&str> = options.into_iter().filter_map(|(is_set, name)| is_set.then_some(name)).collect();
    let options = if options.is_empty() { String::new() } else { format!(" ({})", options.join(", ")) };
    let steps: Vec<String> = route.steps.iter().filter_map(RouteStep::name).collect();
    let runs = steps.chunk_by(|a, b| a == b).map(|run| match run.len() {
        1 => format!(" ◇{}", run[0]),
        times => format!(" ◇{} ×{times}", run[0]),
    });
    options + &runs.collect::<String>()
}

impl RouteStep {
    /// As the editor has it. `None` for one that does not bear on where the route goes.
    pub fn name(&self) -> Option<String> {
        Some(match self {
            RouteStep::Move(direction) => format!("Move {direction:?}"),
            RouteStep::MoveDiagonally(across, crate::world::Direction::Up) => format!("Move Upper {across:?}"),
            RouteStep::MoveDiagonally(across, _) => format!("Move Lower {across:?}"),
            RouteStep::MoveAtRandom => "Move at Random".to_owned(),
            RouteStep::MoveTowardPlayer => "Move toward Player".to_owned(),
            RouteStep::MoveAwayFromPlayer => "Move away from Player".to_owned(),
            RouteStep::StepForward => "1 Step Forward".to_owned(),
            RouteStep::StepBackward => "1 Step Backward".to_owned(),
            RouteStep::Jump(x, y) => format!("Jump {x:+},{y:+}"),
            RouteStep::Face(direction) => format!("Turn {direction:?}"),
            RouteStep::Through(on) => format!("Through {}", on_or_off(*on)),
            RouteStep::Opaque(_) => "Script".to_owned(),
            _ => return None,
        })
    }
}
