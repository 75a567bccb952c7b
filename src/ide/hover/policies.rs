//! The actions and condition keys of AWS, in any string that is one.

use super::Hover;
use crate::ide::Cursor;
use crate::ide::markup::{Part, code};
use crate::ide::policies::{QuotedString, about_action, list};
use crate::policy::{Service, key_named, may_overlap};

pub(super) fn policy_name(cursor: &Cursor) -> Option<Hover> {
    let span = QuotedString::at(cursor)?.inside;
    let text = cursor.slice(span);
    let (prefix, name) = text.split_once(':')?;
    let parts = match (Service::with_action(text), key_named(text)) {
        (Some((service, action)), _) => about_action(service, action),
        (_, Some((key, ty))) => vec![Part::Prose(format!("{} is a condition key of the type **{ty}**.", code(key)))],
        _ if name.contains(['*', '?']) => {
            let names = Service::named(prefix)?.actions.iter().map(|action| action.name.as_str());
            let matching: Vec<&str> = names.filter(|own| may_overlap(name, own)).collect();
            let sentence =
                if matching.is_empty() { "It matches no known action.".into() } else { list("It matches", &matching) };
            vec![Part::Prose(sentence)]
        }
        _ => return None,
    };
    Some(Hover { span, parts })
}
