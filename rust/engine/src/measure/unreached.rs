//! Notes the decisions and calls of the main methods that no property of a module reaches. From these, the report ranks
//! the entry points to that code.

use std::collections::HashSet;

use propcov_classfile::{Class, Constant, Dispatch, Member, Method, Op, Program};
use propcov_coverage::Scorer;
use propcov_coverage::jacoco::ProbeMaps;
use propcov_model::{Report, Shape};

/// A call that may go to more classes leads to none of them, since it would put all behind each caller.
const MOST_RECEIVERS: usize = 32;

pub(super) fn describe(scorer: &Scorer, maps: &ProbeMaps, report: &mut Report) {
    let program = scorer.program();
    let nodes = report.properties.iter().flat_map(|result| &result.coverage.graph.nodes);
    let reached: HashSet<&String> = nodes.filter(|node| node.lines.total() > 0).map(|node| &node.method).collect();
    for (_, class) in scorer.counted_classes(maps) {
        let method_maps = maps.get(program.text(class.name)).into_iter().flat_map(|map| &map.methods);
        for (method, map) in class.methods.iter().filter(|method| method.code.is_some()).zip(method_maps) {
            let key = program.key(method);
            if reached.contains(&key) || !report.code.methods.contains_key(&key) {
                continue;
            }
            let is_hidden = method.access.is_private() || method.access.is_synthetic() || is_anonymous(program, class);
            report.code.shapes.insert(
                key,
                Shape {
                    decisions: map.counted.iter().map(|it| it.branches.len().saturating_sub(1) as u32).sum(),
                    calls: callees(program, method).into_iter().map(|callee| program.key(callee)).collect(),
                    is_hidden,
                },
            );
        }
    }
}

fn is_anonymous(program: &Program, class: &Class) -> bool {
    program.text(class.name).rsplit_once('$').is_some_and(|(_, last)| last.starts_with(|it: char| it.is_ascii_digit()))
}

/// Bridges and accessors have no lines that count, so a call goes through them.
fn callees<'p>(program: &'p Program, method: &'p Method) -> Vec<&'p Method> {
    let is_relay = |it: &Method| it.access.is_synthetic() && !program.text(it.name).contains("lambda");
    let onward = |it: &'p Method| if is_relay(it) { direct_callees(program, it) } else { vec![it] };
    direct_callees(program, method).into_iter().flat_map(onward).collect()
}

fn direct_callees<'p>(program: &'p Program, method: &'p Method) -> Vec<&'p Method> {
    let mut all = Vec::new();
    for op in method.code.iter().flat_map(|code| &code.ops) {
        match op {
            Op::Invoke(dispatch, member) => all.extend(targets(program, *dispatch, *member)),
            Op::Dynamic(dynamic) => {
                for argument in &dynamic.arguments {
                    if let Constant::Method(dispatch, member) = argument {
                        all.extend(targets(program, *dispatch, *member));
                    }
                }
            }
            Op::New(name) => {
                let class = program.class(*name).filter(|it| it.in_project() && is_anonymous(program, it));
                all.extend(class.iter().flat_map(|class| &class.methods));
            }
            _ => {}
        }
    }
    all
}

fn targets(program: &Program, dispatch: Dispatch, member: Member) -> Vec<&Method> {
    let is_own = program.project_subtypes(member.class).any(|class| class.name == member.class);
    let Some(resolved) = is_own.then(|| program.resolve_method(member)).flatten() else { return Vec::new() };
    let receivers = program.project_subtypes(member.class).filter(|class| class.is_concrete());
    let mut all = vec![resolved];
    if dispatch == Dispatch::Virtual {
        let receivers = Vec::from_iter(receivers.take(MOST_RECEIVERS + 1));
        if receivers.len() <= MOST_RECEIVERS {
            all.extend(receivers.into_iter().map(|class| program.select(class, resolved)));
        }
    }
    all.retain(|method| method.in_project());
    all
}
