//! Text for a hover or a completion, in which what users wrote stays text.

use std::fmt::Display;

use crate::plan::render::markdown::fence_for;
use crate::syntax::Span;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// HCL.
    Code(String),
    /// Text of no particular language, such as a rendered template.
    Preformatted(String),
    /// tfsight's own words, as Markdown. Names go in through [`code`].
    Prose(String),
    /// Words that a user or a provider wrote.
    Quoted(String),
    Link {
        title: String,
        url: String,
    },
    /// A sentence that ends in a place in a file.
    Place {
        lead: &'static str,
        span: Span,
    },
}

/// A Markdown code span that nothing in `text` can end.
pub fn code(text: impl Display) -> String {
    let text = text.to_string().replace(['\n', '\r'], " ");
    let fence = fence_for(&text, 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

fn escaped(text: &str) -> String {
    let escape = |c: char| ("\\`*_[]<>#|~!&".contains(c).then_some('\\')).into_iter().chain([c]);
    text.trim().chars().flat_map(escape).collect()
}

/// `locate` gives the name and the URL of a place.
pub fn render(parts: &[Part], markdown: bool, locate: &dyn Fn(Span) -> Option<(String, String)>) -> String {
    let fenced = |language: &str, text: &str| format!("{0}{language}\n{1}\n{0}", fence_for(text, 3), text.trim_end());
    let paragraphs = parts.iter().filter_map(|part| {
        Some(match (part, markdown) {
            (Part::Code(text), true) => fenced("terraform", text),
            (Part::Preformatted(text), true) => fenced("text", text),
            (Part::Quoted(text), true) => escaped(text),
            (Part::Prose(text), false) => text.replace("**", ""),
            (Part::Code(text) | Part::Preformatted(text) | Part::Quoted(text) | Part::Prose(text), _) => text.clone(),
            (Part::Link { title, url }, true) => format!("[{}](<{url}>)", escaped(title)),
            (Part::Link { title, url }, false) => format!("{title}: {url}"),
            (Part::Place { lead, span }, true) => {
                locate(*span).map(|(name, url)| format!("{lead} [{}](<{url}>).", escaped(&name)))?
            }
            (Part::Place { lead, span }, false) => format!("{lead} {}.", locate(*span)?.0),
        })
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}
