//! Lowers the statements of one node to instructions.

use std::iter::Peekable;

use super::commands;
use super::declare::{read_case, read_declaration, read_enum};
use super::file::{Reader, is_name};
use super::hidden::{Condition, Member, candidates};
use super::lexer::{Arrow, Command, Token};
use super::line::{Guard, Said};
use crate::diagnostic::{Code, Span};
use crate::script::{DEEPEST_NESTING, Dialect, Effect, EffectKind, ExprKind, Ref, parse_effect, parse_text};
use crate::world::{Choice, Instruction, Label};

#[derive(Clone)]
pub struct Body {
    pub code: Vec<Instruction>,
    pub has_declarations: bool,
    /// It does nothing but show lines.
    pub only_wording: bool,
}

pub fn lower_body<'a>(tokens: Vec<Token<'a>>, node: &str, reader: &mut Reader<'a>) -> Body {
    let mut lowering = Lowering {
        code: Vec::with_capacity(tokens.len() + tokens.len() / 2),
        tokens: tokens.into_iter().peekable(),
        reader,
        node,
        returns: Vec::new(),
        depth: 0,
        unnamed: [0; 2],
        deeds: 0,
        has_declarations: false,
    };
    while lowering.tokens.peek().is_some() {
        lowering.block_to_dedent();
    }
    let returns = std::mem::take(&mut lowering.returns);
    lowering.land(returns);
    Body { code: lowering.code, has_declarations: lowering.has_declarations, only_wording: lowering.deeds == 0 }
}

struct Lowering<'a, 'r> {
    tokens: Peekable<std::vec::IntoIter<Token<'a>>>,
    reader: &'r mut Reader<'a>,
    node: &'r str,
    code: Vec<Instruction>,
    /// The gotos that lead to the node's end.
    returns: Vec<Label>,
    depth: usize,
    /// How many hidden variables of each kind were named by their order, for want of a line id.
    unnamed: [usize; 2],
    /// How many statements so far do more than show a line.
    deeds: usize,
    has_declarations: bool,
}

#[derive(Clone, Copy)]
enum Record {
    Once,
    Views,
}

fn closes_block(command: &Command) -> bool {
    matches!(command.keyword, "elseif" | "else" | "endif" | "endonce" | "endenum")
}

impl<'a> Lowering<'a, '_> {
    fn emit(&mut self, instruction: Instruction) -> Label {
        self.code.push(instruction);
        self.code.len() - 1
    }

    /// Keeps the place of an instruction whose labels are not yet known.
    fn slot(&mut self) -> Label {
        self.emit(Instruction::Stop)
    }

    /// Makes these tests and slots lead to the next instruction.
    fn land(&mut self, labels: impl IntoIterator<Item = Label>) {
        let here = self.code.len();
        for label in labels {
            match &mut self.code[label] {
                Instruction::Test { otherwise, .. } => *otherwise = here,
                slot => *slot = Instruction::Goto(here),
            }
        }
    }

    /// Only the first fault in the nesting is reported, as any later ones follow from it.
    fn misplaced(&mut self, span: Span, message: String, help: &str) {
        if !self.reader.broken {
            self.reader.fault_at(span, message, help);
        }
    }

    /// Lowers statements up to a dedent or a command that closes a block.
    fn block(&mut self) {
        self.depth += 1;
        let goes_on = |token: &Token| match token {
            Token::Command(command) => !closes_block(command),
            token => !matches!(token, Token::Dedent),
        };
        while let Some(token) = self.tokens.next_if(goes_on) {
            match token {
                Token::Command(command) if self.depth > DEEPEST_NESTING => {
                    self.too_deep(self.reader.span(command.whole))
                }
                Token::Item(_, said) if self.depth > DEEPEST_NESTING => self.too_deep(said.line.text.span),
                Token::Line(said) => self.line(*said),
                Token::Item(Arrow::Option, said) => self.options(*said),
                Token::Item(Arrow::LineGroup, said) => self.line_group(*said),
                Token::Command(command) => self.command(command),
                Token::Indent | Token::Dedent | Token::Gap(_) => {}
            }
        }
        self.depth -= 1;
    }

    fn too_deep(&mut self, span: Span) {
        self.reader
            .findings
            .add(Code::FileLimit, span, format!("this node nests more than {DEEPEST_NESTING} deep"))
            .help("move the inner part to a node of its own, and jump there");
        self.reader.broken = true;
        self.tokens.by_ref().for_each(drop);
    }

    fn block_to_dedent(&mut self) {
        self.block();
        while let Some(Token::Command(closer)) = self.tokens.next() {
            let message = format!("`<<{}>>` closes nothing here", closer.keyword);
            let help = "open its block above it; a block that starts outside an option must also end outside it";
            self.misplaced(self.reader.span(closer.whole), message, help);
            self.block();
        }
    }

    /// Takes the next command if it has this keyword.
    fn next_command(&mut self, keyword: &str) -> Option<Command<'a>> {
        match self.tokens.next_if(|token| matches!(token, Token::Command(command) if command.keyword == keyword))? {
            Token::Command(command) => Some(command),
            _ => None,
        }
    }

    fn next_bare(&mut self, keyword: &str) -> bool {
        self.next_command(keyword).map(|command| self.takes_nothing(command)).is_some()
    }

    fn takes_nothing(&mut self, command: Command<'a>) {
        if !command.rest.is_empty() {
            let help =
                if command.keyword == "else" { "for another condition, write `<<elseif …>>`" } else { "remove it" };
            self.reader.fault(command.rest, format!("nothing may follow `{}`", command.keyword), help);
        }
    }

    fn close(&mut self, opener: Command<'a>, closer: &str) {
        if !self.next_bare(closer) {
            let message = format!("this `<<{}>>` has no `<<{closer}>>`", opener.keyword);
            let help = "close it; inside an option, indent every line up to there, blank ones too";
            self.misplaced(self.reader.span(opener.whole), message, help);
        }
    }

    fn record_name(&mut self, record: Record, line_id: Option<&str>) -> String {
        line_id.map(|id| format!("line:{id}")).unwrap_or_else(|| {
            self.unnamed[record as usize] += 1;
            format!("{}#{}", self.node, self.unnamed[record as usize])
        })
    }

    fn condition(&mut self, guard: Guard, line_id: Option<&str>) -> Condition {
        let name = guard.once.map(|_| self.record_name(Record::Once, line_id));
        self.deeds += usize::from(name.is_some());
        Condition::of([guard], || name.unwrap_or_default(), &mut self.reader.declarations)
    }

    fn raise_once(&mut self, condition: &Condition) {
        self.code.extend(condition.once.iter().map(|flag| Instruction::Run(flag.raise())));
    }

    /// Emits the test of a guard, if it has one, for [`Self::land`] to finish.
    fn test(&mut self, guard: Guard, line_id: Option<&str>) -> Option<Label> {
        let mut condition = self.condition(guard, line_id);
        let test = self.emit(Instruction::Test { condition: condition.test.take()?, otherwise: 0 });
        self.raise_once(&condition);
        Some(test)
    }

    fn line(&mut self, said: Said) {
        let test = self.test(said.guard, said.id);
        self.emit(Instruction::Line(said.line));
        self.land(test);
    }

    /// Lowers a run of items with one kind of arrow, and gives the slot of the instruction that picks one.
    fn group(&mut self, arrow: Arrow, first: Said<'a>, mut begin_item: impl FnMut(&mut Self, Said<'a>)) -> Label {
        let picker = self.slot();
        let mut exits = Vec::new();
        let mut next = Some(first);
        while let Some(said) = next {
            // A jump to the end. Before the first item, it is taken when there is nothing to pick. Before the others,
            // it ends the previous item's body.
            exits.push(self.slot());
            begin_item(self, said);
            if self.tokens.next_if(|token| matches!(token, Token::Indent)).is_some() {
                if let Some(&Token::Gap(span)) = self.tokens.peek() {
                    self.reader.fault_at(span, "the indented line after this option is blank", "delete its spaces");
                }
                self.block_to_dedent();
            }
            next = match self.tokens.next_if(|token| matches!(token, Token::Item(next, _) if *next == arrow)) {
                Some(Token::Item(_, said)) => Some(*said),
                _ => None,
            };
        }
        self.land(exits);
        picker
    }

    fn options(&mut self, first: Said<'a>) {
        self.deeds += 1;
        let mut choices = Vec::new();
        let picker = self.group(Arrow::Option, first, |this, said| {
            let condition = this.condition(said.guard, said.id);
            let body = this.code.len();
            this.raise_once(&condition);
            choices.push(Choice { line: said.line, when: condition.test, body });
        });
        self.code[picker] = Instruction::Choose(choices);
    }

    fn line_group(&mut self, first: Said<'a>) {
        let deeds_before = self.deeds;
        let mut members = Vec::new();
        let picker = self.group(Arrow::LineGroup, first, |this, said| {
            let condition = this.condition(said.guard, said.id);
            let body = this.slot();
            this.raise_once(&condition);
            let name = this.record_name(Record::Views, said.id);
            members.push(Member { name, span: said.line.text.span, condition, body });
            this.emit(Instruction::Line(said.line));
        });
        let only_wording = self.deeds == deeds_before;
        let candidates = candidates(members, only_wording, &mut self.code, &mut self.reader.declarations);
        self.code[picker] = Instruction::Pick(candidates);
    }

    fn command(&mut self, command: Command<'a>) {
        self.deeds += usize::from(!matches!(command.keyword, "if" | "wait"));
        self.has_declarations |= matches!(command.keyword, "declare" | "enum");
        if let Some(guard) = Guard::read(command, self.reader) {
            return self.conditional(command, guard);
        }
        match command.keyword {
            "declare" => read_declaration(command, self.reader),
            "enum" => self.enumeration(command),
            "jump" | "detour" => self.jump(command),
            "call" => self.call(command),
            "return" => {
                self.takes_nothing(command);
                let slot = self.slot();
                self.returns.push(slot);
            }
            "stop" if command.rest.is_empty() => {
                self.emit(Instruction::Stop);
            }
            "case" => self.misplaced(
                self.reader.span(command.whole),
                "`<<case>>` stands outside an enum".to_owned(),
                "put it between `<<enum Name>>` and `<<endenum>>`",
            ),
            "local" => self.reader.fault(command.keyword, "Yarn reserves the word `local`", "use `declare`"),
            "" => self.reader.fault(command.whole, "this command is empty", "remove it"),
            _ => self.effect(command),
        }
    }

    /// `if` and `once` blocks.
    fn conditional(&mut self, opener: Command<'a>, guard: Guard) {
        let mut exits = Vec::new();
        let mut test = self.test(guard, None);
        self.block();
        while opener.keyword == "if"
            && let Some(branch) = self.next_command("elseif")
        {
            exits.push(self.slot());
            self.land(test);
            let condition = Some(self.reader.argument(branch));
            test = self.test(Guard { condition, once: None }, None);
            self.block();
        }
        if self.next_bare("else") {
            exits.push(self.slot());
            self.land(test.take());
            self.block();
        }
        self.land(exits.into_iter().chain(test));
        self.close(opener, if opener.keyword == "if" { "endif" } else { "endonce" });
    }

    fn enumeration(&mut self, opener: Command<'a>) {
        let mut cases = Vec::new();
        while let Some(case) = self.next_command("case") {
            cases.push(read_case(case, self.reader));
        }
        read_enum(opener, cases, self.reader);
        self.close(opener, "endenum");
    }

    fn jump(&mut self, command: Command<'a>) {
        let returns = command.keyword == "detour";
        let instruction = match command.rest.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some(title) => Instruction::Computed { title: self.reader.expression(title), returns },
            None if is_name(command.rest) => {
                let target = Ref::new(command.rest, self.reader.span(command.rest));
                if returns { Instruction::Detour(target) } else { Instruction::Jump(target) }
            }
            None => {
                let help = format!("write `<<{0} Title>>`, or `<<{0} {{$expression}}>>`", command.keyword);
                return self.reader.fault(command.whole, format!("`{}` needs one node's title", command.keyword), help);
            }
        };
        self.emit(instruction);
    }

    fn call(&mut self, command: Command<'a>) {
        let call = self.reader.argument(command);
        if !matches!(call.kind, ExprKind::Call(_) | ExprKind::Invalid) {
            self.reader.fault(command.rest, "`call` needs a function call", "write `<<call name(…)>>`");
        }
        self.emit(Instruction::Evaluate(call));
    }

    fn effect(&mut self, command: Command<'a>) {
        let snippet = self.reader.snippet(command.whole);
        // Every dialogue runner has `wait`, and a name that is computed can only be the game's.
        let effect = if command.keyword == "wait" || command.keyword.contains('{') {
            let command = parse_text(&snippet, Dialect::Yarn, &mut self.reader.findings);
            Effect { kind: EffectKind::Host { command, meaning: None }, span: snippet.span() }
        } else {
            parse_effect(&snippet, Dialect::Yarn, self.reader.host, &mut self.reader.findings)
        };
        if matches!(effect.kind, EffectKind::Host { .. }) {
            commands::check(command, self.reader);
        }
        self.emit(Instruction::Run(effect));
    }
}
