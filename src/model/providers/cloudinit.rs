//! hashicorp/cloudinit. The source is its `internal/provider/cloudinit_config.go` at 2.4.0.

use super::checksums::checksum;
use super::{DataSourceHost, DataSourceModel, Dependence, ProviderModel, packed, texts};
use crate::model::ResourceConfig;
use crate::model::values::with_entry;
use crate::value::{Entry, Term, Type, Value};

pub struct CloudInit;

impl ProviderModel for CloudInit {
    fn data_sources(&self) -> &'static [DataSourceModel] {
        &[DataSourceModel { type_name: "cloudinit_config", read, depends_on: Dependence::Nothing }]
    }
}

fn read(resource: ResourceConfig, host: &mut dyn DataSourceHost) -> Option<Vec<Entry>> {
    let config = resource.body.to_value(resource.block_schema()?);
    let or = |name: &str, default: Value| resource.body.get(name).cloned().unwrap_or(default);
    let gzip = or("gzip", Value::bool(true));
    let base64 = or("base64_encode", Value::bool(true));
    let boundary = or("boundary", Value::string("MIMEBOUNDARY"));
    let parts = config.get("part")?.map_children(|part| match part.get("content_type") {
        Some(ty) if ty.is_null() => with_entry(part, "content_type", Some(Value::string("text/plain"))),
        _ => part.clone(),
    });
    let message = message(boundary.as_str()?, &parts)?;
    let marks = config.deep_marks();
    let mut entries = if gzip.as_bool()? {
        // Only Go's own compressor gives the same bytes.
        let unknown = |name| Entry::new(name, packed(Type::String, Term::of(&message), name).marked(marks));
        vec![unknown("id"), unknown("rendered")]
    } else {
        let message = Value::string(message);
        let rendered = if base64.as_bool()? { host.call("base64encode", &message)? } else { message };
        texts([("id", &checksum(rendered.as_str()?)), ("rendered", rendered.as_str()?)], marks)
    };
    let defaults = [("gzip", gzip), ("base64_encode", base64), ("boundary", boundary), ("part", parts)];
    entries.extend(defaults.map(|(name, value)| Entry::new(name, value)));
    Some(entries)
}

fn message(boundary: &str, parts: &Value) -> Option<String> {
    if !parts.is_wholly_known() {
        return None;
    }
    let mut message = format!("Content-Type: multipart/mixed; boundary=\"{boundary}\"\nMIME-Version: 1.0\r\n\r\n");
    for part in parts.items()? {
        let text = |name: &str| part.get(name)?.as_str().filter(|text| !text.is_empty());
        let lines = [
            Some(format!("--{boundary}")),
            text("filename").map(|name| format!("Content-Disposition: attachment; filename=\"{name}\"")),
            Some("Content-Transfer-Encoding: 7bit".to_owned()),
            Some(format!("Content-Type: {}", text("content_type")?)),
            Some("Mime-Version: 1.0".to_owned()),
            text("merge_type").map(|merge| format!("X-Merge-Type: {merge}")),
            Some(format!("\r\n{}", text("content").unwrap_or_default())),
        ];
        message.extend(lines.into_iter().flatten().map(|line| line + "\r\n"));
    }
    Some(format!("{message}--{boundary}--\r\n"))
}
