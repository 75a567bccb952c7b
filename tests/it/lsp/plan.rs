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

#[test]
fn many_roots_give_one_lens_and_a_short_hover_which_lead_to_one_report() {
    let files = [("a/main.tf", ROOT), ("b/main.tf", ROOT), ("c/main.tf", ROOT), ("m/main.tf", CHILD)];
    let mut editor = Editor::start_with(&files, serde_json::json!({}));
    commit(editor.folder.path());
    editor.open("m/main.tf", &CHILD.replace("var.size }", "var.size + 1 }"));
    editor.await_code("m/main.tf", "destructive-edit");
    let lenses = editor.ask("textDocument/codeLens", editor.document("m/main.tf"));
    assert_eq!(titles(&lenses, "/command/title")[1..], ["3 roots: 3 to replace", "no changes"]);
    assert_eq!(editor.hover("m/main.tf", 1, 12).matches("2 -> 3").count(), 1);

    let report = editor.command("tfsight.previewReport", lenses[1]["command"]["arguments"][0].clone());
    assert_eq!(titles(&report["table"], "/root"), ["a", "b", "c"]);
    assert_eq!(
        report["sections"][0]["entries"][0]["variants"][0]["members"][0]["roots"],
        serde_json::json!(["a", "b", "c"])
    );
    let kept = serde_json::json!({"uri": editor.uri("m/main.tf"), "root": report["roots"][2]["path"]});
    assert_eq!(editor.command("tfsight.previewReport", kept)["root"]["name"], "c");
}

#[test]
fn a_report_has_the_picture_of_a_change_and_the_tone_of_each_line() {
    let mut editor = committed();
    let more = "resource \"terraform_data\" \"b\" { input = random_pet.a.id }\noutput \"o\" { value = local.absent }\n";
    let text = "resource \"terraform_data\" \"text\" { input = \"- one\\n- two\\n\" }\n";
    editor.open("m/more.tf", &format!("{more}{text}"));
    editor.edit("prod/main.tf", [2, 11, 2, 12], "3");
    let report = editor
        .command("tfsight.previewReport", serde_json::json!({"uri": editor.uri("prod/main.tf"), "since": "HEAD"}));
    let nodes = report["ripple"].as_array().unwrap();
    let edges = nodes.iter().flat_map(|node| {
        let causes = node["causes"].as_array().unwrap().iter().map(|cause| &nodes[cause.as_u64().unwrap() as usize]);
        causes.map(move |cause| format!("{} > {} {}", cause["name"], node["name"], node["tone"]).replace('"', ""))
    });
    assert_eq!(Vec::from_iter(edges), ["var.size > random_pet.a replace", "random_pet.a > terraform_data.b create"]);
    assert_eq!(report["errors"]["items"][0]["location"]["range"]["start"]["line"], 1);
    assert!(
        report["sections"].to_string().contains(r#"{"depth":1,"sign":"","text":"- one","tone":"plain"}"#),
        "{report}"
    );
}
