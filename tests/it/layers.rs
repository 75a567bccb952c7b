//! A folder of `src` uses only those above it in the table of `docs/architecture.md`.

use std::path::Path;

use regex::Regex;

#[test]
fn each_folder_uses_only_those_above_it() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(project.join("docs/architecture.md")).unwrap();
    let layers: Vec<&str> = Regex::new(r"(?m)^\| `(\w+)` \|")
        .unwrap()
        .captures_iter(&page)
        .map(|row| row.get(1).unwrap().as_str())
        .collect();
    let (used, test_module) =
        (Regex::new(r"\bcrate::(\w+)").unwrap(), Regex::new(r"#\[cfg\(test\)\]\s+mod tests \{").unwrap());
    for path in
        ignore::Walk::new(project.join("src")).map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file())
    {
        let names: Vec<&str> =
            path.strip_prefix(project).unwrap().iter().skip(1).map(|name| name.to_str().unwrap()).collect();
        // Tests may set their scene with any layer.
        if names.len() < 2 || names.iter().any(|name| name.starts_with("tests") || *name == "fixture.rs") {
            continue;
        }
        let own = layers
            .iter()
            .position(|layer| *layer == names[0])
            .unwrap_or_else(|| panic!("{} is not in the table", names[0]));
        let text = std::fs::read_to_string(&path).unwrap();
        for other in used.captures_iter(test_module.split(&text).next().unwrap()) {
            assert!(layers[..=own].contains(&&other[1]), "{path:?} uses `{}`", &other[1]);
        }
    }
}
