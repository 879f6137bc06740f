//! Searches for inputs that kill surviving mutants. The runner's `KillSearch.java` reports a kill as a probe, so this is a
//! short search whose gaps are those probes.

use std::collections::BTreeMap;

use propcov_classfile::Method;
use propcov_model::Input;
use propcov_run::Error;
use serde_json::{Value, json};

use crate::contrast::Contrast;
use crate::inputs::Inputs;
use crate::jvms::Jvms;
use crate::limits::Limits;
use crate::{AFTER_STARTING, Explorer, Subject};

/// A mutant to kill.
pub struct Survivor<'p> {
    /// Its number in the runner.
    pub mutant: usize,
    pub at: (&'p Method, u32),
    /// The jump whose comparison infects it, the signs with which it does, and what is added to the right operand.
    pub infection: Option<(u32, &'static str, i32)>,
}

/// What one subject goes after.
pub struct KillSearch<'a, 'p> {
    pub survivors: Vec<Survivor<'p>>,
    /// The classes whose static fields its tries may change.
    pub state: &'a [String],
}

impl<'p> Explorer<'_, 'p> {
    /// The subjects share the settings' budget. `weaving` is what the runner's `LineMutants` reads. For each subject,
    /// by mutant, an input that has killed it again in a replay.
    pub fn seek_kills(
        &self,
        subjects: &[Subject<'_, 'p>],
        searches: &[KillSearch<'_, 'p>],
        weaving: Value,
    ) -> Result<Vec<BTreeMap<usize, Input>>, Error> {
        let ((mut watched, mut all), budget) = (self.watch(subjects), self.settings.budget);
        watched.mutants = Some(weaving);
        let mut kills = BTreeMap::new();
        for (searched, search) in all.iter_mut().zip(searches) {
            let mut targets = Vec::new();
            for survivor in &search.survivors {
                let kill = *kills.entry(survivor.mutant).or_insert_with(|| {
                    watched.signal(survivor.at);
                    watched.signal(survivor.at)
                });
                let infection = survivor.infection.map(|(jump, signs, offset)| ((survivor.at.0, jump), signs, offset));
                watched.seek(self.program, &mut searched.guidance, kill, infection);
                targets.push([survivor.mutant, kill - 1]);
            }
            searched.guidance.kill_search = Some(json!({ "targets": targets, "state": search.state }));
        }
        let mut jvms = Jvms::new(self, &watched);
        (jvms.end, jvms.least) = (Some(self.start + budget), budget.mul_f64(AFTER_STARTING));
        jvms.search(&mut all, &vec![budget; subjects.len()])?;
        let found = all.iter().zip(searches).map(|(searched, search)| {
            let inputs = Inputs {
                explorer: self,
                searched,
                contrast: &Contrast::new(self, &watched, searched),
                limits: &Limits::default(),
            };
            let passing = searched.journal.replays.iter().filter(|it| it.passes > 0 && it.failure.is_none());
            let killer = |survivor: &Survivor| {
                let killing = passing.clone().filter(|it| it.hits(kills[&survivor.mutant]));
                let replay = killing.min_by_key(|it| (it.lifted.len(), it.choices.len()))?;
                Some((survivor.mutant, inputs.tell(replay.recipe.as_ref()?, replay)))
            };
            search.survivors.iter().filter_map(killer).collect()
        });
        Ok(found.collect())
    }
}
