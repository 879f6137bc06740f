//! Finds the passing properties that could take many inputs, and ran on next to none.

use propcov_model::{Location, PropertyResult, Status};

/// Tries are nearly all discarded if at most one in so many is judged.
const DISCARDING: u64 = 10;
/// So many judged tries are a fair sample, however many were discarded.
const ENOUGH: u64 = 50;

pub(crate) enum FewTries<'a> {
    /// The framework took the supplier at this place for a single value.
    Supplier(&'a Location),
    /// It was set to make one try.
    Planned,
    Discarded {
        judged: u64,
        all: u64,
    },
}

impl<'a> FewTries<'a> {
    pub(crate) fn of(result: &'a PropertyResult) -> Option<Self> {
        let has_inputs = result.property.entrances().iter().any(|body| !body.inputs.is_empty());
        let observed = result.execution.observed.as_ref();
        let observed = observed.filter(|_| has_inputs && result.execution.status == Status::Passed)?;
        let (all, judged) = (observed.generated(), observed.held + observed.failed);
        match observed.exhaustive {
            true => result.coverage.supplier_at.as_ref().filter(|_| all == 1).map(FewTries::Supplier),
            false if all == 1 && observed.planned == Some(1) => Some(FewTries::Planned),
            false if all >= DISCARDING * judged.max(1) && judged < ENOUGH => Some(FewTries::Discarded { judged, all }),
            false => None,
        }
    }

    /// Of its cause, unless that is the property's own declaration.
    pub(crate) fn place(&self) -> Option<&'a Location> {
        if let FewTries::Supplier(at) = self { Some(at) } else { None }
    }
}
