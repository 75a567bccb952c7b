use super::Scene;
use crate::ide::actions::refactors;

#[track_caller]
fn check(title: &str, text: &str, expected: &str) {
    let scene = Scene::new(text);
    let action = refactors(&scene.cursor()).into_iter().find(|action| action.title.starts_with(title));
    scene.check_edits(&action.expect("no such action").edits, expected);
}

#[track_caller]
fn check_absent(title: &str, text: &str) {
    assert!(refactors(&Scene::new(text).cursor()).iter().all(|action| !action.title.starts_with(title)));
}

#[test]
fn extracts_a_local() {
    check(
        "Extract to `local",
        "# About it.\nresource \"aws_vpc\" \"v\" {\n  tags = { Name = $0upper(var.a)$1 }\n}",
        "locals {\n  Name = upper(var.a)\n}\n\n# About it.\nresource \"aws_vpc\" \"v\" {\n  tags = { Name = local.Name }\n}",
    );
    check("Extract to `local", "locals {\n  a = 1 + $02\n}", "locals {\n  a_2 = 2\n  a   = 1 + local.a_2\n}");
    for needs_its_place in ["[for x in [] : $0upper(x)$1]", "try($0var.a.b$1, 1)", "$0each.key$1"] {
        check_absent("Extract to `local", &format!("locals {{\n  a = {needs_its_place}\n}}"));
    }
}

#[test]
fn extracts_a_typed_variable() {
    check(
        "Extract to `var",
        "resource \"aws_vpc\" \"v\" {\n  tags = $0{ a = \"b\" }$1\n}\n#- variables.tf\nvariable \"x\" {}",
        "resource \"aws_vpc\" \"v\" {\n  tags = var.tags\n}\n#- variables.tf\nvariable \"x\" {}\n\nvariable \"tags\" {\n  type    = map(string)\n  default = { a = \"b\" }\n}",
    );
}

#[test]
fn inlines_a_local() {
    check(
        "Inline",
        "locals {\n  $0a = 1 + 2\n}\n\noutput \"o\" {\n  value = [local.a * 3, local.a]\n}",
        "output \"o\" {\n  value = [(1 + 2) * 3, 1 + 2]\n}",
    );
    check_absent("Inline", "locals {\n  $0a = x.y\n  b = [for x in [] : local.a]\n}");
}

#[test]
fn fills_in_what_is_required() {
    check(
        "Fill in",
        "resource \"google_storage_bucket\" \"$0b\" {}",
        "resource \"google_storage_bucket\" \"b\" {\n  location = \"\"\n  name     = \"\"\n}",
    );
    check(
        "Fill in",
        "module \"$0m\" {\n  source = \"./m\"\n}\n#- m/main.tf\nvariable \"a\" {\n  type = object({ n = number, o = optional(bool) })\n}",
        "module \"m\" {\n  source = \"./m\"\n\n  a = {\n    n = 0\n  }\n}",
    );
}

#[test]
fn count_becomes_for_each_with_moves() {
    let before = r#"
        locals {
          names = ["a", "b"]
          uses  = [terraform_data.d[1].id, terraform_data.d[*].id, terraform_data.d[0 + 1].id]
        }

        resource "terraform_data" "d" {
          co$0unt = length(local.names)
          input = local.names[count.index]
        }"#;
    let after = r#"
        locals {
          names = ["a", "b"]
          uses  = [terraform_data.d["b"].id, [for item in local.names : terraform_data.d[item]][*].id, terraform_data.d[local.names[0 + 1]].id]
        }

        resource "terraform_data" "d" {
          for_each = toset(local.names)
          input    = each.value
        }

        moved {
          from = terraform_data.d[0]
          to   = terraform_data.d["a"]
        }

        moved {
          from = terraform_data.d[1]
          to   = terraform_data.d["b"]
        }"#;
    check("Use `for_each`", before, after);
    let with_position = after.replace("toset(local.names)", "{ for index, item in local.names : item => index }");
    check("Use `for_each`", &before.replace("local.names[count.index]", "count.index"), &with_position);
    check_absent("Use `for_each`", &before.replace("\"b\"]", "\"a\"]"));
}

#[test]
fn a_json_heredoc_becomes_jsonencode() {
    let before = r#"
        locals {
          n = 1
          a = <<-$0EOT
            {"Version": "${local.n}", "s3:prefix": ["a/${local.n}/$${x}"], "n": ${local.n}, "l": ${jsonencode([])}}
          EOT
        }"#;
    let after = r#"
        locals {
          n = 1
          a = jsonencode({
            Version     = tostring(local.n)
            "s3:prefix" = ["a/${local.n}/$${x}"]
            n           = local.n
            l           = []
          })
        }"#;
    check("Write this JSON", before, after);
}
