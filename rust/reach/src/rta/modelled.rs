//! The calls that no instruction names: those of modelled code, of reflection and of `invokedynamic`.

use propcov_classfile::{Constant, Dynamic, Method, Op, Sym, Type};
use propcov_model::CallKind;

use super::{Receiver, Rta, Site};
use crate::flow::Continuation;
use crate::models::{self, Effects, Implied, Intrinsic, Subject};
use crate::types::{self, Bootstrap};

impl<'p> Rta<'_, 'p> {
    pub(super) fn model(&mut self, site: Site, through: Sym, method: &'p Method, effects: &Effects) {
        let continuation = if effects.catches { Continuation::Caught } else { Continuation::Ordinary };
        method.throws.iter().for_each(|class| self.raise(site, *class, false));
        effects.throws.into_iter().for_each(|class| self.raise(site, self.program.sym(class), false));
        if !effects.total {
            self.raise(site, Sym::RUNTIME_EXCEPTION, false);
        }
        let signature = self.program.generic_signature(method);
        let mut handed: Vec<Sym> = Vec::new();
        let bounds = signature.type_parameters.iter().flat_map(|parameter| &parameter.bounds);
        for ty in signature.types.iter().chain(bounds) {
            ty.walk(&mut |ty| handed.extend(ty.class()));
        }
        let takes_a_class = handed.contains(&Sym::CLASS);
        if effects.inspects {
            handed.extend(
                ["java/lang/Iterable", "java/util/Map", "java/util/Iterator"].map(|name| self.program.sym(name)),
            );
        }
        handed.extend(effects.casts.iter().flat_map(|names| names.split(',')).map(|name| self.program.sym(name)));
        if method.name == Sym::INIT {
            let caller = self.flow.activations[site.0].method.and_then(|caller| self.program.class(caller.class));
            for class in caller.filter(|class| class.superclass == Some(method.class)).into_iter() {
                let subclasses = self.program.project_subtypes(class.name);
                for own in subclasses.flat_map(|it| self.analyser.called_by_constructor(it, method)).collect::<Vec<_>>()
                {
                    self.call_virtual(site, own.class, own, CallKind::Callback, continuation);
                }
            }
        } else if !method.access.is_static() && ![Sym::OBJECT, Sym::ENUM].contains(&method.class) {
            handed.push(through);
        }
        for class in handed.into_iter().filter(|class| *class != Sym::OBJECT) {
            self.call_back(site, class, continuation);
        }
        // A function that is made of others may be called wherever its type is used.
        if let Some(result) = signature.result.class().and_then(|name| self.program.class(name))
            && self.analyser.is_function(result)
        {
            let calls = &self.flow.activations[site.0].calls;
            for edge in
                calls.iter().filter(|edge| self.lambda_junctions.contains(&edge.callee)).copied().collect::<Vec<_>>()
            {
                self.add_receiver(result, Receiver::Composed(edge.callee));
            }
        }
        let takes_objects = signature.types.iter().any(|ty| match ty {
            Type::Class(class, arguments) => *class == Sym::OBJECT || !arguments.is_empty(),
            Type::Array(element) => !matches!(**element, Type::Primitive(_)),
            ty => matches!(ty, Type::Variable(_)),
        });
        let is_generic =
            self.program.class(method.class).is_some_and(|it| !self.program.type_parameters(it).is_empty());
        let is_held = |subject: &Subject| {
            matches!(
                subject,
                Subject::Receiver | Subject::Variable(_) | Subject::Escaped | Subject::Actual | Subject::Expected
            ) || (*subject == Subject::Any && is_generic)
        };
        let has_subjects =
            |subjects: &[Subject]| takes_objects || (method.class != Sym::OBJECT && subjects.iter().any(is_held));
        for (implied, _) in effects.implied.iter().filter(|(_, subjects)| has_subjects(subjects)) {
            self.imply(site, *implied, continuation);
        }
        if effects.instantiates && takes_a_class {
            self.make_named(site);
        }
        self.reflect(site, effects.intrinsic);
        self.call_unseen(site, method, effects);
    }

    /// Modelled code takes an object of this type, and may call all that its class overrides of it.
    pub(super) fn call_back(&mut self, site: Site, through: Sym, continuation: Continuation) {
        let junction = self.slot(through, None);
        self.link(site, junction, CallKind::Callback, continuation);
    }

    pub(super) fn imply(&mut self, site: Site, implied: Implied, continuation: Continuation) {
        if implied == Implied::Beans {
            self.map(site);
            for implied in [Implied::HashCode, Implied::Equals, Implied::CompareTo, Implied::ToString] {
                self.imply(site, implied, continuation);
            }
        } else if let Some(method) = implied.method().and_then(|method| types::method(self.program, method)) {
            let continuation = if implied == Implied::Describe { Continuation::Fails } else { continuation };
            self.call_virtual(site, method.class, method, CallKind::Callback, continuation);
            if implied == Implied::Equals {
                for kind in ["java/util/List", "java/util/Set", "java/util/Map"] {
                    self.call_back(site, self.program.sym(kind), continuation);
                }
            }
        }
    }

    /// Reflection reaches the project's classes and methods that the calling method names by constants. If it names classes
    /// only, it may invoke any of their methods.
    fn reflect(&mut self, site: Site, intrinsic: Option<Intrinsic>) {
        use Intrinsic::*;
        if let Some(direction @ (Serialize | Deserialize)) = intrinsic {
            let hooks: &[&str] = if direction == Serialize { &models::WRITE_HOOKS } else { &models::READ_HOOKS };
            for method in self.program.project_subtypes(Sym::SERIALIZABLE).flat_map(|class| &class.methods) {
                if hooks.contains(&self.program.text(method.name)) {
                    self.call_virtual(site, method.class, method, CallKind::Reflection, Continuation::Caught);
                }
            }
        }
        let Some(intrinsic @ (Construct | Invoke | InvokeHandle | LoadServices)) = intrinsic else { return };
        let ops =
            self.flow.activations[site.0].method.iter().flat_map(|method| &method.code).flat_map(|code| &code.ops);
        let names: Vec<Sym> = ops
            .filter_map(|op| match op {
                Op::Push(Constant::String(name) | Constant::Class(name)) => Some(*name),
                _ => None,
            })
            .collect();
        let is_any =
            matches!(intrinsic, Invoke | InvokeHandle) && names.iter().all(|it| self.program.class(*it).is_some());
        if is_any && names.is_empty() {
            self.invoke_unknown(site);
        }
        for class in names.iter().filter_map(|name| self.program.class_named(self.program.text(*name))) {
            let made = if intrinsic == LoadServices { self.program.providers(class.name) } else { vec![class] };
            made.into_iter().filter(|class| class.is_concrete()).for_each(|class| self.construct(site, class));

            for method in
                class.methods.iter().filter(|it| names.contains(&it.name) || (is_any && it.name != Sym::CLINIT))
            {
                self.call(site, method, CallKind::Reflection, Continuation::Caught);
            }
        }
    }

    pub(super) fn dynamic(&mut self, site: Site, dynamic: &'p Dynamic) {
        match types::bootstrap(self.program, dynamic) {
            Bootstrap::Lambda { interface, dispatch, target } => {
                let Some(interface) = self.program.class(interface) else {
                    return self.invoke(site, dispatch, target, Some(CallKind::Lambda));
                };
                if self
                    .program
                    .supertypes(interface)
                    .any(|c| c.name != Sym::OBJECT && models::is_modelled(self.program, c.name))
                {
                    let junction = self.junction();
                    self.lambda_junctions.insert(junction);
                    self.invoke((junction, 0), dispatch, target, Some(CallKind::Lambda));
                    self.link(site, junction, CallKind::Callback, Continuation::Caught);
                    // One that is kept in a field may be handed over later, wherever its type is.
                    let code = self.flow.activations[site.0].method.and_then(|method| method.code.as_ref());
                    let next = code.and_then(|code| code.ops.get(site.1 as usize + 1));
                    if matches!(next, Some(Op::PutField(_) | Op::PutStatic(_))) {
                        self.add_receiver(interface, Receiver::Composed(junction));
                    }
                }
                self.add_receiver(interface, Receiver::Lambda { interface, name: dynamic.name, dispatch, target });
            }
            Bootstrap::Concatenation(_) => {
                let Some(to_string) = Implied::ToString.method().and_then(|method| types::method(self.program, method))
                else {
                    return;
                };
                for class in self.program.signature(dynamic.descriptor).types.iter().filter_map(Type::class) {
                    let is_container =
                        self.program.class(class).is_some_and(|c| !self.program.type_parameters(c).is_empty());
                    self.call_virtual(
                        site,
                        if is_container { Sym::OBJECT } else { class },
                        to_string,
                        CallKind::Virtual,
                        Continuation::Ordinary,
                    );
                }
            }
            Bootstrap::RecordMethod(_) => {
                let named = |implied: &Implied| {
                    implied.method().is_some_and(|[_, name, _]| name == self.program.text(dynamic.name))
                };
                let implied = [Implied::Equals, Implied::HashCode, Implied::ToString].into_iter().find(named);
                implied.into_iter().for_each(|implied| self.imply(site, implied, Continuation::Ordinary));
            }
            Bootstrap::PatternSwitch(_) => {}
            Bootstrap::Other => self.call_bootstrapped(site, dynamic),
        }
    }
}
