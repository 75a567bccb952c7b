//! Tests in an editor.

use serde_json::json;

use super::editor::Editor;

const MODULE: &str = "output \"size\" { value = 1 }\n";
const TEST: &str =
    "run \"one\" {\n  assert {\n    condition = output.size == 1\n    error_message = \"Not one.\"\n  }\n}\n";
const PATH: &str = "tests/a.tftest.hcl";

#[test]
fn a_verdict_follows_unsaved_edits_of_the_module() {
    let mut editor = Editor::start(&[("main.tf", MODULE), (PATH, TEST)]);
    editor.open(PATH, TEST);
    editor.open("main.tf", MODULE);
    let lens =
        |editor: &mut Editor| editor.ask("textDocument/codeLens", editor.document(PATH))[0]["command"]["title"].clone();
    assert_eq!(lens(&mut editor), "✓ passes");

    editor.edit("main.tf", [0, 24, 0, 25], "2");
    let failure = editor.await_code(PATH, "failed-test");
    assert!(failure["message"].as_str().unwrap().contains("the left side is 2"), "{failure}");
    assert_eq!(lens(&mut editor), "✗ this assertion fails: Not one.");
    let runs = &editor.command("tfsight.test", json!({}))["runs"];
    assert_eq!([&runs[0]["run"], &runs[0]["status"]], ["one", "fail"]);
    assert_eq!(runs[0]["messages"][0]["location"]["range"]["start"]["line"], 2);

    editor.edit("main.tf", [0, 24, 0, 25], "1");
    editor.await_no_code(PATH, "failed-test");
}
