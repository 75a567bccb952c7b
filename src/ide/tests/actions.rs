use super::Scene;

#[track_caller]
fn check(title: &str, text: &str, expected: &str) {
    let scene = Scene::new(text);
    let action = scene.refactor(title);
    scene.check_edits(&action.expect("no such action").edits.unwrap(), expected);
}

#[track_caller]
fn check_absent(title: &str, text: &str) {
    assert!(Scene::new(text).refactor(title).is_none());
}

#[track_caller]
fn check_refusal(title: &str, text: &str, reason: &str) {
    let action = Scene::new(text).refactor(title);
    let refusal = action.expect("no such action").edits.unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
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
    let action = scene.refactor("Extract to `local");
    assert_eq!(action.unwrap().edits.unwrap()[0].span.start, 3);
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

#[test]
fn an_extracted_variable_gives_the_same_value() {
    for (ty, argument, declared) in [
        ("terraform_data", r#"triggers_replace = $0["a", "b"]$1"#, "type    = tuple([string, string])"),
        ("terraform_data", r#"input = $0{ "a/b" = 1 }$1"#, "type    = any"),
        ("terraform_data", "input = $0[]$1", "type    = any"),
        ("tls_cert_request", r#"dns_names = $0["a"]$1"#, "type    = list(string)"),
        ("tls_cert_request", r#"dns_names = [for x in $0[1]$1 : x]"#, "type    = tuple([number])"),
        ("aws_vpc", r#"tags = merge($0{ a = 1 }$1, {})"#, "type = object({\n    a = number\n  })"),
    ] {
        let resource = |argument: &str| format!("resource \"{ty}\" \"a\" {{\n{argument}\n}}");
        let name = argument.split(' ').next().unwrap();
        let (before, rest) = argument.split_once("$0").unwrap();
        let (value, after) = rest.split_once("$1").unwrap();
        let variable = format!("variable \"{name}\" {{\n  {declared}\n  default = {value}\n}}");
        let expected = format!("{variable}\n\n{}", resource(&format!("{before}var.{name}{after}")));
        check("Extract to `var", &resource(argument), &expected);
    }
    let spare = "resource \"terraform_data\" \"a\" {\ninput = $01\n}\n#- terraform.tfvars\ninput = 2";
    check(
        "Extract to `var",
        spare,
        r#"
        variable "input_2" {
          type    = number
          default = 1
        }

        resource "terraform_data" "a" {
        input = var.input_2
        }
        "#,
    );
}

#[test]
fn a_type_from_uses_drops_nothing() {
    let library = |uses: &str| format!("variable \"$0v\" {{}}\noutput \"o\" {{ value = [upper(var.v.a), {uses}] }}");
    let called = |given: &str, uses: &str| {
        format!(
            "module \"m\" {{\nsource = \"./m\"\nv = {given}\n}}\noutput \"o\" {{ value = module.m }}\n#- m/main.tf\n{}",
            library(uses)
        )
    };
    for whole in ["jsonencode(var.v)", "var.v", "var.v[*].b", "var.v[path.module]", "[for k, x in var.v : x]"] {
        check_refusal("Write the type", &library(whole), "used whole");
    }
    check(
        "Write the type",
        &library(r#"var.v == null, "%{ if var.v.on }!%{ endif }""#),
        r#"
        variable "v" {
          type = object({
            a = string
            on = bool
          })
        }
        output "o" { value = [upper(var.v.a), var.v == null, "%{ if var.v.on }!%{ endif }"] }
        "#,
    );
    check(
        "Write the type",
        &called(r#"{ a = "x", b = 2 }"#, ""),
        r#"
        #- m/main.tf
        variable "v" {
          type = object({
            a = string
          })
        }
        output "o" { value = [upper(var.v.a), ] }
        "#,
    );
    // An optional attribute is null, which `try` does not replace.
    check_refusal("Write the type", &called(r#"{ a = "x" }"#, "try(var.v.b, 1)"), "change the plan of `output.o`");
    check_refusal("Write the type", &called(r#"{ a = "x" }"#, "true ? 1 : var.v.b"), "no longer fit");
}

#[test]
fn json_keeps_its_layout_where_that_counts() {
    let heredoc = "<<$0EOT\n{\"a\": 1}\nEOT";
    let resource = |ty: &str, argument: &str| format!("resource \"{ty}\" \"a\" {{\n{argument}\n}}");
    let local = format!("locals {{\na = {heredoc}\n}}\n");
    check(
        "Write this JSON",
        &resource("aws_iam_policy", &format!("policy = {heredoc}")),
        r#"
        resource "aws_iam_policy" "a" {
        policy = jsonencode({
          a = 1
        })
        }
        "#,
    );
    check(
        "Write this JSON",
        &(local.clone() + &resource("aws_iam_policy", "policy = local.a")),
        r#"
        locals {
        a = jsonencode({
          a = 1
        })
        }
        resource "aws_iam_policy" "a" {
        policy = local.a
        }
        "#,
    );
    check_refusal("Write this JSON", &resource("local_file", &format!("content = {heredoc}")), "lays the text out");
    check_refusal("Write this JSON", &(local + &resource("aws_iam_policy", "policy = md5(local.a)")), "lays the text");
}

#[test]
fn moves_must_suit_every_tfvars_file() {
    let text = r#"
        variable "names" { default = ["a", "b"] }
        resource "terraform_data" "d" {
          $0count = length(var.names)
        }
        #- envs/prod.tfvars
        names = ["a", "b"]"#;
    check(
        "Use `for_each`",
        text,
        r#"
        variable "names" { default = ["a", "b"] }
        resource "terraform_data" "d" {
          for_each = toset(var.names)
        }

        moved {
          from = terraform_data.d[0]
          to   = terraform_data.d["a"]
        }

        moved {
          from = terraform_data.d[1]
          to   = terraform_data.d["b"]
        }
        "#,
    );
    check_absent("Use `for_each`", &text.replace(r#"names = ["a", "b"]"#, r#"names = ["b", "a"]"#));
    let triggered = "length(var.names)\n        lifecycle { replace_triggered_by = [terraform_data.e[count.index]] }";
    check_absent("Use `for_each`", &text.replace("length(var.names)", triggered));
}

#[test]
fn a_data_source_is_read_when_it_was() {
    let data = |value: &str| format!("data \"local_file\" \"a\" {{\nfilename = {value}\n}}\n");
    check_refusal("Extract to `local", &data("$0local_file.a.filename$1"), "waits for");
    check_refusal("Inline", &(data("local.a") + "locals {\n$0a = local_file.a.filename\n}"), "waits for");
}

#[test]
fn what_an_instance_alone_needs_stays_with_it() {
    let resource = |input: &str| {
        format!(
            "variable \"a\" {{ default = null }}\nresource \"terraform_data\" \"d\" {{\ncount = 0\ninput = {input}\n}}"
        )
    };
    for input in ["$0upper(var.a)$1", "$0file(\"a\")$1", "try($0tonumber(\"a\")$1, 0)"] {
        check_absent("Extract to `local", &resource(input));
    }
}

#[test]
fn an_overridden_block_is_left_alone() {
    let output = |value: &str| format!("output \"o\" {{\nvalue = {value}\n}}\n");
    check_refusal("Extract", &format!("{}#- override.tf\n{}", output("1"), output("$02")), "override file");
    check_refusal("Extract", &format!("{}#- override.tf\n{}", output("$01"), output("2")), "override file");
}

#[test]
fn a_dynamic_block_loses_nothing_that_it_says() {
    let text = |for_each: &str, argument: &str| {
        format!(
            "variable \"v\" {{ default = [{{ max_age_seconds = 1 }}] }}\nresource \"google_storage_bucket\" \"a\" {{\n\
             dynamic \"$0cors\" {{\nfor_each = {for_each}\ncontent {{ {argument} }}\n}}\n}}"
        )
    };
    check(
        "Write a typed",
        &text("var.v", "max_age_seconds = cors.value.max_age_seconds"),
        r#"
        variable "v" {
          default = [{ max_age_seconds = 1 }]
          type = list(object({
            max_age_seconds = optional(number)
            method = optional(list(string))
            origin = optional(list(string))
            response_header = optional(list(string))
          }))
        }
        resource "google_storage_bucket" "a" {
        dynamic "cors" {
          for_each = var.v
          content {
            max_age_seconds = cors.value.max_age_seconds
            method          = cors.value.method
            origin          = cors.value.origin
            response_header = cors.value.response_header
          }
        }
        }
        "#,
    );
    check_refusal("Write a typed", &text("var.v", "max_age_seconds = 5"), "would be lost");
    check_refusal("Write a typed", &text("[1]", ""), "would be lost");
    check_refusal("Write a typed", &text("var.v", ""), "change the plan");
}

#[test]
fn a_template_still_gets_strings() {
    let text = |vars: &str| format!("data \"template_file\" \"$0t\" {{\ntemplate = file(\"t\")\nvars = {vars}\n}}");
    check(
        "Use `templatefile`",
        &text(r#"{ a = "x", b = 1 }"#),
        r#"
        locals {
          t = templatefile("t", { a = "x", b = tostring(1) })
        }
        "#,
    );
    check(
        "Use `templatefile`",
        &text("merge({ b = 1 })"),
        r#"
        locals {
          t = templatefile("t", { for name, given in merge({ b = 1 }) : name => tostring(given) })
        }
        "#,
    );
    check_refusal("Use `templatefile`", &text(r#"{ a = sensitive("x") }"#), "sensitive");
}

#[test]
fn a_local_is_not_added_to_a_block_that_can_have_only_one() {
    check(
        "Extract to `local",
        "locals { a = [\n  $01,\n] }",
        "locals {\n  a_2 = 1\n}\n\nlocals { a = [\n  local.a_2,\n] }",
    );
}
