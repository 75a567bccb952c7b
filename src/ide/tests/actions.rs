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
        r#"locals {
  Name = upper(var.a)
}

# About it.
resource "aws_vpc" "v" {
  tags = { Name = local.Name }
}"#,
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
        r#"resource "aws_vpc" "v" {
  tags = var.tags
}
#- variables.tf
variable "x" {}

variable "tags" {
  type    = map(string)
  default = { a = "b" }
}"#,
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
        r#"module "$0m" {
  source = "./m"
}
#- m/main.tf
variable "a" {
  type = object({ n = number, o = optional(bool) })
}"#,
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

#[test]
fn what_may_not_be_evaluated_stays_in_its_place() {
    let resource = |lines: &str| format!("resource \"terraform_data\" \"d\" {{\n{lines}\n}}");
    for guarded in [
        "count = var.on ? 1 : 0\ninput = $0aws_vpc.v[0].id$1",
        "count = var.a == null ? 0 : 1\ninput = $0var.a.b$1",
        "input = [for x in var.l : $0var.l[0]$1]",
        "input = \"%{ if var.a != null }${$0var.a.b$1}%{ endif }\"",
    ] {
        check_absent("Extract to `local", &resource(guarded));
    }
    check(
        "Extract to `local",
        &resource("  count = var.n\n  input = $0var.a.b$1"),
        &format!("locals {{\n  input = var.a.b\n}}\n\n{}", resource("  count = var.n\n  input = local.input")),
    );
    check_absent("Extract", "check \"c\" {\n  assert {\n    condition = $0data.http.h.ok$1\n  }\n}");
}

#[test]
fn a_provisioner_that_runs_at_destroy_gets_no_reference_that_it_may_not_have() {
    let text = r#"
locals {
  names = ["a"]
}
resource "terraform_data" "d" {
  count = length(local.names)
  provisioner "local-exec" {
    when    = destroy
    command = "echo ${count.index}"
    quiet   = true
  }
}"#;
    check_absent("Use `for_each`", &text.replace("count =", "$0count ="));
    check_absent("Extract", &text.replace("true", "$0true"));
}

#[test]
fn a_comment_after_a_byte_order_mark_stays_with_its_block() {
    let scene = Scene::new("\u{feff}# About it.\noutput \"o\" {\n  value = $01\n}");
    let action = refactors(&scene.cursor()).into_iter().find(|action| action.title.starts_with("Extract to `local"));
    assert_eq!(action.unwrap().edits[0].span.start, 3);
}

#[test]
fn inlining_neither_repeats_chance_nor_breaks_a_heredoc() {
    check_absent("Inline", "locals {\n  $0a = uuid()\n  b = [local.a, local.a]\n}");
    for user in ["output \"o\" { value = local.a }", "locals {\n  b = local.a # why\n}"] {
        check_absent("Inline", &format!("locals {{\n  $0a = <<EOT\ntext\nEOT\n}}\n{user}"));
    }
}

#[test]
fn a_default_gets_no_call() {
    check_absent("Write this JSON", "variable \"a\" {\n  default = <<$0EOT\n{}\nEOT\n}");
}

#[test]
fn a_loop_does_not_capture_the_key_of_a_template_file() {
    let text = r#"
data "template_file" "$0t" {
  for_each = { a = 1 }
  template = file("t.tpl")
  vars     = { for key in ["b"] : key => each.key }
}"#;
    check_absent("Use `templatefile`", text);
}
