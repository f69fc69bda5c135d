//! What happens in no state of the game, and actions that never come to rest.

use rustc_hash::FxHashSet;

use super::diagram::Set;
use super::model::{ControlPoint, Sight, Sketch, ZoneId};
use super::search::{Search, Stop};
use crate::diagnostic::Span;
use crate::script::{EntityId, Place};
use crate::world::{EntityKind, Verb};

/// An entity, node or stage that no play reaches.
#[derive(Clone, Debug, PartialEq)]
pub struct Never {
    pub kind: &'static str,
    pub name: String,
    pub span: Span,
}

/// The entities that do something, but are beside none of these zones, or are never seen because of their `when`.
pub fn unmet_entities(sketch: &Sketch, zones: &FxHashSet<ZoneId>, is_seen: impl Fn(EntityId) -> bool) -> Vec<Never> {
    let engine = sketch.engine();
    let world = sketch.engine().world;
    let mut never = Vec::new();
    for (id, entity) in world.entities.iter() {
        let answers = [Verb::Talk, Verb::Grab, Verb::Steal].into_iter().any(|verb| entity.answers_to(verb));
        let acts = answers
            || entity.destination().is_some()
            || matches!(&entity.kind, EntityKind::Thing(thing) if !thing.touch.is_empty());
        let is_hidden = answers && entity.when.is_some() && !is_seen(id);
        let is_near = || sketch.zones.beside(engine, id).iter().any(|(zone, _)| zones.contains(zone));
        if acts && (is_hidden || !is_near()) {
            never.push(Never { kind: "entity", name: world.address_of(Place::Entity(id)), span: entity.span });
        }
    }
    never
}

impl Search<'_, '_> {
    /// It lists nothing that can happen, but may miss some that cannot. Only an observing search knows of nodes and stages.
    pub fn never(&mut self) -> Result<Vec<Never>, Stop> {
        if self.halt().is_some() {
            return Ok(Vec::new());
        }
        let world = self.sketch.engine().world;
        let mut seen = FxHashSet::default();
        for &(point, relation, sight) in &self.model.sights {
            if !seen.contains(&sight) && !self.diagram.image(self.reach[point], relation).is_empty() {
                seen.insert(sight);
            }
        }
        let zone = |(_, point): (_, &ControlPoint)| match point {
            ControlPoint::Rest(scene) => self.sketch.zone_of(scene),
            _ => None,
        };
        let zones: FxHashSet<ZoneId> = self.reached().filter_map(zone).collect();
        let is_seen = |id| !self.sketch.keeps_sights || seen.contains(&Sight::Entity(id));
        let mut never = unmet_entities(&self.sketch, &zones, is_seen);
        if self.sketch.keeps_sights {
            let unseen = world.nodes.iter().filter(|(id, _)| !seen.contains(&Sight::Node(*id)));
            never.extend(unseen.filter_map(|(_, node)| {
                Some(Never { kind: "node", name: world.name_of_node(node)?, span: node.span })
            }));
            for (id, quest) in world.quests.iter() {
                let unseen = quest.stages.iter().filter(|(stage, _)| !seen.contains(&Sight::Stage(id, *stage)));
                never.extend(unseen.map(|(_, stage)| Never {
                    kind: "stage",
                    name: format!("{}/{}", quest.id, stage.id),
                    span: stage.span,
                }));
            }
        }
        self.check().map(|()| never)
    }

    /// A node or quest through which some action surely loops for ever.
    pub fn runaway(&mut self) -> Result<Option<Span>, Stop> {
        if !self.model.uncertainties.is_empty() || self.is_over_approximate() || !self.model.may_loop() {
            return Ok(None);
        }
        let ends = self.select(Set::ALL, |point| !matches!(point, ControlPoint::Within(_)));
        let ending = self.may_reach(&ends)?;
        let world = self.sketch.engine().world;
        let endless = self
            .reached()
            .filter(|&(id, _)| self.reach[id] != ending[id])
            .filter_map(|(_, point)| if let ControlPoint::Within(control) = point { Some(control) } else { None });
        Ok(endless.last().map(|control| control.span(world)))
    }
}
