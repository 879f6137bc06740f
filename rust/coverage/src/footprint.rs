//! The project's classes that can decide how a property's run goes. A class counts without running any code, if code
//! that ran names it: it may hold a constant, or be read by reflection.

use std::collections::BTreeSet;

use propcov_classfile::{Annotation, Class, Constant, Method, Op, Program, Sym, Type};
use propcov_model::{Frame, PropertyResult};
use rustc_hash::FxHashSet;

use crate::Recording;
use crate::initializers::calls;

/// Internal names.
pub fn footprint(program: &Program, result: &PropertyResult, recording: &Recording) -> BTreeSet<String> {
    let mut named = Named { program, classes: FxHashSet::default(), annotations: FxHashSet::default() };
    let property = &result.property;
    // The classes around a test class set it up too.
    let tests = property
        .class
        .match_indices('$')
        .map(|(end, _)| &property.class[..end])
        .chain([&*property.class, &*property.declared_in]);
    for class in tests.filter_map(|name| program.class_named(name)).flat_map(|class| program.supertypes(class)) {
        named.shape(class);
        class
            .methods
            .iter()
            .filter(|method| program.text(method.name) == property.method)
            .for_each(|method| named.method(method));
    }
    let mut executed = FxHashSet::default();
    let thrown_through = methods_in(program, result.execution.stack_trace.as_deref().unwrap_or_default());
    for method in recording.phases().into_iter().flat_map(|phase| phase.order.iter().copied()).chain(thrown_through) {
        named.method(method);
        executed.insert(method.class);
    }
    executed.into_iter().filter_map(|name| program.class(name)).for_each(|class| named.shape(class));
    // Probes of a class cannot be scored against another build of it, even if they prove no instruction.
    named.classes.extend(&recording.probed);
    let reached =
        result.coverage.graph.nodes.iter().filter_map(|node| program.class_named(node.method.split_once('#')?.0));
    named.classes.extend(reached.map(|class| class.name));

    let classes = named.classes.iter().filter_map(|name| program.class(*name)).filter(|class| class.in_project());
    let inherited = classes.flat_map(|class| program.supertypes(class)).filter(|class| class.in_project());
    inherited.map(|class| program.text(class.name).to_owned()).collect()
}

/// The project's methods that a stack trace names. One that hangs or ends the JVM may have set no probe.
fn methods_in<'p>(program: &'p Program, stack_trace: &str) -> impl Iterator<Item = &'p Method> {
    let methods = |frame: Frame| {
        let class = program.class_named(frame.class).filter(|class| class.in_project())?;
        Some(class.methods.iter().filter(|method| program.text(method.name) == frame.method).collect::<Vec<_>>())
    };
    stack_trace.lines().filter_map(Frame::parse).filter_map(methods).flatten()
}

struct Named<'p> {
    program: &'p Program,
    classes: FxHashSet<Sym>,
    annotations: FxHashSet<Sym>,
}

impl Named<'_> {
    fn shape(&mut self, class: &Class) {
        self.classes.insert(class.name);
        self.annotations(&class.annotations);
        for field in &class.fields {
            self.ty(self.program.generic_type(field));
            self.annotations(&field.annotations);
        }
    }

    fn method(&mut self, method: &Method) {
        let signature = self.program.generic_signature(method);
        signature.types.iter().chain([&signature.result]).for_each(|ty| self.ty(ty));
        self.annotations(method.annotations.iter().chain(method.parameter_annotations.iter().map(|(_, it)| it)));
        let Some(code) = &method.code else { return };
        self.classes.extend(code.handlers.iter().filter_map(|handler| handler.class));
        for op in &code.ops {
            match op {
                Op::GetStatic(member) | Op::PutStatic(member) | Op::GetField(member) | Op::PutField(member) => {
                    self.classes.insert(member.class);
                }
                Op::New(name)
                | Op::NewArray(name, _)
                | Op::Cast(name)
                | Op::InstanceOf(name)
                | Op::Push(Constant::Class(name)) => {
                    if self.program.text(*name).starts_with('[') {
                        self.ty(self.program.type_of(*name));
                    } else {
                        self.classes.insert(*name);
                    }
                }
                _ => self.classes.extend(calls(op).into_iter().map(|(_, member)| member.class)),
            }
        }
    }

    fn ty(&mut self, ty: &Type) {
        ty.walk(&mut |part| self.classes.extend(part.class()));
    }

    fn annotations<'a>(&mut self, annotations: impl IntoIterator<Item = &'a Annotation>) {
        for annotation in annotations {
            self.classes.extend(&annotation.classes);
            // A framework also reads the annotations on an annotation.
            if self.annotations.insert(annotation.class)
                && let Some(class) = self.program.class(annotation.class).filter(|class| class.in_project())
            {
                self.shape(class);
            }
        }
    }
}
