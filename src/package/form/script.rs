//! Places, expressions, texts and effects. A string is the `id` of what it refers to.

use super::form;

/// A tile's x and y.
pub type Tile = (i32, i32);

/// Words and values, to be joined.
pub type Text = Vec<TextPart>;

form! {
    /// `map` counts in `maps`, and `entity` in that map's `entities`, from 0.
    pub enum Place {
        Map { map: usize },
        Tile { map: usize, at: Tile },
        Entity { map: usize, entity: usize },
        /// An address that only the game's own code can follow, as it was written.
        Outside(String),
    }

    /// Numbers are 32-bit floats.
    #[serde(untagged)]
    pub enum Value {
        Bool(bool),
        Number(f32),
        Text(String),
    }

    pub enum Expr {
        Value(Value),
        Variable(String),
        /// The name of what this entry of the quest's `names` stands for.
        NameOf(String),
        Not(Box<Expr>),
        Negate(Box<Expr>),
        /// Each operator in turn takes the value so far on its left, and its own operand on its right.
        Chain { first: Box<Expr>, then: Vec<(Operator, Expr)> },
        /// One of Yarn's built-in functions, or `lookup`.
        Builtin { name: String, arguments: Vec<Expr> },
        /// `dice`, `random`, `random_range` or `random_range_float`.
        Chance { name: String, arguments: Vec<Expr> },
        Host { name: String, arguments: Vec<Expr> },
        Has(String),
        Count(String),
        Started(String),
        Active(String),
        Done(String),
        Failed(String),
        Stage(String),
        At(Place),
        Gone(Place),
        Rep(String),
        Attribute(String),
        Health {},
    }

    #[derive(Clone, Copy, PartialEq)]
    pub enum Operator {
        And,
        Or,
        Xor,
        Equal,
        NotEqual,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
    }

    pub enum TextPart {
        Words(String),
        Show(Expr),
    }

    pub enum Effect {
        Give { item: String, count: Expr },
        Take { item: String, count: Expr },
        /// With an `operator`, the variable is its left operand, as in `+=`.
        Set { variable: String, operator: Option<Operator>, value: Expr },
        If { condition: Expr, then: Box<Effect> },
        Buy { item: String, price: Expr, currency: String },
        Say(Text),
        Start(String),
        /// With no `stage`, to the next one.
        Advance { quest: String, stage: Option<String> },
        Complete(String),
        Fail(String),
        Warp(Place),
        Remove(Place),
        Hurt(Expr),
        Heal(Expr),
        Rep { faction: String, change: Expr },
        Talk(String),
        /// A command of the game's own, and what the manifest says it amounts to.
        Host { command: Text, meaning: Option<Box<Effect>> },
    }
}
