//! Runs the rules. The module's text is walked once for all of them.

use rustc_hash::{FxHashMap, FxHashSet};

use std::sync::Arc;

use super::arguments::{
    argument_limit, block_count, invalid_value, missing_companion, null_argument, provider_validation,
    service_constraint, wrong_identifier,
};
use super::expressions::impossible_comparison;
use super::language::deprecated;
use super::references::{invalid_access, invalid_reference, quoted_reference, splat_on_for_each};
use super::style::{Preset, empty_list_equality, lone_interpolation};
use super::support::bodies::WrittenBody;
use super::{Context, RULES, Rule, WorkspaceEvent};
use crate::address::Mention;
use crate::analysis::ResourceInstance;
use crate::config::Site;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::provider::ProviderDiagnostic;
use crate::syntax::{Reference, Span};

/// What a rule looks at. Each function adds to what its rule has found so far.
#[derive(Clone, Copy)]
pub enum Check {
    /// Every run.
    Run(fn(&Context, &mut Vec<Diagnostic>)),
    /// The run of a module with its variables unknown.
    Alone(fn(&Context, &mut Vec<Diagnostic>)),
    /// A module as it is written. This kind and those below see a run with nothing evaluated.
    Module(fn(&Context, &mut Vec<Diagnostic>)),
    /// Likewise, but only if `tfsight.hcl` turns on the rule or this preset.
    Style(Preset, fn(&Context, &mut Vec<Diagnostic>)),
    /// Each body of the module and of its test files, nested ones included, with what may stand in it.
    Body(OfBody),
    /// Each argument of the module, with the blocks around it. Test files are left out.
    Site(OfSite),
    /// Each reference in those arguments.
    Reference(OfReference),
    /// A reference that has the form of a declaration's name.
    Mention(OfMention),
    /// A run, with a way to ask the installed providers. These run apart, as the others must not wait for them.
    Providers(fn(&Context, Validate, &mut Vec<Diagnostic>)),
    /// Something that the workspace has found out without a run.
    Event(fn(&WorkspaceEvent, &mut Vec<Diagnostic>)),
}

/// Asks an instance's provider to validate it. Gives `None` if no installed provider can.
pub type Validate<'a> = &'a dyn Fn(&ResourceInstance) -> Option<Arc<[ProviderDiagnostic]>>;

type OfBody = fn(&Context, &WrittenBody, &mut Vec<Diagnostic>);
type OfSite = fn(&Context, &Site, &mut Vec<Diagnostic>);
type OfReference = fn(&Context, &Site, &Reference, &mut Vec<Diagnostic>);
type OfMention = fn(&Context, &Site, &Mention, &mut Vec<Diagnostic>);

/// Where two rules find one mistake, the first gives way to the second, which says more.
static GIVES_WAY: [(&Rule, &Rule); 9] = [
    (&deprecated::RULE, &lone_interpolation::RULE),
    (&empty_list_equality::RULE, &impossible_comparison::RULE),
    (&invalid_access::RULE, &invalid_reference::RULE),
    (&invalid_access::RULE, &splat_on_for_each::RULE),
    (&service_constraint::RULE, &invalid_value::RULE),
    (&argument_limit::RULE, &invalid_value::RULE),
    (&argument_limit::RULE, &quoted_reference::RULE),
    (&argument_limit::RULE, &service_constraint::RULE),
    (&argument_limit::RULE, &wrong_identifier::RULE),
];

/// True for the rules that foresee what a provider's validation says. An installed provider's own word is surer.
pub fn foresees_validation(code: Code) -> bool {
    [&argument_limit::RULE, &missing_companion::RULE, &wrong_identifier::RULE].iter().any(|rule| rule.code == code)
}

/// True for a rule of style and for a team's own. Terraform does not mind what those find, whatever its severity.
pub fn is_a_convention(code: Code) -> bool {
    super::find(code.name).is_none_or(|rule| matches!(rule.checks, [Check::Style(..)]))
}

pub fn is_said_by_a_provider(code: Code) -> bool {
    code == provider_validation::RULE.code
}

/// What needs no evaluation, and so can be worked out beside it.
pub fn check_text(context: &Context) -> Vec<Diagnostic> {
    let mut by_rule = vec![Vec::new(); RULES.len()];
    let mut walk = Walk::default();
    for (rule, check) in checks(context) {
        match check {
            Check::Run(_) | Check::Alone(_) | Check::Providers(_) | Check::Event(_) => {}
            Check::Module(check) => check(context, &mut by_rule[rule]),
            Check::Style(preset, check) => {
                if context.style.is_on(RULES[rule].code, preset) {
                    check(context, &mut by_rule[rule]);
                }
            }
            Check::Body(check) => walk.bodies.push((rule, check)),
            Check::Site(check) => walk.sites.push((rule, check)),
            Check::Reference(check) => walk.references.push((rule, check)),
            Check::Mention(check) => walk.mentions.push((rule, check)),
        }
    }
    walk.run(context, &mut by_rule);
    gather(context, by_rule)
}

pub fn check_run(context: &Context) -> Vec<Diagnostic> {
    let mut by_rule = vec![Vec::new(); RULES.len()];
    for (rule, check) in checks(context) {
        match check {
            Check::Run(check) => check(context, &mut by_rule[rule]),
            Check::Alone(check) if context.run.kind.is_alone() => check(context, &mut by_rule[rule]),
            _ => {}
        }
    }
    gather(context, by_rule)
}

/// The findings of the rules that can tell that Terraform rejects a module, in a run of it alone.
pub fn check_validity(context: &Context) -> Vec<Diagnostic> {
    let mut by_rule = vec![Vec::new(); RULES.len()];
    let can_reject = |rule: usize| RULES[rule].code.highest_severity == Severity::Error;
    for (rule, check) in checks(context).filter(|(rule, _)| can_reject(*rule)) {
        if let Check::Run(check) | Check::Alone(check) = check {
            check(context, &mut by_rule[rule]);
        }
    }
    let mut found = combine(&check_text(context), gather(context, by_rule));
    found.retain(|found| found.code.highest_severity == Severity::Error);
    found
}

/// What the providers' validators refuse in a run. They are asked even where a test mocks the provider.
pub fn check_validators(context: &Context) -> Vec<Diagnostic> {
    let rules = [
        &argument_limit::RULE,
        &block_count::RULE,
        &invalid_value::RULE,
        &missing_companion::RULE,
        &null_argument::RULE,
        &wrong_identifier::RULE,
    ];
    let mut found = Vec::new();
    for check in rules.iter().flat_map(|rule| rule.checks) {
        if let Check::Run(check) = check {
            check(context, &mut found);
        }
    }
    found.retain(|found| !found.is_left_to_the_service);
    found
}

pub fn check_with_providers(context: &Context, validate: Validate) -> Vec<Diagnostic> {
    let mut by_rule = vec![Vec::new(); RULES.len()];
    for (rule, check) in checks(context) {
        if let Check::Providers(check) = check {
            check(context, validate, &mut by_rule[rule]);
        }
    }
    gather(context, by_rule)
}

pub fn check_event(event: &WorkspaceEvent) -> Vec<Diagnostic> {
    let mut all = Vec::new();
    for rule in RULES.iter() {
        let mut found = Vec::new();
        for check in rule.checks {
            if let Check::Event(check) = check {
                check(event, &mut found);
            }
        }
        all.extend(found.into_iter().map(|diagnostic| rule.with_code(diagnostic)));
    }
    all
}

/// The findings of [`check_text`] and [`check_run`] as one list.
pub fn combine(of_text: &[Diagnostic], of_run: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut found: Vec<Diagnostic> = of_text.iter().cloned().chain(of_run).collect();
    GIVES_WAY.iter().for_each(|(weaker, stronger)| give_way(weaker, stronger, &mut found));
    found
}

/// Each with its rule's position in [`RULES`], until the run is cancelled.
fn checks(context: &Context) -> impl Iterator<Item = (usize, Check)> {
    let all = RULES.iter().enumerate().flat_map(|(index, rule)| rule.checks.iter().map(move |check| (index, *check)));
    all.take_while(|_| !context.sources.loader().is_cancelled())
}

/// Gives each diagnostic its code, and drops those that repeat.
fn gather(context: &Context, by_rule: Vec<Vec<Diagnostic>>) -> Vec<Diagnostic> {
    let coded = RULES
        .iter()
        .zip(by_rule)
        .flat_map(|(rule, found)| found.into_iter().map(|diagnostic| rule.with_code(diagnostic)));
    // Many instances often give the same finding.
    let mut seen = FxHashSet::default();
    coded
        .filter(|found| {
            seen.insert((found.code, found.span, found.severity, found.is_distinct.then(|| found.message.clone())))
        })
        .filter_map(|diagnostic| context.move_into_users_files(diagnostic))
        .collect()
}

#[derive(Default)]
struct Walk {
    bodies: Vec<(usize, OfBody)>,
    sites: Vec<(usize, OfSite)>,
    references: Vec<(usize, OfReference)>,
    mentions: Vec<(usize, OfMention)>,
}

impl Walk {
    fn run(&self, context: &Context, by_rule: &mut [Vec<Diagnostic>]) {
        context.visit_bodies(&mut |written| {
            self.bodies.iter().for_each(|&(rule, check)| check(context, written, &mut by_rule[rule]));
        });
        context.module().visit_sites(&mut |site| {
            self.sites.iter().for_each(|&(rule, check)| check(context, site, &mut by_rule[rule]));
            site.references(&mut |reference| {
                self.references.iter().for_each(|&(rule, check)| check(context, site, reference, &mut by_rule[rule]));
                if let Some(mention) = Mention::of(reference) {
                    self.mentions.iter().for_each(|&(rule, check)| check(context, site, &mention, &mut by_rule[rule]));
                }
            });
        });
    }
}

/// Two findings are of one mistake if they stand in one place or have one cause.
fn give_way(weaker: &Rule, stronger: &Rule, found: &mut Vec<Diagnostic>) {
    let said: FxHashMap<Span, Severity> = found
        .iter()
        .filter(|found| found.code == stronger.code)
        .flat_map(|found| found.places().map(|place| (place, found.severity)))
        .collect();
    // A mere hint hides no warning.
    let is_said = |found: &Diagnostic| {
        found.places().filter_map(|place| said.get(&place)).any(|said| *said <= found.severity.max(Severity::Warning))
    };
    found.retain(|found| found.code != weaker.code || !is_said(found));
}
