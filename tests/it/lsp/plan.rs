//! The plan in an editor, for a module whose root is elsewhere.

use serde_json::Value;

use super::editor::Editor;
use crate::program::commit;

const ROOT: &str = "module \"m\" {\n  source = \"../m\"\n  size   = 2\n}\n";
const CHILD: &str =
    "variable \"size\" {}\nresource \"random_pet\" \"a\" { length = var.size }\nresource \"random_uuid\" \"old\" {}\n";

fn committed() -> Editor {
    let capabilities = serde_json::json!({"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}});
    let files = [("prod/main.tf", ROOT), ("m/main.tf", CHILD)];
    let mut editor = Editor::start_with(&files, serde_json::json!({"capabilities": capabilities}));
    commit(editor.folder.path());
    editor.open("prod/main.tf", ROOT);
    editor.open("m/main.tf", CHILD);
    editor
}

fn titles(list: &Value, pointer: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item.pointer(pointer).unwrap().as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_unsaved_edit_in_the_caller_shows_on_its_line_and_on_the_resource() {
    let mut editor = committed();
    editor.edit("prod/main.tf", [2, 11, 2, 12], "3");
    let info = editor.await_code("prod/main.tf", "destructive-edit");
    assert_eq!((&info["severity"], &info["range"]["start"]["line"]), (&3.into(), &2.into()));
    let lenses = titles(&editor.ask("textDocument/codeLens", editor.document("m/main.tf")), "/command/title");
    assert!(lenses.ends_with(&["prod: 1 to replace".into(), "no changes".into()]), "{lenses:?}");
    assert!(editor.hover("m/main.tf", 1, 12).contains("2 -> 3 # forces replacement"));
}

#[test]
fn a_new_name_offers_its_moved_block() {
    let mut editor = committed();
    editor.edit("m/main.tf", [2, 24, 2, 27], "new");
    editor.await_code("m/main.tf", "destructive-edit");
    let actions = editor.ask("textDocument/codeAction", editor.at("m/main.tf", 2, 3)).to_string();
    assert!(actions.contains(r"moved {\n  from = random_uuid.old\n  to   = random_uuid.new\n}"), "{actions}");
}

#[test]
fn a_commit_is_noticed_with_no_edit() {
    let mut editor = committed();
    std::fs::write(editor.folder.path().join("prod/main.tf"), ROOT.replace('2', "3")).unwrap();
    editor.edit("prod/main.tf", [2, 11, 2, 12], "3");
    editor.await_code("prod/main.tf", "destructive-edit");
    commit(editor.folder.path());
    editor.await_no_code("prod/main.tf", "destructive-edit");
}

#[test]
fn a_chosen_tfvars_file_that_is_gone_stops_the_preview() {
    let files = [("main.tf", "variable \"n\" { default = 1 }\nresource \"random_uuid\" \"a\" { count = var.n }\n")];
    let mut editor =
        Editor::start_with(&files, serde_json::json!({"initializationOptions": {"varFile": "prod.tfvars"}}));
    let plan = editor.command("tfsight.preview", serde_json::json!({"uri": editor.uri("main.tf"), "format": "json"}));
    assert!(plan["errors"][0].as_str().unwrap().starts_with("prod.tfvars: "), "{plan}");
    assert_eq!(plan["resource_changes"], serde_json::json!([]));
}

#[test]
fn markdown_has_the_unsaved_text_and_nothing_from_outside() {
    let outside = crate::program::folder_with(&[("token", "SEKRET")]);
    let mut editor = committed();
    let path = serde_json::json!(outside.path().join("token"));
    editor.open("prod/more.tf", &format!("output \"unsaved\" {{ value = file({path}) }}"));
    let uri = editor.uri("prod/main.tf");
    let mut preview =
        |format: &str| editor.command("tfsight.preview", serde_json::json!({"uri": uri, "format": format})).to_string();
    assert!(preview("text").contains("SEKRET"));
    let markdown = preview("markdown");
    assert!(markdown.contains("unsaved") && !markdown.contains("SEKRET"), "{markdown}");
}
