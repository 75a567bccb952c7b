//! Takes off what a terminal or a CI system adds to each line.

use std::sync::LazyLock;

use regex::Regex;

pub fn clean(text: &str) -> Vec<String> {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        let time = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[-+]\d\d:?\d\d)?";
        let github_step = r"[^\t]*\t[^\t]*\t";
        let gitlab_stream = r" \d\d[OE]\+?";
        let terragrunt = r" STD(?:OUT|ERR) (?:\[[^\]]*\] )?(?:terraform|tofu):";
        let pattern =
            format!(r"^(?:{github_step})?\x{{feff}}?(?:\[{time}\]|{time})(?:{gitlab_stream})?(?:{terragrunt})?(?: |$)");
        Regex::new(&pattern).expect("a valid pattern")
    });
    let lines: Vec<String> = text.lines().map(|line| anstream::adapter::strip_str(line).to_string()).collect();
    let lines: Vec<String> =
        lines.iter().map(|line| PREFIX.replace(line.trim_end_matches('\r'), "").into_owned()).collect();
    without_common_label(lines)
}

/// Removes a label such as `plan | ` that stands before every line of the plan.
fn without_common_label(lines: Vec<String>) -> Vec<String> {
    let label = lines.iter().find_map(|line| {
        let start = ["Terraform will perform", "OpenTofu will perform"].iter().find_map(|words| line.find(words))?;
        Some(line[..start].to_owned())
    });
    let Some(label) = label.filter(|label| !label.trim().is_empty()) else { return lines };
    // Digits may be a clock or a line number.
    let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
    let strip = |line: String| {
        let end = line.char_indices().nth(label.chars().count()).map_or(line.len(), |(end, _)| end);
        let is_labelled = line[..end].trim_end().chars().map(shape).eq(label.trim_end().chars().map(shape));
        if is_labelled { line[end..].to_owned() } else { line }
    };
    lines.into_iter().map(strip).collect()
}
