//! Names as authors write them, and the indices that they stand for.

use std::borrow::Cow;
use std::sync::OnceLock;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::diagnostic::Span;

/// An index into one of the world's tables.
pub trait Id: Copy + Eq + std::hash::Hash {
    fn new(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl Id for $name {
            fn new(index: usize) -> Self {
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    ActorId,
    AnimationTableId,
    ConversationId,
    /// Counts through all maps, in file order within each.
    EntityId,
    FactionId,
    HostFunctionId,
    ItemId,
    MapId,
    NameBankId,
    /// One Yarn project.
    NamespaceId,
    /// Counts through all conversations.
    NodeId,
    QuestId,
    SpriteId,
    /// Counts within one quest.
    StageId,
    VariableId,
}

/// A use of a name. Linking binds it; it stays unbound if the name is unknown or its file is broken.
#[derive(Clone, Debug, PartialEq)]
pub struct Ref<I> {
    pub name: String,
    pub span: Span,
    id: OnceLock<I>,
}

impl<I: Copy> Ref<I> {
    pub fn new(name: &str, span: Span) -> Ref<I> {
        Ref { name: normalized(name).into_owned(), span, id: OnceLock::new() }
    }

    pub fn id(&self) -> Option<I> {
        self.id.get().copied()
    }

    pub fn bind(&self, id: Option<I>) {
        if let Some(id) = id {
            self.id.get_or_init(|| id);
        }
    }
}

/// A name in Unicode NFC, the form in which all names compare.
pub fn normalized(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect() }
}
