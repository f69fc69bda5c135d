//! Which cells a command tests, and which it may change.

use super::*;

/// What a command may do to a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It becomes this.
    To(f64),
    Up,
    Down,
    /// It hangs on chance, on the player or on other cells.
    Any,
}

impl Change {
    /// Whether it may bring a cell that was lower up to `least`.
    pub fn may_reach(self, least: f64) -> bool {
        match self {
            Change::To(value) => value >= least,
            Change::Up | Change::Any => true,
            Change::Down => false,
        }
    }

    fn of_switch(on: bool) -> Change {
        Change::To(on.into())
    }

    fn by(amount: Amount) -> Change {
        if amount.decreases { Change::Down } else { Change::Up }
    }
}

impl Condition {
    /// The cells that decide it, when it runs for this event. `None` if anything else has a say.
    pub fn cells(&self, event: Option<(u32, u32)>) -> Option<Vec<Cell>> {
        match *self {
            Condition::Variable { id, other: Source::Variable(other), .. } => {
                Some(vec![Cell::Variable(id), Cell::Variable(other)])
            }
            // With no event there is no self switch to read.
            Condition::SelfSwitch { .. } if event.is_none() => Some(Vec::new()),
            _ => self.as_test(event).map(|test| vec![test.cell]),
        }
    }
}

impl Route {
    pub fn changes(&self) -> impl Iterator<Item = (Cell, Change)> {
        self.steps.iter().filter_map(|step| match *step {
            RouteStep::Switch(id, on) => Some((Cell::Switch(id), Change::of_switch(on))),
            _ => None,
        })
    }
}

impl Data {
    /// What a command may change when it runs for this event. A battle's spoils are not among them.
    pub fn changes(&self, op: &Op, event: Option<(u32, u32)>) -> Vec<(Cell, Change)> {
        let settable = |ids: &std::ops::RangeInclusive<u32>, names: &[String]| {
            *ids.start()..ids.end().saturating_add(1).min(names.len() as u32)
        };
        match *op {
            Op::Switches { ref ids, on } => {
                settable(ids, &self.system.switches).map(|id| (Cell::Switch(id), Change::of_switch(on))).collect()
            }
            Op::Variables { ref ids, operator, ref operand } => {
                let change = match (operator, operand) {
                    (Operator::Set, Operand::Plain(Source::Constant(value))) => Change::To(*value),
                    (Operator::Add, Operand::Plain(Source::Constant(0.0..))) => Change::Up,
                    (Operator::Subtract, Operand::Plain(Source::Constant(0.0..))) => Change::Down,
                    _ => Change::Any,
                };
                settable(ids, &self.system.variables).map(|id| (Cell::Variable(id), change)).collect()
            }
            Op::InputNumber { variable, .. } | Op::SelectItem { variable, .. } | Op::LocationInfo { variable, .. } => {
                vec![(Cell::Variable(variable), Change::Any)]
            }
            Op::SelfSwitch { letter, on } => event
                .map(|(map, event)| (Cell::SelfSwitch { map, event, letter }, Change::of_switch(on)))
                .into_iter()
                .collect(),
            Op::Gold(amount) => vec![(Cell::Gold, Change::by(amount))],
            Op::Goods { goods, amount, .. } => vec![(Cell::Goods(goods), Change::by(amount))],
            Op::Shop(ware) | Op::MoreWares(ware) => {
                vec![(Cell::Goods(ware.goods), Change::Up), (Cell::Gold, Change::Any)]
            }
            Op::Party { actor, joins, .. } => vec![(Cell::Member(actor), Change::of_switch(joins))],
            Op::Route { ref route, .. } => route.changes().collect(),
            _ => Vec::new(),
        }
    }

    /// A list, and all the common events that it may call, directly or not.
    pub fn with_callees(&self, owner: Owner) -> Vec<Owner> {
        let mut owners = vec![owner];
        for next in 0.. {
            let Some(&caller) = owners.get(next) else { break };
            for command in self.commands(caller) {
                if let Op::Call(id) = command.op
                    && !owners.contains(&Owner::CommonEvent(id))
                {
                    owners.push(Owner::CommonEvent(id));
                }
            }
        }
        owners
    }

    /// The commands of a list and of all that it may call.
    pub fn commands_with_callees(&self, owner: Owner) -> impl Iterator<Item = (Site, &Command)> {
        self.with_callees(owner)
            .into_iter()
            .flat_map(|owner| (0..).map(move |index| owner.at(index)).zip(self.commands(owner)))
    }

    /// What a list and the common events that it calls may change.
    pub fn changes_of_list(&self, owner: Owner) -> Vec<(Cell, Change)> {
        self.commands_with_callees(owner).flat_map(|(_, command)| self.changes(&command.op, owner.event())).collect()
    }

    /// The lists that may run by themselves on a map: its pages with this trigger, and such common events.
    pub fn triggered_on(&self, map: u32, trigger: Trigger) -> impl Iterator<Item = Owner> {
        let pages = self.pages_of_map(map).filter(move |(_, page)| page.trigger == trigger && page.can_start());
        let common = self.common_events.iter().filter(move |(_, event)| event.trigger == Some(trigger));
        pages.map(|(owner, _)| owner).chain(common.map(|(id, _)| Owner::CommonEvent(id)))
    }

    /// What must hold for a list to start by its trigger.
    pub fn requirements(&self, owner: Owner) -> Vec<Requirement> {
        match owner {
            Owner::Page { .. } => self.page(owner).map(|page| page.conditions.clone()).unwrap_or_default(),
            Owner::CommonEvent(id) => {
                let triggered = self.common_events.get(id).filter(|event| event.trigger.is_some());
                triggered.map(|event| Requirement::on(Cell::Switch(event.switch))).into_iter().collect()
            }
            Owner::Troop { .. } => Vec::new(),
        }
    }
}

impl Requirement {
    /// Whether it holds whenever all of `others` do, as far as they alone tell.
    pub fn follows_from(self, others: &[Requirement]) -> bool {
        others.iter().any(|other| other.cell == self.cell && other.least >= self.least)
    }
}

impl Op {
    /// Whether it takes the player off the map, or out of the game.
    pub fn leaves(&self) -> bool {
        matches!(self, Op::Transfer { .. } | Op::Title | Op::GameOver)
    }

    /// The route that it forces on the player.
    pub fn player_route(&self) -> Option<&Route> {
        if let Op::Route { who: Subject::Player, route } = self { Some(route) } else { None }
    }
}

/// The commands that may run after the one at `index`, short of loops and jumps: not the other arms of its branches.
pub fn following(commands: &[Command], index: usize) -> Vec<usize> {
    let (mut found, mut indent, mut next) = (Vec::new(), commands[index].indent, index + 1);
    let mut is_leaving_arm = false;
    while let Some(command) = commands.get(next) {
        is_leaving_arm |= command.indent < indent;
        indent = indent.min(command.indent);
        is_leaving_arm &= matches!(command.op, Op::Else | Op::WhenChoice(_) | Op::WhenCancel | Op::IfBattle(_));
        if is_leaving_arm {
            next = body_of(commands, next).end;
        } else {
            found.push(next);
            next += 1;
        }
    }
    found
}
