//! Puts a replayed input into words and Java, and gives it its source and verdict.

use propcov_classfile::{Class, Method};
use propcov_model::{
    BoundKind, Constraints, Exploration, Flaky, Input, LiftedBound, Location, Omission, Source, Told, Verdict,
};
use propcov_syntax::{Language, Parsed};

use crate::blame::{self, Crossed, Evidence};
use crate::check::Check;
use crate::code::{Java, Names};
use crate::contrast::Contrast;
use crate::example::{Argument, Call, Callee, Example};
use crate::journal::{Frame, Lifted, Replay};
use crate::jvms::Searched;
use crate::limits::Limits;
use crate::recipe::{Kind, Recipe};
use crate::{Explorer, afar, bound, thrown};

pub(crate) struct Inputs<'a, 'p> {
    pub explorer: &'a Explorer<'a, 'p>,
    pub searched: &'a Searched<'a, 'p>,
    pub contrast: &'a Contrast<'a, 'p>,
    pub limits: &'a Limits<'a>,
}

impl<'p> Inputs<'_, 'p> {
    /// All of an input but its file.
    pub(crate) fn tell(&self, arguments: &Recipe, replay: &Replay) -> Input {
        let (lifted, crossed): (Vec<_>, Vec<_>) =
            replay.lifted.iter().map(|it| self.locate(it, arguments, replay.body)).unzip();
        let source = match &lifted[..] {
            [] => Source::Own,
            [only] if only.kind.is_shape() => Source::Widened,
            [only] if only.kind != BoundKind::Special => Source::Lifted,
            _ => Source::Direct,
        };
        let standing = |it: &LiftedBound| if it.name.is_some() { Constraints::Outside } else { Constraints::Unknown };
        let example = self.example(arguments, replay);
        // The example shows the rest.
        let is_named = |index: usize| lifted.iter().any(|it| it.parameter == index);
        let names_all = example.is_err() || lifted.is_empty() || arguments.items.len() <= 2;
        let covers = self.contrast.new_lines(replay);
        let input = Input {
            summary: self.summary(arguments, replay.body, |index| names_all || is_named(index)),
            arguments: arguments.items.iter().map(|it| Java::inline(it, Names::within(self.class()))).collect(),
            omission: example.as_ref().err().copied(),
            example: example.ok(),
            new_lines: covers.len(),
            covers: Some(covers),
            source: Some(source),
            verdict: Some(Verdict::Confirmed),
            constraints: lifted.iter().map(standing).max().unwrap_or_default(),
            lifted,
            ..Input::default()
        };
        let Some(failure) = &replay.failure else { return input };

        let (thrown_at, names) = (failure.frames.first().and_then(|it| self.place(it)), self.names(replay.body));
        let is_drawn = |operand: &String| {
            let draws = replay.lifted.iter().filter_map(|it| it.value.parse::<i128>().ok()).filter(|it| it.abs() > 2);
            operand.parse::<i128>().is_ok_and(|operand| draws.into_iter().any(|draw| (draw - operand).abs() <= 1))
        };
        let is_odd =
            |part: &Recipe| part.kind == Kind::Number && part.text.parse::<f64>().is_ok_and(|it| !it.is_finite());
        let is_quoted = |lifted: &Lifted| {
            let character = lifted.value.parse().ok().and_then(char::from_u32);
            lifted.kind == BoundKind::Character
                && character.is_some_and(|it| !it.is_ascii() && failure.cause.contains(it))
        };
        let is_shared = |probe| self.contrast.runs_in_main(replay, probe);
        let own_lines = self.contrast.only_failing(replay);
        let (verdict, reason) = blame::judge(&Evidence {
            crossed,
            thrown: thrown::read(self.explorer.program, failure),
            thrown_at: thrown_at.clone(),
            is_malformed: replay.is_malformed,
            overflow: replay.overflows.first().and_then(|it| self.place(it)),
            compared_the_draw: replay.last_compared.iter().any(is_drawn) || replay.lifted.iter().any(is_quoted),
            stops_refusing: self.contrast.stops_refusing(replay),
            known_limit: replay.lifted.iter().find_map(|it| self.limits.passed_by(it, is_shared)),
            own_throw: self.contrast.own_throw(replay),
            runs_own_lines: !own_lines.is_empty(),
            others_cover_them: own_lines.iter().all(|at| self.explorer.covered.contains(at)),
            is_thrown_in_passing: thrown_at.as_ref().is_some_and(|at| self.explorer.covered.contains(at)),
            is_only_carried: !arguments.any(&is_odd) || !self.contrast.calculates(replay),
            is_only_held: self.contrast.only_holds(replay),
            failed_afterwards: failure.is_afterwards,
        });
        Input {
            failure: Some(failure.cause.clone()),
            stack_trace: failure.stack_trace.clone(),
            signature: Some(failure.signature.clone()),
            flaky: (replay.passes > 0).then_some(Flaky { failures: replay.failures, runs: replay.runs }),
            is_endless: failure.is_endless,
            branch: self.contrast.branch(replay),
            only_failing: own_lines,
            irrelevant: replay.irrelevant.iter().filter_map(|index| names.get(*index).cloned()).collect(),
            verdict: Some(verdict),
            reason: reason.map(Told::Facts),
            thrown_at,
            ..input
        }
    }

    pub(crate) fn summary(&self, arguments: &Recipe, body: usize, is_named: impl Fn(usize) -> bool) -> String {
        let each = self.names(body).into_iter().zip(&arguments.items).enumerate().filter(|(index, _)| is_named(*index));
        each.map(|(_, (name, it))| format!("{name} = {}", it.words(self.class()))).collect::<Vec<_>>().join(", ")
    }

    fn method(&self) -> &'p Method {
        self.searched.subject.openings.reach.methods[0].method
    }

    fn class(&self) -> &str {
        &self.searched.subject.result.property.class
    }

    /// Of the inputs of one of the property's bodies.
    pub(crate) fn names(&self, body: usize) -> Vec<String> {
        if let Some(body) = self.searched.subject.result.property.bodies.get(body) {
            return body.inputs.clone();
        }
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

    pub(crate) fn bound(&self, lifted: &Lifted, arguments: Option<&Recipe>, body: usize) -> LiftedBound {
        self.locate(lifted, arguments.unwrap_or(&Recipe::default()), body).0
    }

    fn place(&self, frame: &Frame) -> Option<Location> {
        let class = self.explorer.program.class_named(&frame.class)?;
        Some(Location { file: propcov_coverage::file_key(self.explorer.program, class), line: frame.line })
    }

    fn locate<'l>(&self, lifted: &'l Lifted, arguments: &Recipe, body: usize) -> (LiftedBound, Crossed<'l>) {
        let (program, method, names) = (self.explorer.program, self.method(), self.names(body));
        let (own_file, own_text) = self.source(program.class(method.class));
        // A suspending lambda has its lines in another method.
        let methods = std::iter::once(method).chain(program.class(method.class).into_iter().flat_map(|it| &it.methods));
        let mut codes = methods.filter_map(|it| it.code.as_ref());
        let first_line = codes.find_map(|code| (0..code.ops.len() as u32).find_map(|at| code.line(at))).unwrap_or(1);
        let declaration =
            Parsed::new(&own_file, &own_text).and_then(|it| it.method(program.text(method.name), first_line));
        let declared = declaration.as_ref().and_then(|it| bound::declared(&own_text, it, lifted));
        let is_afar = lifted.calls.is_empty() && declared.as_ref().is_some_and(|it| it.name.is_none());
        let parameter = declaration.as_ref().filter(|_| is_afar).and_then(|it| it.parameters.get(lifted.parameter));
        let afar = parameter.and_then(|it| afar::find(self.explorer, method, &own_text[it.range.clone()], lifted));
        let (own_file, own_text, declared) =
            afar.map_or((own_file, own_text, declared), |(file, text, it)| (file, text, Some(it)));
        let setter = bound::setter(lifted);
        let call = setter.or(lifted.calls.first().filter(|_| declared.as_ref().is_none_or(|it| it.name.is_none())));
        let (at, name, text) = match call {
            Some(call) => {
                let (file, text) = self.source(program.class(program.sym(&call.class)));
                (Location { file, line: call.line }, setter.map(|it| it.callee.clone()), text)
            }
            None => {
                let at = Location { file: own_file, line: declared.as_ref().map_or(first_line, |it| it.line) };
                (at, declared.as_ref().and_then(|it| it.name.clone()), own_text)
            }
        };
        let (annotation, wider) = declared.filter(|_| call.is_none()).map(|it| (it.text, it.wider)).unwrap_or_default();
        let line = text.lines().nth((at.line as usize).saturating_sub(1)).unwrap_or_default().to_owned();
        let meets = lifted.meets.and_then(|index| names.get(index).cloned());
        let crossed = Crossed { lifted, at: at.clone(), line, is_written: name.is_some(), meets };
        let Lifted { parameter, kind, is_upper, limit, value, last_holding, first_failing, .. } = lifted.clone();
        let is_whole = arguments.items.get(parameter).is_some_and(|argument| match kind {
            BoundKind::Size => argument.length.to_string() == value && argument.kind != Kind::Kept,
            _ => argument.kind == Kind::Number && argument.text.parse::<f64>().ok() == value.parse().ok(),
        });
        let parameter_name = names.get(parameter).map_or("a sample", String::as_str).to_owned();
        let bound = LiftedBound {
            at,
            name,
            parameter,
            kind,
            is_upper,
            limit,
            value,
            parameter_name,
            is_whole,
            annotation,
            wider,
            last_holding,
            first_failing,
        };
        (bound, crossed)
    }

    pub(crate) fn rename_examples(&self, found: &mut Exploration) {
        let (_, source) = self.source(self.explorer.program.class_named(self.class()));
        let told = found.failures.iter_mut().chain(found.witnesses.iter_mut().map(|it| &mut it.input));
        let others =
            found.edges.iter_mut().chain(&mut found.refused).chain(found.ruled_out.iter_mut().map(|it| &mut it.input));
        self.explorer.examples.rename(&self.searched.subject.result.property, told.chain(others), &source);
    }

    /// The test to paste.
    fn example(&self, arguments: &Recipe, replay: &Replay) -> Result<String, Omission> {
        let (program, subject) = (self.explorer.program, self.searched.subject);
        // A call does not repeat what its body has sampled.
        let is_sampled = replay.lifted.iter().any(|it| it.parameter >= arguments.items.len());
        if is_sampled || arguments.any(&|part| part.kind == Kind::Kept) {
            return Err(Omission::NoExpression);
        }
        let (property, body) = (subject.result.property.clone(), replay.body);
        let (file, source) = self.source(program.class_named(self.class()));
        let language = Language::of(&file).ok_or(Omission::NoSource)?;
        let call = if property.bodies.is_empty() {
            let reached = subject.openings.reach.methods.iter().map(|it| it.method);
            Call::Method(Callee::of(program, self.method(), reached, || {
                self.source(program.class(self.method().class))
            })?)
        } else {
            let copy =
                |parsed| Check::find(program, &parsed, &property, body)?.copy(&parsed, property.framework == "kotest");
            Call::Copy(Parsed::new(&file, &source).and_then(copy).ok_or(Omission::NoSource)?)
        };
        let fails = replay.failure.is_some();
        let argument = |(position, (name, recipe)): (usize, (String, &Recipe))| {
            let lost = |probes: &Vec<usize>| {
                let kept = Vec::from_iter(replay.probes.iter().copied().filter(|it| !probes.contains(it)));
                &self.contrast.missed_among(probes) - &self.contrast.missed_among(&kept)
            };
            let feeds = replay.needs.get(position).map(lost).unwrap_or_default();
            let matters = if fails { !replay.irrelevant.contains(&position) } else { !feeds.is_empty() };
            Argument { name, recipe: recipe.clone(), feeds, matters }
        };
        let arguments = self.names(replay.body).into_iter().zip(&arguments.items).enumerate().map(argument).collect();
        let reaches = self.contrast.main_place(replay);
        // Frameworks wrap a failed assertion, and some exceptions do not print their class.
        let crash = replay.failure.as_ref().filter(|it| !it.is_assertion);
        let thrown = crash.and_then(|it| it.class.clone().filter(|class| it.cause.contains(class)));
        let example = Example { property, body, language, arguments, fails, thrown, reaches, call };
        self.explorer.examples.add(example, &source).ok_or(Omission::NoExpression)
    }
}
