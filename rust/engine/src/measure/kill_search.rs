//! Searches briefly for inputs that kill surviving line mutants, and makes the best for each line a test.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use propcov_explore::{Explorer, Fixes, Kill, KillSearch, Settings, Sought, Survivor};
use propcov_model::{Input, Phase, Report};
use propcov_mutate::Trial;
use propcov_run::Level;

use super::context::Scored;
use super::explore::{covered, explorer, fix, subjects};
use crate::error::{Error, Result};
use crate::options::Options;

/// By default it takes a quarter of the time that the verdicts took, within these limits.
const SHORTEST: Duration = Duration::from_secs(6);
const LONGEST: Duration = Duration::from_secs(30);

/// `taken` is the time that the verdicts took.
pub(super) fn seek_kills<'p>(
    scored: &Scored<'_, 'p>,
    (options, taken): (&Options, Duration),
    trial: &mut Trial<'_, 'p>,
    report: &mut Report,
) -> Result<()> {
    let (start, context, results) = (Instant::now(), scored.context, &report.properties);
    let mut survivors = trial.survivors(|index| propcov_explore::refusal(&results[index]).is_none());
    if survivors.is_empty() || options.confirm == Some(Duration::ZERO) {
        return Ok(());
    }
    let settings =
        Settings { budget: options.confirm.unwrap_or((taken / 4).clamp(SHORTEST, LONGEST)), ..Settings::default() };
    let (seconds, weaving) = (settings.budget.as_secs(), trial.weaving(&survivors));
    context.host.log(Level::Info, &format!("Searching for up to {seconds} s for inputs that kill the survivors"));
    let chosen = survivors.keys().map(|index| (*index, Some(Sought::new()))).collect();
    let (searched, subjects) = subjects(scored, results, chosen)?;
    let searches = Vec::from_iter(searched.iter().map(|index| {
        let own = survivors.remove(index).unwrap_or_default().into_iter().map(|it| Survivor {
            mutant: it.mutant,
            at: (it.method, it.ordinal),
            infection: it.infection.map(|it| (it.jump, it.signs, it.offset)),
        });
        KillSearch { survivors: own.collect(), state: trial.state_of(*index) }
    }));
    let (covered, work) = (covered(scored, results), context.module.work_folder.join("kill-search"));
    let explorer = Explorer { kept: work.clone(), work, ..explorer(scored, &settings, &covered, start, context.forks) };
    let found = context
        .watch
        .time(Phase::Search, || explorer.seek_kills(&subjects, &searches, weaving))
        .map_err(Error::broken)?;
    let found = searched
        .into_iter()
        .zip(found)
        .flat_map(|(index, own)| own.into_iter().map(move |(mutant, it)| (index, mutant, it)));
    let mut found: Vec<(usize, usize, Input)> = found.collect();
    found.sort_by_key(|(_, mutant, it)| (it.example.is_none(), trial.place_of(*mutant).1, it.lifted.len()));

    let mut best = BTreeMap::new();
    for (position, mutant, input) in found.iter().filter(|_| options.patches) {
        let (at, _) = trial.place_of(*mutant);
        best.entry(at.clone()).or_insert(Kill { position: *position, at, input });
    }
    let kills = Vec::from_iter(best.into_values());
    let Fixes { changes, omissions, originals, .. } =
        if kills.is_empty() { Fixes::default() } else { fix(scored, &explorer, results, &kills)? };
    for (index, mutant, input) in &found {
        let (at, _) = trial.place_of(*mutant);
        let is_taken = kills.iter().any(|kill| std::ptr::eq(kill.input, input));
        let change = changes.iter().find(|(owner, change)| is_taken && owner == index && change.covers.contains(&at));
        let mut input = input.clone();
        input.omission = omissions.get(&(*index, input.summary.clone())).copied().or(input.omission);
        input.example.take_if(|_| input.omission.is_some_and(|it| it.withdraws_example()));
        trial.add_killer(*index, *mutant, input, change.map(|(_, change)| change.clone()));
    }
    report.code.originals.extend(originals);
    Ok(())
}
