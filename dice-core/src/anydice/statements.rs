//! Compiles statements.

use super::code::{Code, Function, Instruction, NamePiece, Type, Variable};
use super::compiler::Compiler;
use super::tokens::{Kind, Token, is_in_variable, syntax};
use crate::Result;
use crate::error::quote;

impl<'a> Compiler<'a> {
    pub fn program(mut self) -> Result<Code<'a>> {
        while self.peek().kind != Kind::End {
            self.statement()?;
        }
        Ok(self.code)
    }

    fn statement(&mut self) -> Result<()> {
        let first = self.peek();
        let misplaced = |message: &str, hint| {
            Err(syntax(format!("{} {message}", quote(first.text)))
                .at(first.span())
                .with_hint(hint))
        };
        match (first.text, self.function.is_some()) {
            ("output" | "set" | "function", true) => {
                misplaced("cannot stand inside a function", "close the function with `}` first; it gives its value with `result: …`")
            }
            ("result", false) => misplaced("can stand only inside a function", "show a value with `output …`"),
            ("output", _) => self.output(),
            ("set", _) => self.setting(),
            ("function", _) => self.definition(),
            ("result", _) => self.result(),
            ("if", _) => self.conditional(),
            ("loop", _) => self.repetition(),
            _ if first.kind == Kind::Variable => self.assignment(),
            (text, is_in_function) => Err(self.expected(
                "a statement",
                match (text, self.ahead(1).text) {
                    ("}" | ")" | "]", _) => "nothing is open that this could close",
                    ("else", _) => "`else` follows the `}` of an `if`",
                    (_, ":" | "=") if first.kind == Kind::Word => "a variable's name is in capitals: `BONUS: 3`",
                    _ if is_in_function => "a function gives its value with `result: …`",
                    _ => "to show a value, start with `output`; to use two, put an operator between them",
                },
            )),
        }
    }

    /// Compiles `{…}`, and gives the variables that only it is sure to have.
    fn block(&mut self) -> Result<Vec<Variable>> {
        let (opening, known) = (self.peek(), self.bound.len());
        self.expect(
            "{",
            "a body stands between `{` and `}`, even if it is one line",
        )?;
        self.nested(|this| {
            while this.peek().text != "}" && this.peek().kind != Kind::End {
                this.statement()?;
            }
            this.close(opening, "}", "")
        })?;
        Ok(self.bound.drain(known..).collect())
    }

    fn assignment(&mut self) -> Result<()> {
        let name = self.take();
        self.expect(
            ":",
            "assign with a colon, as in `BONUS: 3`; keywords are in lower case",
        )?;
        self.expression()?;
        let variable = self.assigned(name.text);
        self.emit(Instruction::Store(variable), name.span());
        Ok(())
    }

    fn result(&mut self) -> Result<()> {
        let keyword = self.take();
        self.expect(":", "write `result: …`")?;
        self.expression()?;
        self.emit(Instruction::Result, self.since(keyword.start));
        match self.peek().text {
            "}" | "" => Ok(()),
            _ => Err(self.expected("`}`", "`result` must be the last statement of its block")),
        }
    }

    fn conditional(&mut self) -> Result<()> {
        let (mut exits, mut branches) = (Vec::new(), Vec::new());
        while self.eat("if") {
            let condition = self.expression()?;
            let skip = self.emit(Instruction::JumpUnless(0), condition.clone());
            branches.push(self.block()?);
            if !self.eat("else") {
                self.land(skip);
                branches.clear();
                break;
            }
            exits.push(self.emit(Instruction::Jump(0), condition));
            self.land(skip);
            if self.peek().text != "if" {
                branches.push(self.block()?);
                break;
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        let in_all = branches.into_iter().reduce(|mut common, branch| {
            common.retain(|variable| branch.contains(variable));
            common
        });
        self.bound.extend(in_all.into_iter().flatten());
        Ok(())
    }

    fn repetition(&mut self) -> Result<()> {
        const FORM: &str = "a loop is `loop N over {1..6} { … }`";
        self.take();
        let name = self.expect_kind(Kind::Variable, "a variable", FORM)?;
        self.expect("over", FORM)?;
        let span = self.expression()?;
        self.emit(Instruction::Number(0), span.clone());
        let known = self.bound.len();
        let variable = self.assigned(name.text);
        let top = self.emit(Instruction::Loop { variable, exit: 0 }, span.clone());
        self.block()?;
        self.bound.truncate(known);
        self.emit(Instruction::Jump(top), span);
        self.land(top);
        Ok(())
    }

    fn output(&mut self) -> Result<()> {
        let keyword = self.take();
        self.expression()?;
        let mut name = None;
        if self.eat("named") {
            let text = self.expect_kind(
                Kind::Quoted,
                "a name in quotes",
                "write `named \"my roll\"`",
            )?;
            name = Some(self.name_pieces(text));
        }
        self.emit(Instruction::Output(name), self.since(keyword.start));
        Ok(())
    }

    fn name_pieces(&mut self, name: Token<'a>) -> Box<[NamePiece]> {
        let mut pieces = Vec::new();
        for (index, piece) in name.text.trim_matches('"').split('[').enumerate() {
            match piece.split_once(']') {
                _ if index == 0 => pieces.push(NamePiece::Text(piece.into())),
                Some((inner, rest)) if !inner.is_empty() && inner.chars().all(is_in_variable) => {
                    pieces.extend([
                        NamePiece::Variable(self.variable(inner)),
                        NamePiece::Text(rest.into()),
                    ]);
                }
                _ => pieces.push(NamePiece::Text(format!("[{piece}"))),
            }
        }
        pieces.into()
    }

    fn setting(&mut self) -> Result<()> {
        const FORM: &str = "a setting is `set \"explode depth\" to 3`";
        let keyword = self.take();
        let setting = self
            .expect_kind(Kind::Quoted, "a setting's name in quotes", FORM)?
            .content()
            .into();
        self.expect("to", FORM)?;
        let text = match self.peek().kind {
            Kind::Quoted => Some(self.take().content().into()),
            _ => self.expression().map(|_| None)?,
        };
        self.emit(
            Instruction::Set { setting, text },
            self.since(keyword.start),
        );
        Ok(())
    }

    fn definition(&mut self) -> Result<()> {
        let keyword = self.take();
        self.expect(
            ":",
            "a function is `function: double N:n { result: 2 * N }`",
        )?;
        let mut function = self.heading()?;
        let span = self.since(keyword.start);
        self.emit(Instruction::Define(self.code.functions.len()), span.clone());
        let over_body = self.emit(Instruction::Jump(0), span.clone());
        function.start = self.code.instructions.len();
        self.bound = function.parameters.iter().copied().collect();
        self.function = Some(function);
        self.block()?;
        self.emit(Instruction::NoResult, span);
        self.land(over_body);
        self.code.functions.extend(self.function.take());
        // The parameters mean nothing to the blocks around the definition.
        self.bound.clear();
        Ok(())
    }

    fn heading(&mut self) -> Result<Function> {
        let (mut function, mut words) = (Function::default(), Vec::new());
        while self.peek().text != "{" {
            if self.peek().kind == Kind::Word || self.peek().text == "d" {
                words.push(self.take().text);
                continue;
            }
            let hint = "a function's name has only lower-case words and PARAMETERS, with no digits or commas";
            let name = self.expect_kind(Kind::Variable, "a word, a parameter or `{`", hint)?;
            words.push("?");
            function.parameters.push(self.variable(name.text));
            function.types.push(if self.eat(":") {
                self.parameter_type()?
            } else {
                Type::Any
            });
        }
        function.signature = self.signature(&words);
        Ok(function)
    }

    fn parameter_type(&mut self) -> Result<Type> {
        let types = [
            ("n", Type::Number),
            ("s", Type::Sequence),
            ("d", Type::Dice),
            ("?", Type::Any),
        ];
        let found = types.into_iter().find(|(letter, _)| self.eat(letter));
        let hint = "`n` is a number, `s` a sequence and `d` dice";
        found
            .map(|(_, found)| found)
            .ok_or_else(|| self.expected("a type", hint))
    }
}
