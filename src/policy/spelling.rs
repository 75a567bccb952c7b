//! Near misses. AWS adds names every week, so a name that is merely absent is taken to be right.

use super::conditions::{fixed_part, keys_beside};
use super::{Service, key_named, may_overlap, prefixes};

/// True if one slip of a finger turns `meant` into `written`. New names often differ from old ones by a
/// number, or as `Get` does from `Set`.
fn is_near_miss(written: &str, meant: &str) -> bool {
    if written.len().abs_diff(meant.len()) > 1 {
        return false;
    }
    let written = written.to_ascii_lowercase();
    let meant = meant.to_ascii_lowercase();
    let is_accessor = |name: &str| name.starts_with("get") || name.starts_with("set");
    let is_other_accessor = is_accessor(&written) && is_accessor(&meant) && written[..1] != meant[..1];
    written.chars().filter(char::is_ascii_digit).eq(meant.chars().filter(char::is_ascii_digit))
        && !is_other_accessor
        && strsim::osa_distance(&written, &meant) == 1
}

impl Service {
    fn has_action_like(&self, pattern: &str) -> bool {
        if pattern.contains(['*', '?']) {
            return self.actions.iter().any(|action| may_overlap(pattern, &action.name));
        }
        self.action(pattern).is_some()
    }

    fn meant_action(&self, written: &str) -> Option<String> {
        let mut names = self.actions.iter().map(|action| action.name.as_str());
        let Some(stem) = written.strip_suffix('*') else {
            return names.find(|name| is_near_miss(written, name)).map(str::to_owned);
        };
        // A pattern is held against the first words of each name.
        let mut stems = names.flat_map(|name| {
            let starts = name.match_indices(char::is_uppercase).skip(1).map(|(at, _)| &name[..at]);
            starts.chain([name])
        });
        stems.find(|meant| is_near_miss(stem, meant)).map(|meant| format!("{meant}*"))
    }
}

/// What was meant by an action or a pattern that matches none.
pub fn meant_action(text: &str) -> Option<String> {
    /// Shorter prefixes differ by a letter all the time, so only an action's whole name tells them apart.
    const LONG_PREFIX: usize = 6;
    let (prefix, name) = text.split_once(':')?;
    if let Some(service) = Service::named(prefix) {
        if service.has_action_like(name) || service.is_only_an_operation(name) {
            return None;
        }
        return service.meant_action(name).map(|meant| format!("{prefix}:{meant}"));
    }
    if prefix.contains(['*', '?']) {
        return None;
    }
    let is_telling = prefix.len() >= LONG_PREFIX || !name.contains('*') && !name.contains("Tag");
    let near = prefixes().filter(|meant| is_telling && is_near_miss(prefix, meant)).filter_map(Service::named);
    let meant = Service::also_called(prefix).into_iter().chain(near).find(|service| service.has_action_like(name))?;
    Some(format!("{}:{name}", meant.prefix))
}

/// What was meant by a condition key that does not exist.
pub fn meant_key(text: &str) -> Option<String> {
    if key_named(text).is_some() {
        return None;
    }
    let written = fixed_part(text);
    let (prefix, name) = written.split_once(':')?;
    let mut known = keys_beside(text).filter_map(|(known, _)| fixed_part(known).split_once(':'));
    let (_, meant) = known.find(|(own, meant)| own.eq_ignore_ascii_case(prefix) && is_near_miss(name, meant))?;
    Some(format!("{prefix}:{meant}{}", &text[written.len()..]))
}

/// What was meant by a principal such as `lamda.amazonaws.com`. Not every principal is a service's prefix.
pub fn meant_service_principal(text: &str) -> Option<String> {
    const DOMAIN: &str = "amazonaws.com";
    const LONG_NAME: usize = 5;
    let (name, domain) = text.split_once('.')?;
    let mut known = prefixes().chain(["ecs-tasks"]);
    if known.clone().any(|known| known == name) {
        let is_wrong = is_near_miss(domain, DOMAIN) || domain == "amazonaws";
        return is_wrong.then(|| format!("{name}.{DOMAIN}"));
    }
    let dashes = |word: &str| word.bytes().filter(|byte| *byte == b'-').count();
    let meant =
        known.find(|meant| name.len() >= LONG_NAME && dashes(meant) == dashes(name) && is_near_miss(name, meant))?;
    (domain == DOMAIN).then(|| format!("{meant}.{DOMAIN}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_near_miss_has_a_meaning() {
        for (written, meant) in [
            ("s3:GetObjetc", "s3:GetObject"),
            ("kms:Descibe*", "kms:Describe*"),
            ("efs:ClientMount", "elasticfilesystem:ClientMount"),
            ("secretmanager:*", "secretsmanager:*"),
        ] {
            assert_eq!(meant_action(written).as_deref(), Some(meant));
        }
        assert_eq!(meant_key("aws:ResourceTags/Team").as_deref(), Some("aws:ResourceTag/Team"));
        assert_eq!(meant_service_principal("lamda.amazonaws.com").as_deref(), Some("lambda.amazonaws.com"));
    }

    #[test]
    fn what_may_be_new_has_none() {
        for action in ["s3:getobject", "s3:TeleportObject", "s3:GetObject2", "s3:SetObject", "acme:Get*", "sxs:*"] {
            assert_eq!(meant_action(action), None, "{action}");
        }
        for key in ["AWS:SourceARN", "aws:SourceGalaxy", "aws:ResourceTag/a", "example.com:sub"] {
            assert_eq!(meant_key(key), None, "{key}");
        }
        for principal in ["macie.amazonaws.com", "delivery.logs.amazonaws.com", "ec2.amazonaws.com.cn"] {
            assert_eq!(meant_service_principal(principal), None, "{principal}");
        }
    }
}
