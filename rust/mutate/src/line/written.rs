//! Picks the instructions that are worth mutating: those that the user wrote, apart from logging and `assert`.

use std::ops::Range;

use propcov_classfile::{Code, Member, Method, Op, Program, Relation};
use propcov_coverage::jacoco::MethodMap;

use super::spelling::Source;

const LOGGING: [&str; 10] = [
    "java/util/logging/",
    "java/lang/System$Logger",
    "org/slf4j/",
    "org/apache/log4j/",
    "org/apache/logging/",
    "org/apache/commons/logging/",
    "org/jboss/logging/",
    "com/google/common/flogger/",
    "io/github/oshai/",
    "mu/KLog",
];

/// Kotlin's compiler calls these on its own.
const INTRINSICS: [&str; 3] = ["kotlin/jvm/internal/", "kotlin/ResultKt", "kotlin/coroutines/"];

/// One instruction as it was written.
pub(super) struct Written {
    /// Its copies, in order.
    pub ordinals: Vec<u32>,
    pub line: u32,
}

pub(super) fn instructions(program: &Program, method: &Method, map: &MethodMap, source: &Source) -> Vec<Written> {
    let Some(code) = method.code.as_ref().filter(|_| !program.text(method.name).ends_with("$default")) else {
        return Vec::new();
    };
    let skipped = Vec::from_iter((0..code.ops.len() as u32).filter_map(|at| statement(program, code, at)));
    let mut all = Vec::new();
    // JaCoCo's filters have taken out most of what compilers make.
    for counted in &map.counted {
        let (Some(&first), Some(line)) = (counted.ordinals.iter().min(), counted.line) else { continue };
        let is_skipped = skipped.iter().any(|range| range.contains(&first));
        if !is_skipped && !is_made(program, code, (first as usize, line), source) {
            let mut ordinals = counted.ordinals.clone();
            ordinals.sort_unstable();
            all.push(Written { ordinals, line });
        }
    }
    all.sort_by_key(|it| it.ordinals[0]);
    all
}

/// The instructions of an `assert` or of a statement that logs, if the one at `at` shows that there is one.
fn statement(program: &Program, code: &Code, at: u32) -> Option<Range<u32>> {
    let logs = |name: &str| LOGGING.iter().any(|start| name.starts_with(start));
    let holds_logger = |field: &Member| program.text(field.descriptor).strip_prefix('L').is_some_and(logs);
    match (&code.ops[at as usize], code.ops.get(at as usize + 1)) {
        (Op::GetStatic(field), Some(Op::If(_, _, end))) if program.text(field.name) == "$assertionsDisabled" => {
            // The jump may lead out of the block that the statement ends, so its `throw` is looked for.
            let throws = (at..code.ops.len() as u32).find(|it| matches!(code.ops[*it as usize], Op::Throw));
            Some(at..throws.unwrap_or(*end))
        }
        (Op::Invoke(_, callee), next) if logs(program.text(callee.class)) => {
            let loads =
                |it: &u32| matches!(&code.ops[*it as usize], Op::GetStatic(it) | Op::GetField(it) if holds_logger(it));
            let ends = |it: &u32| matches!(code.ops[*it as usize], Op::Store(..) | Op::Return(_) | Op::PutField(_));
            let on_line = (0..at).rev().take_while(|it| code.line(*it) == code.line(at)).last().unwrap_or(at);
            let start = (0..at).rev().take_while(|it| !ends(it)).find(loads).unwrap_or(on_line);
            Some(start..at + 1 + u32::from(matches!(next, Some(Op::If(..)))))
        }
        _ => None,
    }
}

/// Whether a compiler made the instruction at `at`, or it only drives a loop.
fn is_made(program: &Program, code: &Code, (at, line): (usize, u32), source: &Source) -> bool {
    match &code.ops[..=at] {
        [.., Op::Invoke(_, callee)] => INTRINSICS.iter().any(|start| program.text(callee.class).starts_with(start)),
        // The getter of a Kotlin property that declares none.
        [Op::Load(..), Op::GetField(_), Op::Return(_)] if source.is_kotlin => {
            source.has(line, "val") || source.has(line, "var")
        }
        [.., Op::Increment(..)] => source.has(line, "for"),
        [.., Op::If(..) | Op::Push(_)] if source.is_kotlin => source.has_for_each(line),
        [.., Op::Load(..), Op::Load(..), Op::If(_, Relation::GreaterOrEqual, _)] => source.has_for_each(line),
        [.., Op::Invoke(_, it), Op::If(..)] => program.text(it.name) == "hasNext" && source.has_for_each(line),
        _ => false,
    }
}
