//! Lengths, characters, patterns and forms of text, and the members that must be set together, from what the
//! provider's validation refuses.
//!
//! Start with [`probe`]. A limit that would refuse any text which the provider was seen to accept is given up.

mod companions;
mod refusals;

use std::collections::BTreeMap;

use super::error_texts;
use super::experiment::Experiment;
use super::shape::Id;
use super::validation::{ValueProbe, holds_text};
use crate::schema::limits::{Form, Limit, Pattern, Text};

const NAME: &str = "probeabc";
const NOT_A_NAME: &str = "-Pro be?/:_.@";
const LONGEST: usize = 5000;
const MAX_KEYWORDS: usize = 4;
const MIDDLE_CHARACTERS: &str = "A0-_. /:@+=,*";
const FIRST_CHARACTERS: &str = "0-_.";
const LAST_CHARACTERS: &str = "-_.";
const DOUBLED_CHARACTERS: &str = "-.";

/// What an argument may accept beside the names or the form that it first seems to ask for.
const COUNTEREXAMPLES: [&str; 16] = [
    "arn:aws:iam::123456789012:role/probe",
    "arn:aws:kms:us-east-1:123456789012:key/11111111-1111-4111-8111-111111111111",
    "arn:aws:lambda:us-east-1:123456789012:function:probe",
    "/subscriptions/11111111-1111-4111-8111-111111111111/resourceGroups/probe",
    "projects/probe-project/locations/global/probes/probe",
    "https://example.com/probe",
    "probe@example.com",
    "*.example.com",
    "*",
    "10.1.0.0/16",
    "10.1.0.0/16,10.2.0.0/16",
    "10.1.0.1",
    "2090-01-01",
    "03:00",
    "123456789012",
    "alias/probe",
];

/// What the provider said to each text that it was given for one argument. No complaint means that it accepts it.
type Answers = BTreeMap<String, Vec<String>>;

struct Prober<'p, 's> {
    subject: &'p mut Experiment<'s>,
    values: ValueProbe,
    answers: BTreeMap<Id, Answers>,
}

pub fn probe(subject: &mut Experiment) -> Limit {
    let mut body = Limit::default();
    companions::probe(subject, &mut body);
    let texts = subject.shape.select(|node| node.is_settable() && node.path[0] != "timeouts");
    let texts: Vec<Id> = texts.into_iter().filter(|&id| holds_text(subject, id)).collect();
    let mut prober = Prober { subject, values: ValueProbe::default(), answers: BTreeMap::new() };
    for (id, limit) in prober.limits(&texts) {
        if serde_json::to_string(&limit).is_ok_and(|json| json != "{}") {
            let slot = body.at_mut(&prober.subject.shape.nodes[id].path);
            *slot = Limit { needs: std::mem::take(&mut slot.needs), ..limit };
        }
    }
    body
}

impl Prober<'_, '_> {
    /// Gives each argument its own text, all in one question.
    fn ask(&mut self, trials: Vec<(Id, String)>) {
        let values = trials.iter().map(|(id, text)| (*id, Some(text.as_str().into()))).collect();
        let mut verdicts = self.values.try_values(self.subject, values);
        for (id, text) in trials {
            self.answers.entry(id).or_default().extend(verdicts.remove(&id).map(|said| (text, said)));
        }
    }

    fn ask_all(&mut self, ids: &[Id], text: &str) {
        self.ask(ids.iter().map(|&id| (id, text.to_owned())).collect());
    }

    /// Gives `None` if the provider did not get to judge the text.
    fn said(&self, id: Id, text: &str) -> Option<&[String]> {
        self.answers.get(&id)?.get(text).map(Vec::as_slice)
    }

    fn accepts(&self, id: Id, text: &str) -> bool {
        self.said(id, text).is_some_and(<[String]>::is_empty)
    }

    fn refuses(&self, id: Id, text: &str) -> bool {
        self.said(id, text).is_some_and(|said| !said.is_empty())
    }

    fn limits(&mut self, texts: &[Id]) -> BTreeMap<Id, Limit> {
        let longest = "a".repeat(LONGEST);
        for text in [NOT_A_NAME, &longest, ""] {
            self.ask_all(texts, text);
        }
        // Lists of allowed values are facts of their own.
        let has_a_list =
            |id: &Id| self.answers[id].values().flatten().any(|said| error_texts::allowed_values(said).is_some());
        let unlisted: Vec<Id> = texts.iter().copied().filter(|id| !has_a_list(id)).collect();
        let mut limits: BTreeMap<Id, Limit> = unlisted
            .iter()
            .map(|&id| (id, Limit { refuses_empty: self.refuses(id, ""), ..Limit::default() }))
            .collect();
        let picky: Vec<Id> =
            unlisted.into_iter().filter(|&id| self.refuses(id, NOT_A_NAME) || self.refuses(id, &longest)).collect();
        self.ask_all(&picky, NAME);
        let (names, others): (Vec<Id>, Vec<Id>) = picky.iter().partition(|&&id| self.accepts(id, NAME));
        self.find_lengths(&names, &mut limits);
        self.find_forms(&others, &mut limits);
        let fussy: Vec<Id> = picky.into_iter().filter(|&id| self.refuses(id, NOT_A_NAME)).collect();
        self.find_patterns(&fussy, &mut limits);
        let is_unexplained = |id: &Id| self.refuses(*id, NOT_A_NAME) && limits[id].patterns.is_empty();
        let unexplained: Vec<Id> = names.into_iter().filter(is_unexplained).collect();
        self.find_characters(&unexplained, &mut limits);
        self.put_to_the_test(&fussy, &mut limits);
        limits.retain(|&id, limit| self.is_confirmed_alone(id, limit));
        limits
    }

    fn find_lengths(&mut self, names: &[Id], limits: &mut BTreeMap<Id, Limit>) {
        let too_long: Vec<Id> = names.iter().copied().filter(|&id| self.refuses(id, &"a".repeat(LONGEST))).collect();
        for (id, most) in self.last_accepted_length(&too_long, LONGEST) {
            limits.entry(id).or_default().max_length = Some(most);
        }
        self.ask_all(names, "a");
        let too_short: Vec<Id> = names.iter().copied().filter(|&id| self.refuses(id, "a")).collect();
        for (id, least) in self.last_accepted_length(&too_short, 1) {
            limits.entry(id).or_default().min_length = Some(least);
        }
    }

    /// Bisects between the length of an accepted name and one that is refused.
    fn last_accepted_length(&mut self, ids: &[Id], refused: usize) -> Vec<(Id, usize)> {
        let mut bounds: BTreeMap<Id, (usize, usize)> = ids.iter().map(|&id| (id, (NAME.len(), refused))).collect();
        loop {
            let open = bounds.iter().filter(|(_, (accepted, refused))| accepted.abs_diff(*refused) > 1);
            let trials: Vec<(Id, String)> =
                open.map(|(&id, (accepted, refused))| (id, "a".repeat(accepted.midpoint(*refused)))).collect();
            if trials.is_empty() {
                break;
            }
            self.ask(trials.clone());
            for (id, text) in trials {
                match (self.said(id, &text), bounds.get_mut(&id)) {
                    (Some([]), Some((accepted, _))) => *accepted = text.len(),
                    (Some(_), Some((_, refused))) => *refused = text.len(),
                    _ => _ = bounds.remove(&id),
                }
            }
        }
        // A text may be refused for another cause, as when it is no multiple of four in base64.
        let is_about_length = |(id, (_, refused)): &(Id, (usize, usize))| {
            self.said(*id, &"a".repeat(*refused))
                .unwrap_or_default()
                .iter()
                .all(|said| refusals::may_be_of_length(said))
        };
        bounds.into_iter().filter(is_about_length).map(|(id, (accepted, _))| (id, accepted)).collect()
    }

    /// Several complaints about one text may be alternatives, so each of them must be understood.
    fn find_forms(&mut self, ids: &[Id], limits: &mut BTreeMap<Id, Limit>) {
        for &id in ids {
            let said = self.said(id, NAME).unwrap_or_default().iter().filter(|said| !refusals::wants_nothing(said));
            let limit = limits.entry(id).or_default();
            if let Some([said]) = self.said(id, NAME) {
                (limit.min_length, limit.max_length) = refusals::lengths(said).unzip();
            }
            let takes: Option<Vec<_>> = said.clone().map(|said| refusals::identifier(said)).collect();
            let forms: Option<Vec<_>> = said.map(|said| refusals::forms(said)).collect();
            match takes {
                Some(takes) => limit.takes = takes,
                None => limit.forms = forms.unwrap_or_default().concat(),
            }
        }
        let wanting = |form: Form| -> Vec<Id> { ids.iter().copied().filter(|id| limits[id].forms == [form]).collect() };
        let (cidrs, documents) = (wanting(Form::Cidr), wanting(Form::Json));
        for (ids, text) in [(&cidrs, "10.1.0.0/24"), (&cidrs, "10.1.0.1/24"), (&documents, "{}"), (&documents, " {}")] {
            self.ask_all(ids, text);
        }
        for id in cidrs.into_iter().filter(|&id| self.accepts(id, "10.1.0.0/24") && self.refuses(id, "10.1.0.1/24")) {
            limits.entry(id).or_default().forms = vec![Form::Network];
        }
        for id in documents.into_iter().filter(|&id| self.accepts(id, "{}") && self.refuses(id, " {}")) {
            limits.entry(id).or_default().patterns.push(Pattern::new(r"^\{"));
        }
    }

    /// A pattern counts if it was the only complaint about a text, and does refuse that.
    fn find_patterns(&self, ids: &[Id], limits: &mut BTreeMap<Id, Limit>) {
        for id in ids {
            let stated = self.answers[id].iter().find_map(|(text, said)| {
                let [said] = &said[..] else { return None };
                refusals::pattern(said).filter(|pattern| !pattern.may_match(&Text::known(text)))
            });
            limits.entry(*id).or_default().patterns.extend(stated);
        }
    }

    fn find_characters(&mut self, ids: &[Id], limits: &mut BTreeMap<Id, Limit>) {
        type Place = (&'static str, &'static str, fn(&mut Limit) -> &mut String);
        let places: [Place; 4] = [
            (MIDDLE_CHARACTERS, "pro#eabc", |limit| &mut limit.refused),
            (FIRST_CHARACTERS, "#robeabc", |limit| &mut limit.refused_first),
            (LAST_CHARACTERS, "probeab#", |limit| &mut limit.refused_last),
            (DOUBLED_CHARACTERS, "pro##abc", |limit| &mut limit.refused_twice),
        ];
        for (characters, template, set) in places {
            for character in characters.chars() {
                let text = template.replace('#', &character.to_string());
                let open: Vec<Id> = ids.iter().copied().filter(|id| !limits[id].refused.contains(character)).collect();
                self.ask_all(&open, &text);
                for id in open {
                    if matches!(self.said(id, &text), Some([said]) if refusals::is_of_characters(said)) {
                        set(limits.entry(id).or_default()).push(character);
                    }
                }
            }
        }
    }

    /// In a nested block, a complaint that does not name its argument may have been about a neighbour.
    fn is_confirmed_alone(&mut self, id: Id, limit: &Limit) -> bool {
        let node = &self.subject.shape.nodes[id];
        let is_anonymous =
            |said: &Vec<String>| node.parent.is_some() && said.iter().any(|one| !one.contains(&**node.name()));
        let mut grounds = self.answers[&id].clone();
        grounds.retain(|text, said| {
            is_anonymous(said) && !COUNTEREXAMPLES.contains(&&**text) && limit.breach(&Text::known(text)).is_some()
        });
        grounds.into_iter().all(|(text, said)| {
            self.answers.entry(id).or_default().remove(&text);
            self.ask(vec![(id, text.clone())]);
            self.said(id, &text) == Some(&said)
        })
    }

    fn put_to_the_test(&mut self, ids: &[Id], limits: &mut BTreeMap<Id, Limit>) {
        let is_refused = |limit: &Limit, text: &str| limit.breach(&Text::known(text)).is_some();
        for text in COUNTEREXAMPLES {
            let doubted: Vec<Id> = ids.iter().copied().filter(|id| is_refused(&limits[id], text)).collect();
            self.ask_all(&doubted, text);
        }
        // A message may quote the keywords that stand for themselves.
        for position in 0..MAX_KEYWORDS {
            let keyword = |&id: &Id| Some((id, refusals::quoted_words(&self.said(id, NAME)?.concat()).nth(position)?));
            let trials = ids.iter().filter_map(keyword).filter(|(id, word)| is_refused(&limits[id], word)).collect();
            self.ask(trials);
        }
        for (id, limit) in limits {
            if self.answers[id].iter().any(|(text, said)| said.is_empty() && is_refused(limit, text)) {
                *limit = Limit { refuses_empty: limit.refuses_empty, ..Limit::default() };
            }
        }
    }
}
