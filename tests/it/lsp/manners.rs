use std::fs;

use serde_json::{Value, json};

use super::editor::Editor;
use crate::program::folder_with;

const CALLER: &str = "module \"m\" {\n  source = \"./m\"\n  size   = \"big\"\n}\n";
const CALLED: &str = "variable \"size\" {\n  type = string\n}\n";

#[test]
fn an_unsaved_edit_in_a_module_reaches_its_caller() {
    let mut editor = Editor::start(&[("main.tf", CALLER), ("m/main.tf", CALLED)]);
    editor.open("m/main.tf", CALLED);
    editor.edit("m/main.tf", [1, 9, 1, 15], "number");
    assert_eq!(editor.await_problems("main.tf", 1)[0]["range"]["start"]["line"], 2);
    editor.notify("textDocument/didClose", editor.document("m/main.tf"));
    editor.await_problems("main.tf", 0);
}

#[test]
fn changes_on_disk_are_noticed_without_the_editor() {
    let mut editor = Editor::start(&[("main.tf", CALLER)]);
    editor.await_problems("main.tf", 1);
    let called = editor.folder.path().join("m");
    fs::create_dir(&called).and_then(|()| fs::write(called.join("main.tf"), CALLED)).unwrap();
    editor.await_problems("main.tf", 0);
    fs::remove_dir_all(&called).unwrap();
    editor.await_problems("main.tf", 1);
}

#[test]
fn a_branch_switch_and_a_burst_of_edits_leave_it_right() {
    let names: Vec<String> = (0..1000).map(|index| format!("m{}/f{index}.tf", index % 100)).collect();
    let mut editor = Editor::start(&names.iter().map(|name| (name.as_str(), "locals {\n")).collect::<Vec<_>>());
    editor.open("main.tf", "locals {\n  a = 0\n}\n");
    names.iter().for_each(|name| _ = editor.await_problems(name, 1));
    names.iter().for_each(|name| fs::write(editor.folder.path().join(name), "").unwrap());
    (0..1000).for_each(|index| editor.edit("main.tf", [1, 7 + 2 * index, 1, 7 + 2 * index], "+1"));
    assert!(editor.hover("main.tf", 1, 2).contains("= 1000"));
    names.iter().for_each(|name| _ = editor.await_problems(name, 0));
}

#[test]
fn bad_messages_fail_alone() {
    let mut editor = Editor::start(&[]);
    editor.send_raw("{ not json");
    assert_eq!(editor.response_to(&Value::Null)["error"]["code"], -32700);
    editor.send_raw(r#"{"id": 99, "method": 5}"#);
    assert_eq!(editor.response_to(&json!(99))["error"]["code"], -32600);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    editor.edit("unopened.tf", [0, 0, 0, 1], "x");
    editor.notify("$/cancelRequest", json!({"id": 12345}));
    editor.open("main.tf", "locals {\n  a = 1\n");
    editor.edit("main.tf", [1, 999, 1, 999], "2");
    editor.edit("main.tf", [999, 5, 99, 0], "}");
    assert!(editor.hover("main.tf", 1, 2).contains("= 12"));
    assert_eq!(editor.hover("main.tf", 999, 999) + &editor.hover("absent.tf", 0, 0), "");
    assert_eq!(editor.ask("shutdown", Value::Null), Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(false), Some(0));
}

#[test]
fn positions_count_in_the_agreed_encoding() {
    for (encodings, column) in [(json!(["utf-16"]), 15), (json!(["utf-8", "utf-16"]), 18)] {
        let mut editor =
            Editor::start_with(&[], json!({"capabilities": {"general": {"positionEncodings": encodings}}}));
        editor.open("main.tf", "\u{feff}a = [\"é😀\", \"\"]");
        editor.edit("main.tf", [0, 0, 0, 0], "locals {\r\n\t");
        editor.edit("main.tf", [1, column, 1, column + 1], " 1]\r\n}");
        assert_eq!(
            editor.await_problems("main.tf", 1)[0]["range"]["start"],
            json!({"line": 1, "character": column + 1})
        );
    }
}

#[test]
fn it_works_with_no_folder_and_in_untitled_buffers() {
    let mut editor = Editor::start_with(&[("locals.tf", "locals {\n  a = 1\n}\n")], json!({"rootUri": null}));
    editor.open("main.tf", "output \"o\" {\n  value = local.a\n}\n");
    assert!(editor.hover("main.tf", 1, 16).starts_with("local.a: number = 1"));
    let elsewhere = folder_with(&[("main.tf", "locals {\n")]);
    let alone = tower_lsp::lsp_types::Url::from_file_path(elsewhere.path().join("main.tf")).unwrap();
    editor.await_problems("main.tf", 0);
    editor.open(alone.as_str(), "locals {\n");
    editor.await_problems(alone.as_str(), 1);
    editor.open("untitled:Untitled-1", "output \"o\" {\n  value = local.a\n}\n");
    editor.await_problems("untitled:Untitled-1", 1);
    editor.notify("textDocument/didClose", editor.document("untitled:Untitled-1"));
    editor.await_problems("untitled:Untitled-1", 0);
}

#[test]
fn folders_come_and_go() {
    let mut editor = Editor::start_with(&[("one/main.tf", "locals {\n")], json!({"rootUri": null}));
    let folders = json!([{"uri": editor.uri("one"), "name": "one"}]);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": folders, "removed": []}}));
    editor.await_problems("one/main.tf", 1);
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": {"added": [], "removed": folders}}));
    editor.await_problems("one/main.tf", 0);
}

#[test]
fn settings_change_while_it_runs() {
    let capabilities = json!({"workspace": {"configuration": true}, "window": {"workDoneProgress": true}});
    let files = [("main.tf", "locals {\n  a = terraform.workspace\n}\n")];
    let mut editor = Editor::start_with(
        &files,
        json!({"capabilities": capabilities, "initializationOptions": {"workspace": "first"}}),
    );
    editor.await_message("\"kind\":\"end\"");
    assert!(editor.hover("main.tf", 1, 2).contains("first"));
    editor.notify(
        "workspace/didChangeConfiguration",
        json!({"settings": {"tfsight": {"workspace": "second", "dialect": 5}}}),
    );
    assert!(editor.hover("main.tf", 1, 2).contains("second"));
    editor.await_message("`tfsight.dialect` is ignored");
    editor.configuration = json!({"workspace": "third", "trusted": "very"});
    editor.notify("workspace/didChangeConfiguration", json!({"settings": null}));
    editor.await_message("`tfsight.trusted` is ignored");
    assert!(editor.hover("main.tf", 1, 2).contains("third"));
}

#[test]
fn diagnostics_can_be_pulled() {
    let mut editor = Editor::start_with(
        &[("main.tf", "locals {\n  a = (\n}\n")],
        json!({"capabilities": {"textDocument": {"diagnostic": {}}}}),
    );
    assert_eq!(editor.capabilities["diagnosticProvider"]["interFileDependencies"], true);
    let report = editor.ask("textDocument/diagnostic", editor.document("main.tf"));
    assert!(report["items"].as_array().unwrap().iter().any(|found| found["code"] == "syntax-error"), "{report}");
    fs::write(editor.folder.path().join("main.tf"), "").unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({"changes": [{"uri": editor.uri("main.tf"), "type": 2}]}));
    assert_eq!(editor.ask("textDocument/diagnostic", editor.document("main.tf"))["items"], json!([]));
}

#[test]
fn an_unknown_request_is_refused_whatever_its_prefix() {
    let mut editor = Editor::start(&[]);
    editor.notify("$/unknown", json!({}));
    for method in ["$/unknown", "$/setTrace", "unknown"] {
        assert_eq!(editor.request(method, json!({}))["error"]["code"], -32601, "{method}");
    }
}

#[test]
fn words_of_a_later_protocol_do_not_fail_the_start() {
    let capabilities = json!({
        "workspace": [],
        "textDocument": {
            "hover": {"contentFormat": ["asciidoc", "markdown"]},
            "foldingRange": {"foldingRangeKind": {"valueSet": ["chapter"]}},
        },
    });
    let files = [("main.tf", "locals {\n  a = 1\n}\n")];
    let mut editor = Editor::start_with(&files, json!({"trace": "compact", "capabilities": capabilities}));
    assert!(editor.hover("main.tf", 1, 2).starts_with("```"));
}

#[test]
fn diagnostics_are_refreshed_only_where_that_is_declared() {
    for is_declared in [false, true] {
        let capabilities = json!({
            "textDocument": {"diagnostic": {}},
            "workspace": {"diagnostics": {"refreshSupport": is_declared}, "codeLens": {"refreshSupport": true}},
        });
        let mut editor = Editor::start_with(&[("main.tf", "")], json!({"capabilities": capabilities}));
        // This is the last of the refreshes.
        editor.await_message("workspace/codeLens/refresh");
        let heard = |method: &str| editor.heard.iter().any(|message| message["method"] == method);
        assert_eq!(heard("workspace/diagnostic/refresh"), is_declared);
        assert!(!heard("workspace/inlayHint/refresh"));
    }
}

#[test]
fn an_editor_without_code_action_literals_gets_commands() {
    let files = [("main.tf", "output \"a\" {\n  value = \"${path.module}\"\n}\n")];
    for applies_edits in [false, true] {
        let capabilities = json!({"workspace": {"applyEdit": applies_edits}});
        let mut editor = Editor::start_with(&files, json!({"capabilities": capabilities}));
        let offered = editor.ask("textDocument/codeAction", editor.at("main.tf", 1, 10));
        assert!(offered.as_array().unwrap().iter().all(|command| command["command"].is_string()), "{offered}");
        assert_eq!(offered[0]["title"] == "Unwrap the expression", applies_edits);
        if applies_edits {
            assert_eq!(editor.ask("workspace/executeCommand", offered[0].clone()), true);
            editor.await_message("\"newText\":\"path.module\"");
        }
    }
}

#[test]
fn the_first_hover_has_the_callers_values() {
    let folder = folder_with(&[("main.tf", CALLER), ("m/main.tf", CALLED)]);
    // Without `initialized`, nothing else has read the workspace.
    let mut editor = Editor::initialize(folder.into(), json!({}));
    assert!(editor.hover("m/main.tf", 0, 11).contains("= \"big\""));
}

#[test]
fn what_a_user_wrote_makes_no_link_in_a_message() {
    let settings = json!({"initializationOptions": {"dialect": "[click](command:a)"}});
    let mut editor = Editor::start_with(&[("main.tf", "")], settings);
    editor.await_message("tfsight.dialect");
    assert!(json!(editor.heard).to_string().contains("[click] (command:a)"), "{:?}", editor.heard);
}
