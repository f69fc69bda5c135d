//! The `Expect` steps. When one fails, its message says what was true instead.

use super::{Failure, Session};
use crate::diagnostic::{counted, listed};
use crate::script::{Address, Callee, EntityId, Expr, ExprKind, Place, Query, Value, normalized};

const PIXEL_TOLERANCE: f32 = 0.01;

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), Failure> {
    if holds { Ok(()) } else { Err(Failure::new(message())) }
}

fn same(a: &str, b: &str) -> bool {
    normalized(a) == normalized(b)
}

pub fn message(showing: Option<&str>, wanted: &str) -> Result<(), Failure> {
    let showing = showing.unwrap_or_default();
    let worded = |text: &str| if text.is_empty() { "no message".to_owned() } else { format!("`{text}`") };
    require(same(showing, wanted), || format!("expected {}, but {} is showing", worded(wanted), worded(showing)))
}

pub fn line<'a>(shown: impl Iterator<Item = &'a str>, wanted: &str) -> Result<(), Failure> {
    let lines: Vec<&str> = shown.collect();
    require(lines.iter().any(|line| same(line, wanted)), || {
        let shown = if lines.is_empty() { "none".to_owned() } else { listed(&lines, "and") };
        format!("expected the line `{wanted}`, but the last action showed {shown}")
    })
}

pub fn choices(offered: &[String], wanted: &[String]) -> Result<(), Failure> {
    let worded = |texts: &[String]| if texts.is_empty() { "no choices".to_owned() } else { listed(texts, "and") };
    let agree = offered.len() == wanted.len() && offered.iter().zip(wanted).all(|(a, b)| same(a, b));
    require(agree, || format!("expected {}, but the game offers {}", worded(wanted), worded(offered)))
}

/// The failure of an `Expect`. Each fact is a phrase such as "`$rats` is 2".
pub fn unmet(facts: &[String]) -> Failure {
    let facts = if facts.is_empty() { "it is false".to_owned() } else { facts.join(", and ") };
    Failure::new(format!("expected the condition to hold, but {facts}"))
}

impl Session<'_, '_> {
    pub(super) fn expect(&mut self, condition: &Expr) -> Result<(), Failure> {
        if self.game.holds(condition)? {
            return Ok(());
        }
        let mut facts = Vec::new();
        for part in self.unmet_parts(condition) {
            part.walk(&mut |part| {
                if let Some(fact) = self.fact_read_by(part)
                    && !facts.contains(&fact)
                {
                    facts.push(fact);
                }
            });
        }
        Err(unmet(&facts))
    }

    /// The parts of a condition that are false. Of `a and b`, a side that is true is left out.
    fn unmet_parts<'e>(&mut self, condition: &'e Expr) -> Vec<&'e Expr> {
        match &condition.kind {
            _ if self.game.holds(condition) == Ok(true) => Vec::new(),
            ExprKind::Binary(crate::script::BinaryOp::And, left, right) => {
                [self.unmet_parts(left), self.unmet_parts(right)].concat()
            }
            _ => vec![condition],
        }
    }

    fn fact_read_by(&mut self, part: &Expr) -> Option<String> {
        let written = match (&part.kind, part.callee()) {
            (_, Some(Callee::Query(Query::At(_)))) => {
                let scene = &self.game.state.scene;
                return Some(format!(
                    "the player is at `{}`",
                    self.game.world().address_of(Place::Tile(scene.map, scene.tile))
                ));
            }
            (ExprKind::Variable(variable), _) => variable.name.clone(),
            (ExprKind::Call(call), Some(Callee::Query(_) | Callee::Host(_))) => {
                let arguments: Vec<_> = call
                    .arguments
                    .iter()
                    .map(|argument| argument.as_literal().map_or("…".into(), Value::literal))
                    .collect();
                format!("{}({})", call.name, arguments.join(", "))
            }
            _ => return None,
        };
        Some(format!("`{written}` is {}", self.game.ask(|machine| machine.evaluate(part)).ok()?.literal()))
    }

    fn entity(&mut self, address: &Address) -> Result<EntityId, Failure> {
        let Place::Entity(entity) = self.place(address)? else {
            return Err(Failure::new(format!("`{address}` is not an entity")));
        };
        Ok(entity)
    }

    pub(super) fn expect_pixel(&mut self, who: Option<&Address>, wanted: (f32, f32)) -> Result<(), Failure> {
        let (name, (x, y)) = match who {
            Some(address) => (format!("`{address}`"), self.entity(address).map(|entity| self.game.pixel_of(entity))?),
            None => ("the player".to_owned(), self.game.player_pixel()),
        };
        let is_near = (x - wanted.0).abs() <= PIXEL_TOLERANCE && (y - wanted.1).abs() <= PIXEL_TOLERANCE;
        require(is_near, || {
            format!("expected {name} at pixel ({}, {}), but found ({x:.2}, {y:.2})", wanted.0, wanted.1)
        })
    }

    pub(super) fn expect_waypoint(&mut self, who: &Address, wanted: u32) -> Result<(), Failure> {
        let entity = self.entity(who)?;
        let reached = self.game.mover(entity).ok_or_else(|| Failure::new(format!("`{who}` does not patrol")))?.reached;
        require(reached == wanted, || {
            format!(
                "expected `{who}` to have reached {}, but it has reached {reached}",
                counted(wanted as usize, "point")
            )
        })
    }

    pub(super) fn expect_frame(&self, animation: &str, place: usize) -> Result<(), Failure> {
        let (name, frame) = self.game.player_frame();
        require((name, frame) == (animation, place), || {
            format!("expected frame {place} of `{animation}`, but the player shows frame {frame} of `{name}`")
        })
    }
}
