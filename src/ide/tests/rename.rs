use super::Scene;
use crate::ide::rename::rename;

#[track_caller]
fn check(new: &str, text: &str, expected: &str) {
    let scene = Scene::new(text);
    scene.check_edits(&rename(&scene.cursor(), new).unwrap(), expected);
}

#[track_caller]
fn check_refusal(new: &str, text: &str, reason: &str) {
    let refusal = rename(&Scene::new(text).cursor(), new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn a_variable_is_renamed_in_callers_tfvars_and_json() {
    let project = |name: &str, cursor: &str| {
        format!(
            "module \"m\" {{\nsource = \"./m\"\n{name} = var.old\n}}\n#- m/envs/a.tfvars\n{name} = 1\n\
             #- m/main.tf\nvariable \"{cursor}{name}\" {{}}\n\
             #- m/more.tf.json\n{{\"locals\": {{\"a\": \"${{var.{name}}}\"}}}}"
        )
    };
    check("new", &project("old", "$0"), &project("new", ""));
}

#[test]
fn a_resource_gets_its_moved_block() {
    let before = r#"
        resource "aws_vpc" "o$0ld" {} # note

        import {
          to = aws_vpc.old
          id = "x"
        }

        output "id" {
          value      = aws_vpc.old.id
          depends_on = [aws_vpc.old]
        }"#;
    let after = r#"
        resource "aws_vpc" "new" {} # note

        moved {
          from = aws_vpc.old
          to   = aws_vpc.new
        }

        import {
          to = aws_vpc.new
          id = "x"
        }

        output "id" {
          value      = aws_vpc.new.id
          depends_on = [aws_vpc.new]
        }"#;
    check("new", before, after);
    check("new", "data \"aws_vpc\" \"o$0ld\" {}", "data \"aws_vpc\" \"new\" {}");
}

#[test]
fn renaming_back_closes_no_circle() {
    let module = |name: &str, from: &str, to: &str| {
        format!("module \"{name}\" {{}}\n\nmoved {{\n  from = module.{from}\n  to   = module.{to}\n}}")
    };
    check("a", &module("$0b", "a", "b"), &module("a", "b", "a"));
    check_refusal("a", &module("$0c", "a", "b"), "became something else");
}

#[test]
fn bound_names_keep_to_their_scope() {
    check(
        "n",
        "locals {\n  a = [for $0x in [] : [x, [for x in x : x]]]\n}",
        "locals {\n  a = [for n in [] : [n, [for x in n : x]]]\n}",
    );
    let block = |iterator: &str, name: &str| {
        format!(
            r#"resource "a_b" "c" {{
  dynamic "rule" {{
{iterator}    for_each = []
    content {{
      a = {name}.value
    }}
  }}
}}"#
        )
    };
    check("r", &block("", "ru$0le"), &block("    iterator = r\n", "r"));
    check("s", &block("    iterator = r\n", "$0r"), &block("    iterator = s\n", "s"));
}

#[test]
fn clashes_and_invalid_names_are_refused() {
    check_refusal("b", "locals {\n  $0a = 1\n  b = 2\n}", "`local.b` is already declared");
    check_refusal("1 a", "locals {\n  $0a = 1\n}", "not a valid name");
    check_refusal("count", "variable \"$0a\" {}", "cannot be named");
    check_refusal("y", "locals {\n  a = [for y in [] : [for $0x in [] : [x, y]]]\n}", "means something else");
    check_refusal("k", "locals {\n  a = [for k, $0x in [] : x]\n}", "means something else");
    check_refusal("b", "locals {\n  a = var.$0gone\n}", "not declared");
}

#[test]
fn an_output_is_renamed_in_lookups_and_json() {
    let project = |name: &str, cursor: &str| {
        format!(
            r#"
module "m" {{
  source = "./m"
}}
locals {{
  a = [lookup(module.m, "{name}", null), [for m in [module.m] : lookup(m, "{name}")]]
  b = lookup({{ old = 1 }}, "old")
}}
#- more.tf.json
{{"locals": {{"c": "${{module.m[\"{name}\"]}}", "d": "${{lookup(module.m, \"{name}\")}}"}}}}
#- m/main.tf
output "{cursor}{name}" {{
  value = 1
}}"#
        )
    };
    check("new", &project("old", "$0"), &project("new", ""));
}
