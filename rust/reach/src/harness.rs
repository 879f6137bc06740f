//! Everything of the user's that a framework runs for one property, and the types of the values that it passes.

use propcov_classfile::{Annotation, Class, Method, Op, Program, Sym, Type};
use propcov_model::Property;
use rustc_hash::FxHashSet;

use crate::implicit::Container;
use crate::runners::{ARBITRARY, CHAINS, FUNCTIONS, JQWIK, LAZY_TYPES, NULLABLE, RUNNERS, Runner, has, with_meta};
use crate::{expected, registered, specs, types};

pub(crate) struct Harness<'p> {
    pub(crate) body: &'p Method,
    /// The property fails if the body returns false.
    pub(crate) must_hold: bool,
    /// It passes if the body throws one of these.
    pub(crate) expected: Vec<Sym>,
    /// The type of the body's `this`, where that is not the test instance but any function object.
    pub(crate) receiver: Option<Type>,
    /// The bodies of a test's further checks, whose arguments are unknown.
    pub(crate) other_bodies: Vec<&'p Method>,
    /// The classes that the framework instantiates: the enclosing ones of a group first, the test class last.
    pub(crate) instances: Vec<Instance<'p>>,
    pub(crate) parameters: Vec<Parameter<'p>>,
    /// Generators and hooks that belong to no one parameter.
    pub(crate) generators: Generators<'p>,
    /// What provides the objects that are injected into the test.
    pub(crate) container: Container<'p>,
    /// The lambdas of the other tests in its Kotest spec, which do not run.
    pub(crate) neighbours: FxHashSet<Sym>,
}

pub(crate) struct Instance<'p> {
    /// One, or the subclasses that inherit a group.
    pub(crate) classes: Vec<&'p Class>,
    /// In the order in which they run.
    pub(crate) before: Vec<&'p Method>,
    pub(crate) after: Vec<&'p Method>,
}

pub(crate) struct Parameter<'p> {
    /// Without type variables.
    pub(crate) ty: Type,
    pub(crate) nullable: bool,
    /// It is a variable that a lambda has captured, and no generator makes it.
    pub(crate) captured: bool,
    /// Its generators run while the body uses it.
    pub(crate) lazy: bool,
    pub(crate) generators: Generators<'p>,
}

#[derive(Default)]
pub(crate) struct Generators<'p> {
    /// Methods of the test's instances.
    pub(crate) providers: Vec<&'p Method>,
    /// Classes that the framework instantiates and calls.
    pub(crate) classes: Vec<&'p Class>,
}

impl<'p> Harness<'p> {
    /// `None` if the program has no such method.
    pub(crate) fn of(program: &'p Program, property: &Property, seen_null: &[usize]) -> Option<Harness<'p>> {
        let runner = RUNNERS.into_iter().find(|runner| runner.name == property.runner()).unwrap_or(RUNNERS[0]);
        let class = program.class_named(&property.class)?;
        let method =
            |class, name, descriptor| program.class_named(class)?.method(program.sym(name), program.sym(descriptor));
        let test = match property.scopes.is_empty() {
            true => method(&property.declared_in, &property.method, &property.descriptor)?,
            false => class.methods.iter().find(|method| method.name == Sym::INIT)?,
        };
        let bodies = property.bodies.iter().map(|body| method(&body.class, &body.method, &body.descriptor));
        let mut other_bodies: Vec<&Method> = bodies.collect::<Option<_>>()?;
        let body = if other_bodies.is_empty() { test } else { other_bodies.remove(0) };
        let captured = property.bodies.first().map_or(0, |body| body.first_input);
        let is_foreign = !body.access.is_static() && !program.is_subtype(class.name, body.class);

        let mut nest: Vec<&Class> =
            std::iter::successors(Some(class), |class| program.class(class.outer?)).take(16).collect();
        nest.reverse();
        let mut instances: Vec<Instance> = nest.iter().map(|class| instance(program, runner, class)).collect();
        // The test method is set-up: it makes the generators, and whatever the body captures.
        instances.last_mut()?.after.extend(Some(test).filter(|test| *test != body && test.name != Sym::INIT));
        let hosts: Vec<&Class> = instances
            .iter()
            .flat_map(|instance| &instance.classes)
            .flat_map(|class| program.supertypes(class))
            .collect();

        let signature = program.generic_signature(body);
        let parameters = signature.types.iter().enumerate().map(|(position, ty)| {
            let own = body.parameter_annotations.iter().filter(|(at, _)| *at == position);
            let annotations = with_meta(program, own.map(|(_, annotation)| annotation));
            let is_nullable = |annotation: &&Annotation| {
                program.text(annotation.class).rsplit(['/', '$']).next().is_some_and(|name| NULLABLE.contains(&name))
            };
            let ty = types::closed(program, ty, &Type::raw(class.name), body);
            // The state of a chain is what its own actions make of it, and no instance with any values in its fields.
            let ty = ty.class().filter(|name| CHAINS.contains(&program.text(*name))).map_or(ty.clone(), Type::raw);
            let generators = generators(program, runner, &hosts, &annotations);
            Parameter {
                nullable: position < captured || seen_null.contains(&position) || annotations.iter().any(is_nullable),
                captured: position < captured,
                lazy: is_lazy(program, &ty, &generators),
                generators,
                ty,
            }
        });
        let parameters: Vec<Parameter> = parameters.collect();

        let around = with_meta(program, hosts.iter().flat_map(|class| &class.annotations).chain(&body.annotations));
        let mut generators = generators(program, runner, &hosts, &around);
        let wanted: Vec<&Type> = parameters.iter().map(|parameter| &parameter.ty).collect();
        let own = parameters.iter().flat_map(|parameter| &parameter.generators.classes);
        let named: Vec<&Class> = own.chain(&generators.classes).copied().collect();
        for service in runner.generator_services {
            generators.classes.extend(registered::in_use(program, program.sym(service), &wanted, &named));
        }
        let receiver = is_foreign.then(|| Type::raw(body.class));
        let container = Container::for_tests(program, &hosts);
        let returns_truth =
            [")Z", ")Ljava/lang/Boolean;"].iter().any(|end| program.text(body.descriptor).ends_with(end));
        let must_hold = returns_truth && property.bodies.is_empty() && runner.name == JQWIK.name;
        let neighbours = neighbours(program, property);
        let before = instances.iter().flat_map(|instance| instance.before.iter().copied());
        let expected = expected::exceptions(program, &hosts, &around, before.chain([body]).collect());
        Some(Harness {
            body,
            must_hold,
            expected,
            receiver,
            other_bodies,
            instances,
            parameters,
            generators,
            container,
            neighbours,
        })
    }
}

fn neighbours(program: &Program, property: &Property) -> FxHashSet<Sym> {
    let Some(own) = property.scopes.last() else { return FxHashSet::default() };
    let (spec, inside) = (format!("{}$", property.class), format!("{own}$"));
    let is_other =
        |name: String| name.starts_with(&spec) && !name.starts_with(&inside) && !property.scopes.contains(&name);
    let others = program.project_classes().filter(|class| is_other(program.binary_name(class.name)));
    others.filter(|class| specs::is_scope(program, class)).map(|class| class.name).collect()
}

fn instance<'p>(program: &'p Program, runner: &Runner, class: &'p Class) -> Instance<'p> {
    let classes: Vec<&Class> = match class.is_concrete() {
        true => vec![class],
        false => program.project_subtypes(class.name).filter(|class| class.is_concrete()).collect(),
    };
    let annotated = |annotations: &[&str]| {
        let mut found: Vec<&Method> = Vec::new();
        for annotation in annotations {
            let mut hosts: Vec<&Class> = classes.iter().flat_map(|class| program.supertypes(class)).collect();
            hosts.reverse();
            for method in hosts.iter().flat_map(|class| &class.methods) {
                if has(program, &method.annotations, annotation) && !found.contains(&method) {
                    found.push(method);
                }
            }
        }
        found
    };
    Instance { before: annotated(runner.before), after: annotated(runner.after), classes }
}

/// The providers that the annotations name by a string, and the project's classes that they name.
fn generators<'p>(
    program: &'p Program,
    runner: &Runner,
    hosts: &[&'p Class],
    annotations: &[&'p Annotation],
) -> Generators<'p> {
    let names: Vec<Sym> = annotations.iter().flat_map(|annotation| &annotation.strings).copied().collect();
    let is_provider = |method: &&Method| runner.provider.is_some_and(|name| has(program, &method.annotations, name));
    let is_named = |method: &&Method| {
        let aliases = method.annotations.iter().flat_map(|annotation| &annotation.strings);
        aliases.chain([&method.name]).any(|name| names.contains(name))
    };
    let classes = annotations.iter().flat_map(|annotation| &annotation.classes).filter_map(|name| program.class(*name));
    Generators {
        providers: hosts.iter().flat_map(|class| &class.methods).filter(is_named).filter(is_provider).collect(),
        classes: classes.filter(|class| class.in_project() && class.is_concrete()).collect(),
    }
}

/// Of an interface that the project implements, a generator may make instances instead of functions.
fn is_lazy(program: &Program, ty: &Type, generators: &Generators) -> bool {
    let mut ops = generators.providers.iter().flat_map(|provider| &provider.code).flat_map(|code| &code.ops);
    let makes_functions = ops.any(|op| matches!(op, Op::Invoke(_, callee) if program.text(callee.class) == FUNCTIONS));
    let is_named = !generators.providers.is_empty() || !generators.classes.is_empty();
    let makes_instances = is_named && !makes_functions;
    let mut lazy = false;
    ty.walk(&mut |ty| {
        let Some(class) = ty.class().and_then(|name| program.class(name)) else { return };
        let implemented = class.in_project() && program.project_subtypes(class.name).any(Class::is_concrete);
        lazy |= LAZY_TYPES.iter().chain(&CHAINS).any(|name| program.is_subtype(class.name, program.sym(name)))
            || (types::is_function(program, class) && !(implemented && makes_instances));
    });
    lazy
}

/// For a provider, whether its values are generated while a body uses them. `None` for any other method.
pub(crate) fn provides_lazily(program: &Program, method: &Method) -> Option<bool> {
    RUNNERS.iter().filter_map(|runner| runner.provider).find(|provider| has(program, &method.annotations, provider))?;
    let made = program.arguments_as(&program.generic_signature(method).result, program.sym(ARBITRARY));
    let made = made
        .and_then(|arguments| Some(arguments.first()?.ty.clone()))
        .filter(|ty| ty.class().is_some_and(|it| it != Sym::OBJECT));
    Some(made.is_none_or(|ty| is_lazy(program, &ty, &Generators::default())))
}
