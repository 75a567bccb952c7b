//! Asks about many members at once, and narrows a question down when the provider refuses it.

use super::samples;
use super::session::Session;
use super::shape::{Config, Id, Members};
use crate::address::Mode;
use crate::provider::client::PluginError;
use crate::provider::messages::{self, Diagnostic};
use crate::provider::wire::{self, Wire};
use crate::schema::{BlockSchema, Facts, Unset};

/// A crash costs a restart and a hang its timeout, so a type gets few of either.
const MAX_CRASHES: usize = 2;

/// One resource type under study.
pub struct Experiment<'s> {
    sessions: &'s [Session; 2],
    pub mode: Mode,
    pub type_name: &'s str,
    pub shape: Members<'s>,
    pub facts: Vec<Facts>,
    /// Two different values that each member is likely to accept.
    pub samples: Vec<[Wire; 2]>,
    /// What the first session planned for members that were left unset.
    pub planned_when_unset: Config,
    pub legacy: Option<bool>,
    /// A prior state gets no made-up computed value but its ID, as the provider would parse them.
    pub has_bare_state: bool,
    crashes: usize,
    lessons: usize,
}

pub struct Outcome {
    pub planned: Wire,
    /// The members that force replacement.
    pub replacing: Vec<Id>,
}

/// Holds the members that the refusal points at, possibly none.
pub struct PlanError(pub Vec<Id>);

impl<'s> Experiment<'s> {
    pub fn new(sessions: &'s [Session; 2], mode: Mode, type_name: &'s str, block: &'s BlockSchema) -> Experiment<'s> {
        let shape = Members::new(block);
        Experiment {
            sessions,
            mode,
            type_name,
            facts: vec![Facts::default(); shape.nodes.len()],
            samples: shape.nodes.iter().map(samples::first_guess).collect(),
            planned_when_unset: vec![None; shape.nodes.len()],
            shape,
            legacy: None,
            has_bare_state: false,
            crashes: 0,
            lessons: 0,
        }
    }

    /// Sets `members`, their containers, and whatever those require.
    pub fn config(&self, members: &[Id], variant: usize) -> Config {
        let mut config = vec![None; self.shape.nodes.len()];
        for id in members.iter().flat_map(|&id| self.shape.lineage(id)) {
            config[id] = Some(self.samples[id][variant].clone());
        }
        for (id, node) in self.shape.nodes.iter().enumerate() {
            if node.required && self.shape.is_present(&config, node.parent) {
                config[id] = Some(self.samples[id][variant].clone());
            }
        }
        config
    }

    /// What the state would hold once `config` is applied.
    pub fn state_after(&self, config: &Config) -> Config {
        let mut state = config.clone();
        for (id, node) in self.shape.nodes.iter().enumerate() {
            if node.is_write_only() {
                state[id] = None;
            } else if node.is_leaf() && state[id].is_none() {
                state[id] = match &self.planned_when_unset[id] {
                    Some(planned) if wire::is_known(planned) => Some(planned.clone()),
                    _ if matches!(self.facts[id].when_unset, Some(Unset::Null)) => None,
                    _ if self.has_bare_state && node.path != ["id"] => None,
                    _ => node.is_computed().then(|| self.samples[id][0].clone()),
                };
            }
        }
        state
    }

    pub fn validate(&mut self, config: &Config) -> Option<Vec<Diagnostic>> {
        let mode = self.mode;
        let type_name = self.type_name;
        let config = self.shape.encode(config);
        let mut diagnostics = self.ask(0, |plugin| plugin.validate(mode, type_name, &config))?;
        diagnostics.retain(Diagnostic::is_error);
        Some(diagnostics)
    }

    /// Plans a creation when there is no `prior`.
    pub fn plan(&mut self, session: usize, prior: Option<&Config>, config: &Config) -> Result<Outcome, PlanError> {
        let mut proposed = config.clone();
        for (id, node) in self.shape.nodes.iter().enumerate() {
            if node.is_write_only() {
                proposed[id] = None;
            } else if node.is_computed() && config[id].is_none() {
                proposed[id] = prior.and_then(|prior| prior[id].clone());
            }
        }
        let encode = |config| Some(wire::encode(&self.shape.encode(config)));
        let request = messages::Plan {
            type_name: self.type_name.to_owned(),
            prior: prior.map_or(Some(wire::encode(&Wire::Nil)), encode),
            proposed: encode(&proposed),
            config: encode(config),
        };
        let answer: messages::Planned = self
            .ask(session, |plugin| plugin.call(["PlanResourceChange"; 2], request.clone()))
            .ok_or(PlanError(Vec::new()))?;
        let errors: Vec<_> = answer.diagnostics.iter().filter(|d| d.is_error()).collect();
        let planned = answer.state.as_ref().and_then(wire::decode);
        let planned = if errors.is_empty() { planned } else { None };
        let Some(planned) = planned else {
            errors.iter().for_each(|error| self.learn_from(error));
            return Err(PlanError(errors.into_iter().flat_map(|error| self.blamed(error)).collect()));
        };
        self.legacy = Some(answer.legacy_type_system);
        let replacing = answer.requires_replace.iter().filter_map(|p| self.shape.find(p.names()));
        // As in Terraform, a path counts only where the value does change.
        let prior = prior.map_or(Wire::Nil, |prior| self.shape.encode(prior));
        let replacing = replacing.filter(|&id| {
            let values = self.shape.read(&prior, id).zip(self.shape.read(&planned, id));
            self.shape.nodes[id].is_write_only() || !values.is_some_and(|(before, after)| wire::same(before, after))
        });
        let replacing = replacing.collect();
        Ok(Outcome { planned, replacing })
    }

    fn ask<T>(
        &mut self,
        session: usize,
        question: impl Fn(&crate::provider::client::Plugin) -> Result<T, PluginError>,
    ) -> Option<T> {
        if self.crashes >= MAX_CRASHES {
            return None;
        }
        let answer = self.sessions[session].ask(question);
        self.crashes += usize::from(matches!(answer, Err(PluginError::Crashed | PluginError::TimedOut(_))));
        answer.ok()
    }

    /// Gives the next kind of question a chance, whatever the last kind ran into.
    pub fn forgive(&mut self) {
        self.crashes = self.crashes.min(MAX_CRASHES - 1);
    }

    /// Replaces a plain sample that the provider could not even decode, as happens in a made-up state.
    fn learn_from(&mut self, error: &Diagnostic) {
        let text = error.text();
        let pointed = self.shape.pointed_at(error);
        let own_name = text.lines().find_map(|line| line.strip_prefix("Path: ")?.rsplit('.').next());
        for (id, node) in self.shape.nodes.iter().enumerate() {
            let is_plain = self.samples[id][0] == samples::holding(node, samples::PLAIN[0].into());
            let is_meant = pointed == Some(id) || own_name == Some(node.name());
            let Some(better) = (is_plain && node.is_leaf()).then(|| samples::suggested_by(&text, node)).flatten()
            else {
                continue;
            };
            if is_meant {
                self.samples[id] = better;
            } else if !node.is_settable() && node.path != ["id"] && pointed.is_none() && own_name.is_none() {
                self.samples[id] = if node.name().ends_with("_time") { better } else { [Wire::Nil, Wire::Nil] };
            } else {
                continue;
            }
            self.lessons += 1;
        }
    }

    /// Repeats a refused experiment for as long as each refusal teaches a better sample.
    pub fn persist<T>(
        &mut self,
        mut experiment: impl FnMut(&mut Self) -> Result<T, PlanError>,
    ) -> Result<T, PlanError> {
        loop {
            let lessons = self.lessons;
            let result = experiment(self);
            if result.is_ok() || self.lessons == lessons {
                return result;
            }
        }
    }

    fn blamed(&self, error: &Diagnostic) -> Vec<Id> {
        if let Some(id) = self.shape.pointed_at(error) {
            return vec![id];
        }
        let text = error.text();
        let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        self.shape.select(|node| words.contains(&node.name().as_str()))
    }

    /// Runs `experiment` on all `members`, and on ever smaller groups of them where it is refused.
    pub fn explore(
        &mut self,
        members: Vec<Id>,
        mut retries_left: usize,
        mut experiment: impl FnMut(&mut Self, &[Id]) -> Result<(), PlanError>,
    ) {
        let mut groups = std::collections::VecDeque::from([members]);
        while let Some(mut group) = groups.pop_front() {
            if group.is_empty() {
                continue;
            }
            let Err(PlanError(blamed)) = self.persist(|subject| experiment(subject, &group)) else {
                continue;
            };
            if retries_left == 0 || self.crashes >= MAX_CRASHES {
                return;
            }
            retries_left -= 1;
            let (suspects, others): (Vec<Id>, Vec<Id>) =
                group.iter().partition(|&&id| self.shape.lineage(id).any(|id| blamed.contains(&id)));
            if !suspects.is_empty() && !others.is_empty() {
                groups.push_front(others);
                groups.push_back(suspects);
            } else if group.len() > 1 {
                groups.push_back(group.split_off(group.len() / 2));
                groups.push_back(group);
            }
        }
    }
}
