//! Valid AnyDice programs, made from the fuzzer's bytes. Random text seldom gets past the parser.

const VARIABLES: [&str; 4] = ["A", "B", "N", "X"];
/// Each name, with `?` for a parameter. All but the first few are built in.
const FUNCTIONS: [&str; 14] = [
    "roll",
    "twice ?",
    "add ? and ?",
    "pick ? ? ?",
    "highest ? of ?",
    "lowest ? of ?",
    "middle ? of ?",
    "highest of ? and ?",
    "count ? in ?",
    "? contains ?",
    "explode ?",
    "sort ?",
    "absolute ?",
    "maximum of ?",
];
const OWN_FUNCTIONS: usize = 5;
const OPERATORS: [&str; 14] = [
    "+", "-", "*", "/", "^", "@", "d", "=", "!=", "<", ">", "<=", "&", "|",
];
const SETTINGS: [&str; 3] = [
    "\"explode depth\" to 1",
    "\"maximum function depth\" to 3",
    "\"position order\" to \"lowest first\"",
];
const DEEPEST: u32 = 4;

/// A program in which every variable and function exists before it is used.
pub fn program_of(bytes: &[u8]) -> String {
    let mut writer = Writer(bytes.iter());
    let mut program = String::from("A: 1 B: d4 N: 2 X: {1..3}\n");
    for name in &FUNCTIONS[..4] {
        program += &format!("function: {} {{ result: A }}\n", writer.heading(name));
    }
    while writer.0.len() > 0 {
        program += &writer.statement(0, false);
    }
    program + "output A"
}

/// Each byte makes one choice. Once they run out, each choice is the first, which ends it.
struct Writer<'a>(std::slice::Iter<'a, u8>);

impl Writer<'_> {
    fn below(&mut self, count: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % count)
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn heading(&mut self, name: &str) -> String {
        let mut unused = VARIABLES.iter().cycle().skip(self.below(VARIABLES.len()));
        let word = |word| match word {
            "?" => format!(
                "{}{}",
                unused.next().unwrap(),
                self.pick(&["", ":n", ":s", ":d"])
            ),
            word => word.into(),
        };
        Vec::from_iter(name.split(' ').map(word)).join(" ")
    }

    fn block(&mut self, depth: u32, is_in_function: bool) -> String {
        let mut body: String = (0..self.below(4))
            .map(|_| self.statement(depth + 1, is_in_function))
            .collect();
        if is_in_function && self.below(3) < 2 {
            body += &format!("result: {}", self.expression(depth));
        }
        format!("{{ {body} }}")
    }

    fn statement(&mut self, depth: u32, is_in_function: bool) -> String {
        let kinds = if depth >= DEEPEST {
            1
        } else if is_in_function {
            4
        } else {
            7
        };
        let (variable, value) = (self.pick(&VARIABLES), self.expression(depth));
        let text = match self.below(kinds) {
            0 => format!("{variable}: {value}"),
            1 => format!("if {value} {}", self.block(depth, is_in_function)),
            2 => {
                let [then, otherwise] = [(); 2].map(|()| self.block(depth, is_in_function));
                format!("if {value} {then} else {otherwise}")
            }
            3 => format!(
                "loop {variable} over {{{value}}} {}",
                self.block(depth, is_in_function)
            ),
            4 => format!("output {value} named \"[{variable}]\""),
            5 => format!("set {}", self.pick(&SETTINGS)),
            _ => {
                let name = self.pick(&FUNCTIONS[..OWN_FUNCTIONS]);
                format!(
                    "function: {} {}",
                    self.heading(name),
                    self.block(depth, true)
                )
            }
        };
        text + "\n"
    }

    fn expression(&mut self, depth: u32) -> String {
        let inner = |writer: &mut Self| writer.expression(depth + 1);
        match self.below(if depth >= DEEPEST { 3 } else { 8 }) {
            0 => self.below(7).to_string(),
            1 => self.pick(&VARIABLES).into(),
            2 => format!("{}d{}", 1 + self.below(3), 1 + self.below(6)),
            3 => format!(
                "({} {} {})",
                inner(self),
                self.pick(&OPERATORS),
                inner(self)
            ),
            4 => format!("({} {})", self.pick(&["-", "!", "#", "d"]), inner(self)),
            5 => format!("{{{}, {}:{}}}", inner(self), inner(self), self.below(3)),
            6 => format!("{{{}..{}}}", self.below(4), self.below(6)),
            _ => {
                let name = self.pick(&FUNCTIONS);
                let word = |word| match word {
                    "?" => format!("({})", inner(self)),
                    word => String::from(word),
                };
                format!("[{}]", Vec::from_iter(name.split(' ').map(word)).join(" "))
            }
        }
    }
}
