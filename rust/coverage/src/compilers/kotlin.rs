//! Kotlin's inlining, and the code with which a suspending function stops and goes on.

use propcov_classfile::{Class, Code, Method, Op, Program, Shuffle};

use crate::counted::file_key;
use crate::jacoco::{Counted, MethodMap};

/// The switch that resumes a function comes after at most this many instructions.
const LONGEST_PROLOGUE: usize = 48;

/// Whether it is the copy of an inline function's anonymous class, as `Flow.map` and `sortedBy` leave one in their
/// caller. It names the function's source file, and only the lambdas inside it are the caller's.
pub(crate) fn is_regenerated(program: &Program, class: &Class) -> bool {
    program.text(class.name).contains("$$inlined$")
}

/// A lambda is a method of its host's class, or has a class of its own, as a suspending one always does.
pub(crate) fn is_lambda(program: &Program, method: &Method) -> bool {
    let extends = |base| program.is_subtype(method.class, program.sym(base));
    match program.text(method.name) {
        "invoke" | "invokeSuspend" => {
            extends("kotlin/jvm/internal/Lambda") || extends("kotlin/coroutines/jvm/internal/SuspendLambda")
        }
        name => name.contains("$lambda"),
    }
}

/// A regenerated class is left with the lines of its caller's file.
pub(super) fn keep_project_copies(program: &Program, class: &Class, map: &mut MethodMap) {
    let original = |name: &str| program.class(program.sym(name)).filter(|class| class.in_project());
    map.copies.retain(|copy| original(&copy.class).is_some());
    if is_regenerated(program, class) {
        let file = file_key(program, class);
        let own =
            map.copies.extract_if(.., |copy| original(&copy.class).is_some_and(|it| file_key(program, it) == file));
        map.counted = own.map(|copy| copy.counted).collect();
        map.counted.sort_by_key(|counted| counted.ordinals[0]);
    }
}

/// A function that ends in a suspending call comes to its closing brace only if that call did not suspend.
pub(super) fn drop_tails(program: &Program, code: &Code, map: &mut MethodMap) {
    let mut dropped = Vec::new();
    for (at, ops) in (0..).zip(code.ops.windows(4)) {
        let [Op::Shuffle(Shuffle::Dup), marker, Op::If(_, _, tail), Op::Return(_)] = ops else { continue };
        if is_suspended_marker(program, marker) {
            let next = |at: &u32| match &code.ops[*at as usize] {
                Op::Nop | Op::Shuffle(Shuffle::Pop) | Op::GetStatic(_) => Some(at + 1),
                Op::Goto(target) if target > at => Some(*target),
                _ => None,
            };
            let tail: Vec<u32> = std::iter::successors(Some(*tail), next).collect();
            let returns = tail.last().is_some_and(|last| matches!(code.ops[*last as usize], Op::Return(_)));
            dropped.extend((at..at + 4).chain(tail.into_iter().filter(|_| returns)));
        }
    }
    let stays = |counted: &Counted| !dropped.contains(&counted.ordinals[0]);
    map.counted.retain(stays);
    map.copies.retain(|copy| stays(&copy.counted));
}

/// The switch by which a suspending function goes on, and its targets. Each follows the return at which it stopped.
pub(crate) fn resumptions(program: &Program, code: &Code) -> Option<(u32, Vec<u32>)> {
    (4..).zip(code.ops.windows(5).take(LONGEST_PROLOGUE)).find_map(|(at, ops)| match ops {
        [marker, Op::Store(..), Op::Load(..), Op::GetField(_), Op::Switch(switch)]
            if is_suspended_marker(program, marker) =>
        {
            Some((at, switch.cases.iter().filter(|(state, _)| *state > 0).map(|(_, target)| *target).collect()))
        }
        _ => None,
    })
}

fn is_suspended_marker(program: &Program, op: &Op) -> bool {
    matches!(op, Op::Invoke(_, callee) if program.text(callee.name) == "getCOROUTINE_SUSPENDED")
}
