//! The language of conditions, effects and text: its trees, its parser and its type checker.
//!
//! Parsing leaves names as they were written. [`Checker`] later binds each one, in place, to an
//! index that a [`Scope`] supplies, so one tree serves the linter and the engine. Holds no game state.

mod address;
mod builtin;
mod check;
mod definition;
mod effect;
mod expr;
mod format;
mod function;
mod glob;
mod host;
mod language;
mod lexer;
mod markup;
mod markup_check;
mod name;
mod parse_effect;
mod parse_expr;
mod snippet;
mod test_library;
mod text;
mod value;

pub use address::{Address, AddressRole, Place, Target, Tile};
pub use builtin::{Builtin, Chance, Visits};
pub use check::{Checker, Scope};
pub use definition::{Definition, Definitions, Parameter};
pub use effect::{Effect, EffectKind};
pub use expr::{Call, Callee, Case, Expr, ExprKind, Query};
pub use function::Function;
pub use glob::{Glob, Globs};
pub use host::{Alias, Host, HostFunction, HostVariable};
pub use language::Language;
pub use lexer::quoted;
pub use markup::without_markup;
pub use markup_check::markup_fault;
pub use name::*;
pub use parse_effect::{is_effect, parse_effect};
pub use parse_expr::{DEEPEST_NESTING, Parser, parse_expr};
pub use snippet::Snippet;
pub use test_library::{test_function_signature, test_function_value};
pub use text::{Text, TextPart, parse_text};
pub use value::{BinaryOp, Type, Value};

/// Where a script was written. The two differ in a few points of syntax and in what must be declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// RON files, and properties in Tiled and LDtk.
    #[default]
    Native,
    Yarn,
}
