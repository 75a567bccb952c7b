//! Functions of paths and files.

use super::FileError;
use super::encoding::to_base64;
use super::prelude::*;
use super::strings::text;

pub(super) fn functions() -> Vec<Function> {
    let of_path = |name, summary, body| function(name, summary).takes([string("path")]).gives(Type::String, body);
    vec![
        of_path("file", "Reads a UTF-8 file that exists before the run starts.", file),
        of_path("filebase64", "Reads any file as Base64.", |call| with_content(call, |bytes| text(to_base64(bytes)))),
        function("fileexists", "Tells whether a file exists before the run starts.")
            .takes([string("path")])
            .gives(Type::Bool, fileexists),
        function("fileset", "Lists the files under a folder that match a pattern with `*`, `**`, `?`, `[…]` or `{…}`.")
            .takes([string("path"), string("pattern")])
            .gives(Type::set(Type::String), fileset),
        of_path("basename", "Gives the last part of a path.", basename),
        of_path("dirname", "Gives a path without its last part.", dirname),
        of_path("abspath", "Makes a path absolute, from the folder that Terraform runs in.", abspath),
        of_path("pathexpand", "Replaces a leading `~` by the home folder of whoever runs Terraform.", pathexpand),
    ]
}

fn read(call: &Call) -> Result<super::FileContent, FileError> {
    if call.text(0).starts_with('~') { Err(FileError::NotKnownHere) } else { call.site.files.read(call.text(0)) }
}

fn unless_unknown(call: &Call, error: FileError) -> Outcome {
    if error == FileError::NotKnownHere { Ok(call.unknown_result()) } else { Err(CallError::File(error)) }
}

pub(super) fn with_content(call: &Call, use_bytes: fn(&[u8]) -> Outcome) -> Outcome {
    read(call).map_or_else(|error| unless_unknown(call, error), |content| use_bytes(&content.bytes))
}

fn file(call: &Call) -> Outcome {
    with_content(call, |bytes| {
        text(str::from_utf8(bytes).map_err(|_| invalid(0, "the file is not UTF-8 text: use `filebase64`"))?)
    })
}

fn fileexists(call: &Call) -> Outcome {
    match read(call) {
        Ok(_) | Err(FileError::PastLimit(_)) => Ok(Value::bool(true)),
        Err(FileError::Missing) => Ok(Value::bool(false)),
        Err(error) => unless_unknown(call, error),
    }
}

fn fileset(call: &Call) -> Outcome {
    let pattern = cleaned(call.text(1).trim_start_matches('/'));
    let fixed_length = pattern.find(['*', '?', '[', '{', '\\']).unwrap_or(pattern.len());
    let (folder, pattern) = pattern.split_at(pattern[..fixed_length].rfind('/').map_or(0, |slash| slash + 1));
    let glob = globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .backslash_escape(true)
        .empty_alternates(true)
        .build();
    let Ok(glob) = glob.map(|glob| glob.compile_matcher()) else { return Ok(call.unknown_result()) };
    let depth = if pattern.contains("**") { usize::MAX } else { pattern.split('/').count() };
    let base = if call.text(0).is_empty() { "." } else { call.text(0) };
    let paths = match call.site.files.list(&cleaned(&format!("{base}/{folder}")), depth) {
        Ok(paths) => paths,
        Err(FileError::Missing) => Vec::new(),
        Err(error) => return unless_unknown(call, error),
    };
    let matching = paths.iter().filter(|path| glob.is_match(path)).map(|path| Value::string(format!("{folder}{path}")));
    Ok(Value::set(Type::String, matching.collect()))
}

/// The shortest path that means the same, judging by its text alone.
fn cleaned(path: &str) -> String {
    let root = if path.starts_with('/') { "/" } else { "" };
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || (parts.pop_if(|last| *last != "..").is_none() && root.is_empty()) {
            parts.push(part);
        }
    }
    if root.is_empty() && parts.is_empty() { ".".into() } else { format!("{root}{}", parts.join("/")) }
}

fn basename(call: &Call) -> Outcome {
    let path = call.text(0);
    text(path.rsplit('/').find(|part| !part.is_empty()).unwrap_or(if path.is_empty() { "." } else { "/" }))
}

fn dirname(call: &Call) -> Outcome {
    text(cleaned(call.text(0).trim_end_matches(|c| c != '/')))
}

fn abspath(call: &Call) -> Outcome {
    let path = call.text(0);
    let absolute = if path.starts_with('/') { Some(path.to_owned()) } else { call.site.files.absolute(path) };
    absolute.map_or_else(|| Ok(call.unknown_result()), |path| text(cleaned(&path)))
}

fn pathexpand(call: &Call) -> Outcome {
    match call.text(0).strip_prefix('~') {
        None => Ok(call[0].clone()),
        Some(rest) if rest.is_empty() || rest.starts_with(['/', '\\']) => Ok(call.unknown_result()),
        Some(_) => Err(invalid(0, "another user's home folder cannot be expanded")),
    }
}
