//! Data sources that need no network, and so can be read here.

use super::BodyValue;
use super::frame::Frame;
use crate::address::{Mode, ProviderAddress};
use crate::config::Resource;
use crate::eval::functions::{self, CallSite};
use crate::eval::{ParsedTemplate, Scope};
use crate::syntax::FileId;
use crate::value::{Entry, Value};

/// Each computed attribute of `local_file`, and the function of the path that gives it.
const FILE_ATTRIBUTES: [(&str, &str); 9] = [
    ("content", "file"),
    ("content_base64", "filebase64"),
    ("content_base64sha256", "filebase64sha256"),
    ("content_base64sha512", "filebase64sha512"),
    ("content_md5", "filemd5"),
    ("content_sha1", "filesha1"),
    ("content_sha256", "filesha256"),
    ("content_sha512", "filesha512"),
    ("id", "filesha1"),
];

impl Frame<'_> {
    pub fn read_offline(&mut self, declaration: &Resource, provider: &ProviderAddress, body: &BodyValue) -> Vec<Entry> {
        match (declaration.name.mode, provider.as_str(), declaration.name.ty.as_str()) {
            (Mode::Data, "hashicorp/template", "template_file") => self.template_file(body).unwrap_or_default(),
            (Mode::Data, "hashicorp/local", "local_file" | "local_sensitive_file") => {
                let read = |(name, function)| self.apply(name, function, body.get("filename")?);
                FILE_ATTRIBUTES.into_iter().filter_map(read).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A failure gives nothing: the file may be one that an earlier step writes.
    fn apply(&self, attribute: &str, function: &str, argument: &Value) -> Option<Entry> {
        let site = CallSite { files: self.scope, features: self.scope.features(), span: argument.origin };
        let value = functions::find(function)?.call(&[argument.without_marks()], &site).ok()?;
        value.is_known().then(|| Entry::new(attribute, value.at(argument.origin)))
    }

    fn template_file(&mut self, body: &BodyValue) -> Option<Vec<Entry>> {
        let argument = body.argument("template")?;
        let text = argument.value.as_str()?;
        // Findings go into the file that the text was read from, if it was.
        let file = self.engine.files_read.borrow().iter().rfind(|file| *file.bytes == *text.as_bytes()).cloned();
        let template = file
            .and_then(|file| self.evaluator.template_in(&file))
            .unwrap_or_else(|| ParsedTemplate::new(FileId::NONE, text));
        let variables = body.get("vars").cloned().unwrap_or_else(|| Value::object(Vec::new()));
        let rendered = self
            .with_evaluator(|evaluator| evaluator.render_apart(&template, &variables, argument.attribute.value.span));
        let rendered = rendered.convert(&crate::value::Type::String).ok().filter(Value::is_known)?.without_marks();
        // Terraform would show the result, but it holds what is sensitive.
        let is_secret = variables.holds_secret() || argument.value.is_secret();
        (!is_secret).then(|| {
            self.apply("id", "sha256", &rendered).into_iter().chain([Entry::new("rendered", rendered)]).collect()
        })
    }
}
