//! Picks the stored runs that running again would only repeat. They are scored anew, since an edit elsewhere can
//! change what a property could have reached.

use std::collections::BTreeMap;

use propcov_model::{Execution, Property, Status};

use crate::fingerprint::Contents;
use crate::store::{Recorded, Stored};

/// By property id. A failure is kept, so that a new seed cannot hide it; a time-out or crash may be the machine's fault.
pub(crate) fn unchanged(
    earlier: &Stored,
    (surroundings, contents): (&str, &Contents),
    replayed_seeds: &BTreeMap<String, String>,
) -> BTreeMap<String, Recorded> {
    if earlier.surroundings != surroundings {
        return BTreeMap::new();
    }
    let holds = |(id, run): &(String, Recorded)| {
        let execution = &run.ran.execution;
        !matches!(execution.status, Status::TimedOut | Status::Crashed)
            && has_seed(&run.ran.property, execution, replayed_seeds)
            && earlier.bases.get(id).is_some_and(|basis| contents.of_classes(&basis.classes) == basis.sum)
    };
    earlier.runs().map(|run| (run.ran.property.id(), run)).filter(holds).collect()
}

/// False only if the run had another seed than the one that is to be replayed.
pub(crate) fn has_seed(property: &Property, execution: &Execution, replayed_seeds: &BTreeMap<String, String>) -> bool {
    replayed_seeds.get(&property.id()).zip(execution.seed.as_ref()).is_none_or(|(wanted, used)| wanted == used)
}
