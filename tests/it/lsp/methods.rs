use serde_json::{Value, json};

use super::editor::Editor;

const MAIN: &str = r#"variable "name" {
  default = "é😀"
}

resource "terraform_data" "a" {
  input = ["😀", upper(var.name)]
}

module "m" {
  source = "./m"
}
"#;

fn started() -> Editor {
    let capabilities = json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {
            "hover": {"contentFormat": ["markdown"]},
            "codeAction": {"codeActionLiteralSupport": {}},
            "completion": {"completionItem": {"snippetSupport": true}},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
    });
    let mut editor = Editor::start_with(
        &[("main.tf", MAIN), ("m/main.tf", ""), ("envs/prod.tfvars", "name = \"prod\"\n")],
        json!({"capabilities": capabilities}),
    );
    editor.open("main.tf", MAIN);
    editor
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

#[test]
fn each_request_at_a_position_answers() {
    let mut editor = started();
    let mut ask = |method: &str| editor.ask(&format!("textDocument/{method}"), editor.at("main.tf", 5, 28));
    assert!(
        ask("hover")["contents"]["value"]
            .as_str()
            .unwrap()
            .starts_with("```terraform\nvar.name: string\n= \"é😀\" # with no environment\n= \"prod\" # prod")
    );
    assert_eq!(ask("definition")[0]["range"], range(0, 0, 15));
    assert_eq!(ask("declaration")[0]["range"], range(0, 0, 15));
    assert_eq!(ask("references").as_array().unwrap().len(), 3);
    assert_eq!(ask("documentHighlight")[1], json!({"range": range(5, 27, 31), "kind": 2}));
    assert_eq!(ask("prepareRename"), range(5, 27, 31));
    assert_eq!(ask("signatureHelp")["signatures"][0]["label"], "upper(text: string) → string");
    assert_eq!(ask("selectionRange")[0]["parent"]["range"], range(5, 23, 31));
}

#[test]
fn each_request_for_a_document_answers() {
    let mut editor = started();
    let mut params = editor.document("main.tf");
    params["range"] = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    let mut ask = |method: &str| editor.ask(&format!("textDocument/{method}"), params.clone());
    assert_eq!(ask("documentSymbol")[1]["children"][0]["name"], "input");
    assert_eq!(ask("foldingRange")[0], json!({"startLine": 0, "endLine": 1}));
    assert_eq!(
        ask("semanticTokens/full")["data"].as_array().unwrap()[..10],
        [0, 0, 8, 0, 0, 0, 10, 4, 3, 0].map(Value::from)
    );
    assert_eq!(ask("inlayHint")[0]["label"], "= \"É😀\" | \"PROD\"");
    assert_eq!(ask("codeLens")[0]["command"]["title"], "1 reference");
    assert!(ask("documentLink")[0]["target"].as_str().unwrap().ends_with("/m/main.tf"));
    assert_eq!(editor.ask("workspace/symbol", json!({"query": "data.a"}))[0]["name"], "terraform_data.a");
}

#[test]
fn completion_gives_snippets_only_to_editors_that_take_them() {
    let inserted = |mut editor: Editor| {
        editor.open("new.tf", "outp");
        let params = json!({"textDocument": {"uri": editor.uri("new.tf")}, "position": {"line": 0, "character": 4}});
        let list = editor.ask("textDocument/completion", params);
        list["items"].as_array().unwrap().iter().find(|item| item["label"] == "output").unwrap()["textEdit"].clone()
    };
    assert_eq!(
        inserted(started()),
        json!({"range": range(0, 0, 4), "newText": "output \"${1}\" {\n  value = ${2}\n}"})
    );
    assert_eq!(inserted(Editor::start(&[]))["newText"], "output \"\" {\n  value = \n}");
}

#[test]
fn renames_name_the_version_they_are_for_and_refusals_say_why() {
    let mut editor = started();
    let mut params = editor.at("main.tf", 4, 27);
    params["newName"] = json!("b");
    let change = &editor.ask("textDocument/rename", params.clone())["documentChanges"][0];
    assert_eq!(change["textDocument"]["version"], 0);
    assert!(change["edits"][1]["newText"].as_str().unwrap().contains("from = terraform_data.a"));
    params["newName"] = json!("a b");
    assert!(
        editor.request("textDocument/rename", params)["error"]["message"]
            .as_str()
            .unwrap()
            .contains("not a valid name")
    );
}

#[test]
fn formatting_changes_lines_or_says_why_not() {
    let mut editor = started();
    let mut params = editor.document("new.tf");
    params["options"] = json!({"tabSize": 8, "insertSpaces": false});
    editor.open("new.tf", "locals {\r\na=1\r\n}\r\n");
    let edits = editor.ask("textDocument/formatting", params.clone());
    assert_eq!(
        (edits[0]["range"]["start"]["line"].as_i64(), edits[0]["newText"].as_str()),
        (Some(1), Some("  a = 1\r\n"))
    );
    editor.edit("new.tf", [1, 2, 1, 3], "(");
    assert_eq!(editor.ask("textDocument/formatting", params), Value::Null);
    editor.await_message("new.tf was not formatted: on line 2");
}

#[test]
fn code_actions_fix_refactor_and_preview() {
    let mut editor = started();
    editor.edit("main.tf", [5, 27, 5, 31], "nane");
    let shown = editor.await_problems("main.tf", 1);
    let actions = editor.ask("textDocument/codeAction", editor.at("main.tf", 5, 0));
    assert_eq!((&actions[0]["kind"], &actions[0]["diagnostics"][0]), (&json!("quickfix"), &shown[0]));
    assert!(actions[0]["edit"].to_string().contains("name"), "{actions}");
    let mut only = editor.at("main.tf", 5, 18);
    only["context"]["only"] = json!(["refactor"]);
    assert_eq!(editor.ask("textDocument/codeAction", only)[0]["kind"], "refactor.extract");
    let preview =
        &actions.as_array().unwrap().iter().find(|action| action["title"] == "Preview the plan").unwrap()["command"];
    let file = editor.command(preview["command"].as_str().unwrap(), preview["arguments"][0].clone());
    let file = tower_lsp::lsp_types::Url::parse(file.as_str().unwrap()).unwrap().to_file_path().unwrap();
    assert!(std::fs::read_to_string(file).unwrap().contains("terraform_data.a"));
    editor.await_message("window/showDocument");
}

#[test]
fn the_preview_follows_unsaved_text_and_chosen_inputs() {
    let mut editor = started();
    editor.edit("main.tf", [5, 10, 5, 33], "var.name");
    let about = json!({"uri": editor.uri("main.tf"), "format": "json"});
    let input = |editor: &mut Editor| {
        editor.command("tfsight.preview", about.clone())["resource_changes"][0]["change"]["after"]["input"].take()
    };
    assert_eq!(input(&mut editor), "é😀");
    assert_eq!(editor.command("tfsight.listInputs", about.clone())["varFiles"], json!(["envs/prod.tfvars"]));
    editor.command("tfsight.selectInputs", about.clone());
    assert_eq!(input(&mut editor), "prod");
    editor.command("tfsight.selectInputs", json!({"varFile": "", "workspace": "staging"}));
    editor.edit("main.tf", [5, 10, 5, 18], "\"${var.name}-${terraform.workspace}\"");
    assert_eq!(input(&mut editor), "é😀-staging");
    let outline = editor.command("tfsight.previewOutline", json!({"uri": editor.uri("m/main.tf")}));
    assert_eq!(outline["resources"][0]["location"]["range"]["start"]["line"], 4);
    let plan = editor.command("tfsight.preview", about.clone()).to_string();
    assert!(editor.command("tfsight.explain", json!({"text": plan})).as_str().unwrap().contains("terraform_data.a"));
    assert!(
        editor
            .command("tfsight.preview", json!({"uri": editor.uri(""), "format": "markdown"}))
            .as_str()
            .unwrap()
            .contains("<details")
    );
}

#[test]
fn only_findings_that_are_shown_offer_fixes() {
    let called = "variable \"a\" {\n  type = string\n}\nresource \"aws_vpc\" \"v\" {\n  tags = var.a\n}\n";
    let mut editor =
        Editor::start(&[("main.tf", "module \"m\" {\n  source = \"./m\"\n  a = \"x\"\n}\n"), ("m/main.tf", called)]);
    editor.await_problems("m/main.tf", 1);
    let actions = editor.ask("textDocument/codeAction", editor.at("main.tf", 2, 7));
    assert!(actions.as_array().unwrap().iter().all(|action| action["kind"] != "quickfix"), "{actions}");
}

#[cfg(unix)]
#[test]
fn a_file_that_modules_share_by_a_link_refuses_edits_with_the_reason() {
    let folder = crate::program::folder_with(&[
        ("a/shared.tf", "variable \"v\" {}\noutput \"n\" { value = 1 }\n"),
        ("b/main.tf", "output \"b\" { value = var.v }\n"),
    ]);
    std::os::unix::fs::symlink("../a/shared.tf", folder.path().join("b/shared.tf")).unwrap();
    let declared = json!({"textDocument": {"codeAction": {"codeActionLiteralSupport": {}, "disabledSupport": true}}});
    let mut editor = Editor::initialize(folder.into(), json!({"capabilities": declared}));
    for mut rename in [editor.at("a/shared.tf", 0, 10), editor.at("b/main.tf", 0, 26)] {
        rename["newName"] = json!("w");
        let refusal = editor.request("textDocument/rename", rename);
        assert!(refusal["error"]["message"].as_str().unwrap().contains("share by a link"), "{refusal}");
    }
    let extract = editor.ask("textDocument/codeAction", editor.at("a/shared.tf", 1, 21))[0].take();
    assert!(extract["edit"].is_null() && extract["disabled"]["reason"].is_string(), "{extract}");
}

#[cfg(any(windows, target_os = "macos"))]
#[test]
fn a_file_is_the_same_in_any_case() {
    let call = "module \"a\" {\n  source = \"./MODULES/a\"\n  size   = 1\n}\n";
    let mut editor = Editor::start(&[("main.tf", call), ("modules/a/main.tf", "variable \"size\" {}")]);
    editor.open("Modules/A/Main.tf", "variable \"other\" { default = 1 }");
    editor.await_code("main.tf", "unknown-argument");
}

#[test]
fn a_refactor_is_listed_as_a_command_and_refused_with_a_message() {
    let mut editor = started();
    let mut at = editor.at("main.tf", 4, 2);
    at["context"]["only"] = json!(["refactor.extract"]);
    let actions = editor.ask("textDocument/codeAction", at);
    assert_eq!((&actions[0]["title"], &actions[0]["edit"]), (&json!("Extract to a new module"), &json!(null)));
    let outcome = editor.command("tfsight.refactor", actions[0]["command"]["arguments"][0].clone());
    assert_eq!(outcome["applied"], false);
    editor.await_message("does not let a language server create files");
}

#[test]
fn formatting_is_also_an_action_for_those_who_ask() {
    let mut editor = started();
    editor.edit("main.tf", [5, 0, 5, 0], "   ");
    let mut at = editor.at("main.tf", 0, 0);
    at["context"]["only"] = json!(["source.formatAll.terraform"]);
    let actions = editor.ask("textDocument/codeAction", at);
    assert!(actions[0]["edit"]["changes"].to_string().contains("newText"), "{actions}");
}

#[test]
fn a_refactor_is_tried_when_it_is_resolved_if_the_editor_does_that() {
    let listed = |value: &str, resolves: bool| {
        let main = "variable \"n\" {}\nresource \"random_pet\" \"a\" { length = var.n }\n";
        let declared = json!({"codeActionLiteralSupport": {}, "disabledSupport": true, "dataSupport": resolves,
            "resolveSupport": {"properties": ["edit"]}});
        let mut editor = Editor::start_with(
            &[
                ("main.tf", &format!("{main}output \"n\" {{ value = var.n }}\n")),
                ("terraform.tfvars", &format!("n = {value}")),
            ],
            json!({"capabilities": {"textDocument": {"codeAction": declared}}}),
        );
        let actions = editor.ask("textDocument/codeAction", editor.at("main.tf", 0, 10));
        let action =
            actions.as_array().unwrap().iter().find(|action| action["title"] == "Write the type from its uses");
        (editor, action.unwrap().clone())
    };
    assert!(listed("2", false).1["edit"].to_string().contains("type = number"));
    assert!(listed("\"2\"", false).1["disabled"]["reason"].is_string());

    let (mut editor, action) = listed("2", true);
    assert!(action["edit"].is_null(), "{action}");
    assert!(editor.ask("codeAction/resolve", action)["edit"].to_string().contains("type = number"));

    let (mut editor, action) = listed("\"2\"", true);
    assert!(action["disabled"].is_null(), "{action}");
    assert!(editor.ask("codeAction/resolve", action)["edit"].is_null());
    editor.await_message("It would change the plan of `output.n`");
}
