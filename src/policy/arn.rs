//! ARNs, as patterns with holes.

use super::{ANY, WORD, may_overlap};

pub struct Arn<'a> {
    pub partition: &'a str,
    pub service: &'a str,
    pub region: &'a str,
    pub account: &'a str,
    pub resource: &'a str,
}

impl<'a> Arn<'a> {
    /// Gives `None` unless all six fields are there.
    pub fn parse(text: &'a str) -> Option<Arn<'a>> {
        let ["arn", partition, service, region, account, resource] = text.splitn(6, ':').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Arn { partition, service, region, account, resource })
    }

    /// A form such as `arn:aws:s3:::${BucketName}`, or a text with policy variables, with a hole for each `${…}`.
    pub fn pattern_of(form: &str) -> String {
        let mut pattern = String::new();
        let mut rest = form;
        while let Some((before, after)) = rest.split_once("${")
            && let Some((name, after)) = after.split_once('}')
        {
            pattern.push_str(before);
            pattern.push(if matches!(name, "Region" | "Account" | "BucketName") { WORD } else { ANY });
            rest = after;
        }
        pattern + rest
    }

    /// True unless this surely names nothing of that form. The reference is not exact about regions and
    /// accounts, so they count only in S3, where they tell a bucket from an access point.
    pub fn may_have_form(&self, form: &str) -> bool {
        let pattern = Arn::pattern_of(form);
        let Some(form) = Arn::parse(&pattern) else { return true };
        let account_fits = match form.account {
            _ if form.service != "s3" => true,
            "" => may_overlap(self.account, ""),
            _ => !self.account.is_empty(),
        };
        // AWS's own policies count on a `*` for the account to take in the resource's type too.
        let resource_fits = may_overlap(self.resource, form.resource)
            || self.account.ends_with('*') && may_overlap(&format!("*:{}", self.resource), form.resource);
        account_fits && resource_fits && may_overlap(self.service, form.service)
    }
}
