//! Takes off what a terminal or a CI system adds to each line, and parts the lines of jobs that ran side by side.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;

/// The lines of a log that have the same label, such as a job's name or a Terragrunt unit's folder.
#[derive(Default)]
pub struct Stream {
    /// May be empty.
    pub label: String,
    pub lines: Vec<String>,
    /// Where each line is in the log, counted from 1.
    pub line_numbers: Vec<usize>,
}

static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let time = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?";
    let github_step = r"(?<job>[^\t]*)\t[^\t]*\t";
    let gitlab_stream = r" \d\d[OE]\+?";
    let terragrunt = r" STD(?:OUT|ERR) (?:\[(?<unit>[^\]]*)\] )?(?:terraform|tofu):";
    let pattern =
        format!(r"^(?:{github_step})?\x{{feff}}?(?:\[{time}\]|{time})(?:{gitlab_stream})?(?:{terragrunt})?(?: |$)");
    Regex::new(&pattern).expect("a valid pattern")
});

/// What stands before one of these sentences is a label of the log's own.
static OPENING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:Terraform|OpenTofu) (?:will perform|planned) the following|No changes\. Your infra")
        .expect("a valid pattern")
});

pub fn streams(text: &str) -> Vec<Stream> {
    let lines: Vec<(Option<String>, String)> = text.lines().map(without_known_prefix).collect();
    let mut labels: Vec<&str> =
        lines.iter().filter_map(|(_, line)| Some(&line[..OPENING.find(line)?.start()])).collect();
    labels.retain(|label| !label.trim().is_empty());
    labels.sort_by_key(|label| (std::cmp::Reverse(label.len()), *label));
    labels.dedup();
    let mut streams: IndexMap<String, Stream> = IndexMap::new();
    // A line without a label continues the one before it.
    let mut label = String::new();
    for (index, (source, line)) in lines.iter().enumerate() {
        let (own_label, line) = split_label(line, &labels);
        if source.is_some() || own_label.is_some() {
            label = source.iter().cloned().chain(own_label).collect::<Vec<_>>().join(" ").trim().to_owned();
        }
        let stream = streams.entry(label.clone()).or_default();
        stream.lines.push(line.to_owned());
        stream.line_numbers.push(index + 1);
    }
    streams.into_iter().map(|(label, stream)| Stream { label, ..stream }).collect()
}

/// Gives the job or the unit that a line's prefix names, and the rest of the line.
fn without_known_prefix(line: &str) -> (Option<String>, String) {
    let line = anstream::adapter::strip_str(line).to_string();
    let line = line.trim_end_matches('\r');
    let Some(prefix) = PREFIX.captures(line) else { return (None, line.to_owned()) };
    let source = prefix.name("unit").or(prefix.name("job")).map(|name| name.as_str().to_owned());
    (source, line[prefix[0].len()..].to_owned())
}

/// Takes off one of the `labels`, such as `plan | `, and gives the name in it.
fn split_label<'l>(line: &'l str, labels: &[&str]) -> (Option<String>, &'l str) {
    // A number that stands alone is a clock or a line number, which differs from line to line.
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[^\w-])[\d.:,-]+T?[\d.:,]*[sZ]?\b").expect("a valid pattern"));
    let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
    for label in labels {
        let (start, rest) = line.split_at(line.floor_char_boundary(label.len()));
        if start.trim_end().chars().map(shape).eq(label.trim_end().chars().map(shape)) {
            let name = NUMBER.replace_all(start, "");
            return (Some(name.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()), rest);
        }
    }
    (None, line)
}
