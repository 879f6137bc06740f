//! Runs the analysis that was asked for, and keeps what the properties of one program have in common.

use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::Instant;

use propcov_classfile::{Class, Field, Method, Op, Program, Sym};
use propcov_model::{Analysis, Property};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::harness::Harness;
use crate::models::{self, Effects};
use crate::summary::{Reach, summarise};
use crate::{precise, rta, types};

/// What a run has shown that the class files do not, and how long there is.
#[derive(Clone, Copy, Default)]
pub struct Hints<'a, 'p> {
    /// Positions of the parameters that were null, or held a null.
    pub null_parameters: &'a [usize],
    /// Methods to enter with unknown arguments, because they ran code that an earlier pass ruled out.
    pub surprises: &'a [&'p Method],
    /// `Reach::failed_attempts` of an earlier pass.
    pub failed_attempts: usize,
    /// When to give up, with no result.
    pub deadline: Option<Instant>,
}

impl Hints<'_, '_> {
    pub fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// It can be shared by threads that each analyse some properties.
pub struct Analyser<'p> {
    pub(crate) program: &'p Program,
    effects: RwLock<FxHashMap<(Sym, &'p Method), Arc<Effects>>>,
    functions: RwLock<FxHashMap<Sym, bool>>,
    /// By generator classes, and the position of an effort.
    affordable: RwLock<FxHashMap<(Vec<Sym>, usize), bool>>,
    reassigned: OnceLock<FxHashSet<&'p Field>>,
}

impl<'p> Analyser<'p> {
    pub fn new(program: &'p Program) -> Self {
        Analyser {
            program,
            effects: RwLock::default(),
            functions: RwLock::default(),
            affordable: RwLock::default(),
            reassigned: OnceLock::new(),
        }
    }

    /// `None` if the program does not have the property, or past the deadline. `Program::check` tells whether all that
    /// was read was whole.
    pub fn analyse(&self, property: &Property, analysis: Analysis, hints: Hints<'_, 'p>) -> Option<Reach<'p>> {
        let harness = Harness::of(self.program, property, hints.null_parameters)?;
        let entered = [&harness.other_bodies[..], hints.surprises].concat();
        let hints = Hints { surprises: &entered, ..hints };
        let simply = |analysis| {
            Some(summarise(self.program, &rta::analyse(self, &harness, hints, analysis == Analysis::Cha)?, analysis))
        };
        if analysis != Analysis::Precise {
            return simply(analysis);
        }
        for (failed_attempts, effort) in precise::EFFORTS.into_iter().enumerate().skip(hints.failed_attempts) {
            if !hints.is_overdue()
                && self.affords_generators(&harness, failed_attempts)
                && let Some(flow) = precise::analyse(self, &harness, hints, effort)
            {
                return Some(Reach {
                    failed_attempts,
                    simplification: effort.simplification,
                    ..summarise(self.program, &flow, analysis)
                });
            }
        }
        let millions = precise::EFFORTS.iter().map(|effort| effort.steps).sum::<u64>() / 1_000_000;
        let fallback = Some(format!("the precise analysis did not finish in {millions} million steps"));
        Some(Reach { fallback, failed_attempts: precise::EFFORTS.len(), ..simply(Analysis::Rta)? })
    }

    /// If the generators that many properties share are too costly for an attempt, that is found out once.
    fn affords_generators(&self, harness: &Harness<'p>, attempt: usize) -> bool {
        let classes: Vec<Sym> = harness.generators.classes.iter().map(|class| class.name).collect();
        let find_out = || precise::affords_generators(self, harness, precise::EFFORTS[attempt]);
        classes.is_empty() || cached(&self.affordable, (classes, attempt), find_out)
    }

    pub(crate) fn effects(&self, class: Sym, method: &'p Method) -> Arc<Effects> {
        cached(&self.effects, (class, method), || Arc::new(models::effects(self.program, class, method)))
    }

    pub(crate) fn is_function(&self, class: &Class) -> bool {
        class.access.is_interface() && cached(&self.functions, class.name, || types::is_function(self.program, class))
    }

    /// Whether the project assigns a static field anywhere but in its class's initializer.
    pub(crate) fn is_reassigned(&self, field: &'p Field) -> bool {
        let find = || {
            let methods = self.program.project_classes().flat_map(|class| &class.methods);
            let writes = methods.flat_map(|method| self.statics_written(method).map(move |field| (method, field)));
            writes
                .filter(|(method, field)| method.name != Sym::CLINIT || method.class != field.class)
                .map(|(_, field)| field)
                .collect()
        };
        !field.access.is_final() && self.reassigned.get_or_init(find).contains(field)
    }

    /// Whether its class's initializer assigns it before any branch, so that nobody sees its default.
    pub(crate) fn is_set_by_initializer(&self, field: &'p Field) -> bool {
        let initializer =
            self.program.class(field.class).and_then(|class| class.method(Sym::CLINIT, Sym::NO_ARGUMENTS));
        let code = initializer.and_then(|method| method.code.as_ref()).filter(|code| code.handlers.is_empty());
        let mut straight =
            code.iter().flat_map(|code| &code.ops).take_while(|op| !matches!(op, Op::If(..) | Op::Switch(_)));
        straight
            .any(|op| matches!(op, Op::PutStatic(member) if member.class == field.class && member.name == field.name))
    }

    fn statics_written(&self, method: &'p Method) -> impl Iterator<Item = &'p Field> {
        let ops = method.code.iter().flat_map(|code| &code.ops);
        ops.filter_map(|op| if let Op::PutStatic(member) = op { self.program.resolve_field(*member) } else { None })
    }
}

fn cached<K: Eq + std::hash::Hash, V: Clone>(
    cache: &RwLock<FxHashMap<K, V>>,
    key: K,
    compute: impl FnOnce() -> V,
) -> V {
    let known = cache.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned();
    known.unwrap_or_else(|| {
        let value = compute();
        cache.write().unwrap_or_else(PoisonError::into_inner).insert(key, value.clone());
        value
    })
}
