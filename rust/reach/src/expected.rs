//! Finds the exceptions with which a property can pass, because a rule, a hook or an extension expects them.

use propcov_classfile::{Annotation, Class, Code, Constant, Method, Op, Origin, Program, Sym};

use crate::runners::has;

const EXPECTED_EXCEPTION: &str = "org/junit/rules/ExpectedException";
const RULE: &str = "org/junit/Rule";
const JQWIK_HOOK: &str = "net/jqwik/api/lifecycle/LifecycleHook";
const JUPITER_HANDLER: &str = "org/junit/jupiter/api/extension/TestExecutionExceptionHandler";

/// The calls with which JUnit 4, jqwik and Jupiter let a hook run the test.
const RUNS_THE_TEST: [&str; 3] = ["evaluate", "execute", "proceed"];
/// Those with which a jqwik hook makes a result that has passed.
const PASSES: [&str; 4] = ["satisfied", "successful", "mapToSuccessful", "mapTo"];

/// `hosts` are the test's classes, `around` the annotations on them and on the body, and `tests` the body and the methods
/// that run before it.
pub(crate) fn exceptions<'p>(
    program: &'p Program,
    hosts: &[&'p Class],
    around: &[&'p Annotation],
    tests: Vec<&'p Method>,
) -> Vec<Sym> {
    let mut expected = announced(program, tests);
    for hook in hooks(program, hosts, around) {
        expected.extend(program.is_subtype(hook.name, program.sym(JUPITER_HANDLER)).then_some(Sym::THROWABLE));
        let inside = format!("{}$", program.text(hook.name));
        let nested = program.project_classes().filter(|class| program.text(class.name).starts_with(&inside));
        let classes = program.superclasses(hook).filter(|it| *it == hook || it.in_project()).chain(nested);
        for code in classes.flat_map(|class| &class.methods).flat_map(|method| &method.code) {
            expected.extend(swallowed(program, code));
        }
    }
    expected
}

/// What the methods, and the test code that they call, tell JUnit's `ExpectedException` to expect.
fn announced<'p>(program: &'p Program, mut methods: Vec<&'p Method>) -> Vec<Sym> {
    let (mut classes, mut expects_any, mut next) = (Vec::new(), false, 0);
    while let Some(code) = methods.get(next).map(|method| &method.code) {
        for pair in code.iter().flat_map(|code| code.ops.windows(2)) {
            let Op::Invoke(_, callee) = &pair[1] else { continue };
            match (program.text(callee.class), program.text(callee.name), &pair[0]) {
                (EXPECTED_EXCEPTION, "expect", Op::Push(Constant::Class(class))) => classes.push(*class),
                (EXPECTED_EXCEPTION, "expect", _) => classes.push(Sym::THROWABLE),
                (EXPECTED_EXCEPTION, "expectMessage" | "expectCause", _) => expects_any = true,
                _ => {
                    let helper = program.resolve_method(*callee).filter(|it| it.origin == Origin::Test);
                    methods.extend(helper.filter(|helper| !methods.contains(helper)));
                }
            }
        }
        next += 1;
    }
    if classes.is_empty() && expects_any { vec![Sym::THROWABLE] } else { classes }
}

/// The classes whose code may stand between the framework and the body.
fn hooks<'p>(program: &'p Program, hosts: &[&'p Class], around: &[&'p Annotation]) -> Vec<&'p Class> {
    let named = around.iter().flat_map(|annotation| &annotation.classes).filter_map(|name| program.class(*name));
    let mut hooks: Vec<&Class> = named.filter(|class| !class.in_jdk).collect();
    hooks.extend(
        program
            .project_subtypes(program.sym(JQWIK_HOOK))
            .next()
            .into_iter()
            .flat_map(|_| program.providers(program.sym(JQWIK_HOOK)).into_iter().filter(|class| class.in_project())),
    );
    for host in hosts {
        let fields = host.fields.iter().filter(|field| has(program, &field.annotations, RULE));
        let methods = host.methods.iter().filter(|method| has(program, &method.annotations, RULE));
        let types = fields.map(|it| program.type_of(it.descriptor));
        for rule in types.chain(methods.map(|it| &program.signature(it.descriptor).result)).filter_map(|it| it.class())
        {
            // A rule that is written as a lambda has its code in the test's class.
            hooks.extend(program.project_subtypes(rule).chain([*host]));
        }
    }
    hooks
}

/// What a hook's method lets pass of the test's exceptions.
fn swallowed(program: &Program, code: &Code) -> Vec<Sym> {
    let calls = |op: &Op, names: &[&str], package: &str| {
        matches!(op, Op::Invoke(_, callee)
            if names.contains(&program.text(callee.name)) && program.text(callee.class).starts_with(package))
    };
    if code.ops.iter().any(|op| calls(op, &PASSES, "net/jqwik/api/lifecycle/")) {
        return vec![Sym::THROWABLE];
    }
    let runs_the_test = |op: &Op| ["org/junit/", "net/jqwik/"].iter().any(|it| calls(op, &RUNS_THE_TEST, it));
    let guards =
        code.handlers.iter().filter(|it| code.ops[it.start as usize..it.end as usize].iter().any(runs_the_test));
    guards.filter(|handler| can_return(code, handler.target)).filter_map(|handler| handler.class).collect()
}

fn can_return(code: &Code, from: u32) -> bool {
    let (mut open, mut seen) = (vec![from], vec![false; code.ops.len()]);
    while let Some(at) = open.pop() {
        if matches!(code.ops[at as usize], Op::Return(_)) {
            return true;
        }
        open.extend(code.successors(at).filter(|to| !std::mem::replace(&mut seen[*to as usize], true)));
    }
    false
}
