//! Picks what running again would only repeat: a module's whole result, or single runs in it. Those are scored anew,
//! since an edit elsewhere can change what a property could have reached.

use std::collections::BTreeMap;

use propcov_model::{Execution, PropertyResult, Status};

use crate::fingerprint::Contents;
use crate::measure::Measurement;
use crate::store::{Recorded, Stored};
use crate::verdict::is_unsuccessful;

impl Measurement<'_> {
    /// A result with a failure is never taken whole: its cause may lie outside what the fingerprint sees.
    pub(crate) fn is_up_to_date(&self, earlier: &Stored, fingerprint: &str) -> bool {
        let holds = |result: &PropertyResult| {
            let (is_mutated, is_explored) = (result.mutation.is_some(), result.exploration.is_some());
            // A check leaves in the report what another goal has added. An incremental run equals a full one.
            let has_what_is_due =
                if self.reuse { is_mutated || !self.mutates } else { is_mutated == self.mutates && !is_explored };
            has_what_is_due && !is_unsuccessful(result) && self.has_due_seed(&result.property.id(), &result.execution)
        };
        (self.reuse || (self.build.is_none() && self.search_budget.is_none()))
            && earlier.fingerprint == fingerprint
            && earlier.report.properties.iter().all(holds)
    }

    /// Of a result with the same surroundings, by property id. A failure is kept, so that a new seed cannot hide it; a
    /// time-out or crash may be the machine's fault.
    pub(crate) fn unchanged(&self, earlier: &Stored, contents: &Contents) -> BTreeMap<String, Recorded> {
        let holds = |(id, run): &(String, Recorded)| {
            !matches!(run.ran.execution.status, Status::TimedOut | Status::Crashed)
                && self.has_due_seed(id, &run.ran.execution)
                && earlier.bases.get(id).is_some_and(|basis| contents.of_classes(&basis.classes) == basis.sum)
        };
        earlier.runs().map(|run| (run.ran.property.id(), run)).filter(holds).collect()
    }

    /// False only if the baseline, or else the option, asks for another seed than the run had.
    fn has_due_seed(&self, id: &str, execution: &Execution) -> bool {
        let due = self.replayed_seeds.get(id).cloned().or_else(|| self.options.seed.map(|seed| seed.to_string()));
        due.zip(execution.seed.as_ref()).is_none_or(|(due, used)| due == *used)
    }
}
