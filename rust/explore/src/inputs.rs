//! Puts a replayed input into words and Java, and gives it its source and verdict.

use propcov_classfile::{Class, Constant, Method, Op, Origin};
use propcov_model::{BoundKind, Constraints, Departure, Flaky, Input, LiftedBound, Location, Source, Verdict};
use propcov_syntax::declaration::Declaration;
use propcov_syntax::literal::quoted;

use crate::Explorer;
use crate::bound;
use crate::declared::Judge;
use crate::journal::{Failure, Lifted, Replay};
use crate::jvms::Searched;
use crate::precondition::{self, Crossed, Thrower};
use crate::recipe::{Kind, Recipe, grouped};

pub(crate) struct Inputs<'a, 'p> {
    pub explorer: &'a Explorer<'a, 'p>,
    pub searched: &'a Searched<'a, 'p>,
}

/// `Ledger.java:12`
pub(crate) fn place(at: &Location) -> String {
    format!("{}:{}", at.file.rsplit('/').next().unwrap_or_default(), at.line)
}

impl<'p> Inputs<'_, 'p> {
    /// All of an input but its new lines and its file.
    pub(crate) fn tell(&self, arguments: &Recipe, replay: &Replay) -> Input {
        let (lifted, crossed): (Vec<_>, Vec<_>) = replay.lifted.iter().map(|it| self.locate(it)).unzip();
        let source = match &lifted[..] {
            [] => Source::Own,
            [only] if only.kind != BoundKind::Special => Source::Lifted,
            _ => Source::Direct,
        };
        let (thrown_at, thrower) = replay.failure.as_ref().and_then(|it| self.thrower(it)).unzip();
        let thrower = thrower.unwrap_or_default();
        let precondition =
            replay.failure.as_ref().and_then(|it| precondition::broken(it, &thrower, &crossed, replay.is_malformed));
        let verdict = match (&replay.failure, &precondition, source) {
            (None, ..) => Verdict::Confirmed,
            (_, Some(_), _) => Verdict::DeadEnd,
            (_, _, Source::Own) => Verdict::Counterexample,
            _ => Verdict::FailsOutside,
        };
        let (constraints, departures) = self.departures(arguments, &replay.lifted, &lifted);
        let example = (!arguments.any(&|part| part.kind == Kind::Kept)).then(|| self.example(arguments));
        // The example shows the rest.
        let is_named = |index: usize| lifted.iter().any(|it| it.parameter == index);
        let names_all = example.is_none() || lifted.is_empty() || arguments.items.len() <= 2;
        Input {
            summary: self.summary(arguments, |index| names_all || is_named(index)),
            arguments: arguments.items.iter().map(|argument| argument.java(self.package())).collect(),
            example,
            failure: replay.failure.as_ref().map(|it| it.cause.clone()),
            stack_trace: replay.failure.as_ref().and_then(|it| it.stack_trace.clone()),
            signature: replay.failure.as_ref().map(|it| it.signature.clone()),
            flaky: (replay.failures > 0 && replay.passes > 0)
                .then_some(Flaky { failures: replay.failures, runs: replay.runs }),
            source: Some(source),
            verdict: Some(verdict),
            constraints,
            departures,
            lifted,
            precondition,
            thrown_at,
            ..Input::default()
        }
    }

    pub(crate) fn summary(&self, arguments: &Recipe, is_named: impl Fn(usize) -> bool) -> String {
        let each = self.names().into_iter().zip(&arguments.items).enumerate().filter(|(index, _)| is_named(*index));
        each.map(|(_, (name, it))| format!("{name} = {}", it.words(self.package()))).collect::<Vec<_>>().join(", ")
    }

    fn method(&self) -> &'p Method {
        self.searched.subject.leads.reach.methods[0].method
    }

    fn package(&self) -> &str {
        self.searched.subject.result.property.class.rsplit_once('.').map_or("", |(package, _)| package)
    }

    fn names(&self) -> Vec<String> {
        let (program, method) = (self.explorer.program, self.method());
        let mut slot = usize::from(!method.access.is_static());
        let named = program.signature(method.descriptor).types.iter().enumerate().map(|(index, ty)| {
            let local = method.code.as_ref().and_then(|code| code.local(slot as u16, 0));
            slot += ty.slots();
            local.map_or_else(|| format!("argument {}", index + 1), |local| program.text(local.name).to_owned())
        });
        named.collect()
    }

    /// The class's file, and its text if that can be read.
    fn source(&self, class: Option<&Class>) -> (String, String) {
        let found = class.and_then(|class| self.explorer.scorer.source(class).ok());
        found.map(|(key, file)| (key, file.text.unwrap_or_default())).unwrap_or_default()
    }

    pub(crate) fn bound(&self, lifted: &Lifted) -> LiftedBound {
        self.locate(lifted).0
    }

    fn locate<'l>(&self, lifted: &'l Lifted) -> (LiftedBound, Crossed<'l>) {
        let (program, method) = (self.explorer.program, self.method());
        let (own_file, own_text) = self.source(program.class(method.class));
        let first_line = method.code.as_ref().and_then(|code| code.line(0)).unwrap_or_default();
        let declaration = Declaration::find(&own_text, program.text(method.name), first_line);
        let declared = declaration.and_then(|it| bound::declared(&own_text, &it, lifted));
        let (line, annotation) = declared.unwrap_or((first_line, None));
        let setter = bound::setter(lifted);
        let (at, name, text) = match setter.or(lifted.calls.first().filter(|_| annotation.is_none())) {
            Some(call) => {
                let (file, text) = self.source(program.class(program.sym(&call.class)));
                (Location { file, line: call.line }, setter.map(|it| it.callee.clone()), text)
            }
            None => (Location { file: own_file, line }, annotation, own_text.clone()),
        };
        let line = text.lines().nth((at.line as usize).saturating_sub(1)).unwrap_or_default().to_owned();
        let constant = self.constant(lifted, &[&text, &own_text]);
        let crossed = Crossed { lifted, place: place(&at), line, constant };
        let Lifted { parameter, kind, is_upper, limit, value, .. } = lifted.clone();
        (LiftedBound { at, name, parameter, kind, is_upper, limit, value }, crossed)
    }

    /// The compiler puts a constant's value in its place, so only the sources show that a bound stands for one.
    fn constant(&self, lifted: &Lifted, sources: &[&str]) -> Option<String> {
        let (program, limit) = (self.explorer.program, lifted.limit.parse::<i128>().ok()?);
        let (drawn, outward) = (lifted.value.parse::<i128>().ok()?, if lifted.is_upper { 1 } else { -1 });
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let classes = program.project_classes().filter(|class| class.origin == Origin::Main);
        classes.flat_map(|class| &class.fields).find_map(|field| {
            let value = match field.constant? {
                Constant::Int(value) => i128::from(value),
                Constant::Long(value) => i128::from(value),
                _ => return None,
            };
            let (class, name) = (program.text(field.class).rsplit(['/', '$']).next()?, program.text(field.name));
            let names =
                |text: &&str| [class, name].iter().all(|word| text.split(|c| !is_word(c)).any(|it| it == *word));
            let is_bound = value == limit || value == limit + outward;
            // A generator may keep well inside a limit that it knows of.
            let is_passed =
                (value - limit) * outward > 0 && (drawn - value) * outward > 0 && names_a_limit(name, lifted.is_upper);
            let is_it = (is_bound || is_passed) && !field.access.is_private() && sources.iter().any(names);
            is_it.then(|| format!("{class}.{name}"))
        })
    }

    fn thrower(&self, failure: &Failure) -> Option<(Location, Thrower)> {
        let (program, frame) = (self.explorer.program, failure.frame.as_ref()?);
        let class = program.class_named(&frame.class)?;
        let thrown = failure.lineage.first()?.replace('.', "/");
        let makes = |op: &Op| matches!(op, Op::Invoke(_, it) if program.text(it.name) == "<init>" && program.text(it.class) == thrown);
        let makes_it = class
            .methods
            .iter()
            .filter_map(|method| method.code.as_ref())
            .any(|code| (0..).zip(code.ops.iter()).any(|(at, op)| makes(op) && code.line(at) == Some(frame.line)));
        let at = Location { file: self.source(Some(class)).0, line: frame.line };
        let thrower = Thrower { place: place(&at), is_in_main: class.origin == Origin::Main, makes_it };
        Some((at, thrower))
    }

    /// Annotations are judged by the value, and a generator's calls by the draw.
    fn departures(
        &self,
        arguments: &Recipe,
        draws: &[Lifted],
        bounds: &[LiftedBound],
    ) -> (Constraints, Vec<Departure>) {
        let framework = &self.searched.subject.result.property.framework;
        let (judge, names) = (Judge { package: self.package(), is_jqwik: framework == "jqwik" }, self.names());
        let domains = self.searched.journal.observed.as_ref().map_or(&[][..], |it| &it.parameters.inner);
        let (mut constraints, mut departures) = (Constraints::Within, Vec::new());
        for (draw, bound) in draws.iter().zip(bounds) {
            let (name, index) = (names.get(bound.parameter).map_or("", String::as_str), bound.parameter);
            let declared = arguments.items.get(index).zip(domains.get(index)).filter(|_| draw.calls.is_empty());
            let standing = declared.map(|(argument, domain)| judge.argument(name, argument, domain));
            match standing.filter(|standing| !standing.departures.is_empty()) {
                Some(standing) => {
                    constraints = constraints.max(standing.constraints);
                    let new = Vec::from_iter(standing.departures.into_iter().filter(|it| !departures.contains(it)));
                    departures.extend(new);
                }
                None => {
                    let is_written = bound.name.is_some();
                    constraints = constraints.max(if is_written { Constraints::Outside } else { Constraints::Unknown });
                    departures.push(Departure { text: drawn_past(name, bound), wider: None });
                }
            }
        }
        (constraints, departures)
    }

    fn example(&self, arguments: &Recipe) -> String {
        let (program, property) = (self.explorer.program, &self.searched.subject.result.property);
        let throws = match &self.method().throws[..] {
            all if all.iter().any(|class| program.text(*class) == "java/lang/Throwable") => " throws Throwable",
            [] if !arguments.any(&|part| part.throws) => "",
            _ => " throws Exception",
        };
        let (annotation, head, verb) = match property.descriptor.rsplit(')').next() {
            _ if property.framework != "jqwik" => ("org.junit.Test", "public void", ""),
            Some("Z" | "Ljava/lang/Boolean;") => ("net.jqwik.api.Example", "boolean", "return "),
            _ => ("net.jqwik.api.Example", "void", ""),
        };
        let (name, arguments) = (&property.method, arguments.java(self.package()));
        format!("@{annotation}\n{head} {name}Example(){throws} {{\n  {verb}{name}({arguments});\n}}")
    }
}

fn names_a_limit(constant: &str, is_upper: bool) -> bool {
    let words: &[&str] = if is_upper { &["max", "limit"] } else { &["min"] };
    words.iter().any(|word| constant.to_ascii_lowercase().contains(word))
}

fn drawn_past(parameter: &str, bound: &LiftedBound) -> String {
    let (who, verb) =
        (bound.name.as_deref().unwrap_or("the generator"), if bound.is_upper { "stops" } else { "starts" });
    let (value, limit) = (grouped(&bound.value), grouped(&bound.limit));
    match bound.kind {
        BoundKind::Number => format!("a number drawn for {parameter} is {value}, and {who} {verb} at {limit}"),
        BoundKind::Size => format!("a size drawn for {parameter} is {value}, and {who} {verb} at {limit}"),
        BoundKind::Character => {
            let code: u32 = bound.value.parse().unwrap_or_default();
            let shown = u16::try_from(code).map_or_else(|_| format!("U+{code:X}"), |unit| quoted([unit], '\''));
            format!("a character drawn for {parameter} is {shown}, which {who} leaves out")
        }
        BoundKind::Special => format!("{parameter} is a value that its generator never makes"),
    }
}
