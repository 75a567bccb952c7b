//! Input that is too much ends with a result, or with a message that names the limit.

use crate::program::{folder_with, run, run_with, write};

#[track_caller]
fn check_reports(main: &str, expected: &str) {
    let ran = run(folder_with(&[("main.tf", main)]).path(), &["check"], "");
    assert!(ran.code < 2 && ran.stdout.contains(expected), "{}{}", ran.stdout, ran.stderr);
}

#[track_caller]
fn check_value(main: &str, expr: &str, expected: &str) {
    let ran = run(folder_with(&[("main.tf", main)]).path(), &["eval", expr], "");
    assert_eq!(ran.stdout.trim(), expected, "{}", ran.stderr);
}

fn output(value: &str) -> String {
    format!("output \"a\" {{\n  value = {value}\n}}\n")
}

/// `first`, and then `count` locals that each apply `step` to the one before, written `PREVIOUS`.
fn chain(first: &str, step: &str, count: usize) -> String {
    let steps: String = (1..=count)
        .map(|index| format!("l{index} = {}\n", step.replace("PREVIOUS", &format!("local.l{}", index - 1))))
        .collect();
    format!("locals {{\nl0 = {first}\n{steps}}}\n{}", output(&format!("local.l{count}")))
}

#[test]
fn deep_nesting() {
    check_reports(&output(&format!("{}{}", "[".repeat(100_000), "]".repeat(100_000))), "256");
    check_reports(&chain("1", "[PREVIOUS]", 300), "nest 256 levels");
}

#[test]
fn deep_branches_with_no_common_type() {
    let deep = format!("{}1{}", "[".repeat(100), "]".repeat(100));
    check_reports(&output(&format!("true ? {deep} : 1")), "no common type");
}

#[test]
fn long_sums_and_chains_have_a_result() {
    check_value(&format!("locals {{\n  a = 1{}\n}}", " + 1".repeat(199_999)), "local.a", "200000");
    check_value(&chain("0", "PREVIOUS + 1", 50_000), "local.l50000", "50000");
}

#[test]
fn a_chain_may_be_read_from_its_far_end() {
    let forward = chain("0", "PREVIOUS + 1", 50_000);
    let locals: Vec<&str> =
        forward.lines().filter(|line| line.contains(" = ") && line.starts_with('l')).rev().collect();
    let text = format!("locals {{\n{}\n}}\n{}", locals.join("\n"), output("[][local.l50000]"));
    check_reports(&text, "no element 50000");
}

#[test]
fn a_chain_of_resources_that_is_too_long() {
    let link = |index: usize| {
        format!("resource \"terraform_data\" \"r{index}\" {{ input = terraform_data.r{}.id }}\n", index + 1)
    };
    check_reports(&(0..10_001).map(link).collect::<String>(), "may be 10000 long");
}

#[test]
fn types_that_double_or_deepen_with_no_value() {
    check_reports(&chain("1", "true ? null : [PREVIOUS, PREVIOUS]", 60), "64 MiB");
    check_reports(&chain("uuid()", "uuid() == \"\" ? [PREVIOUS] : null", 300), "nest 256 levels");
}

#[test]
fn a_loop_that_goes_over_a_large_value_each_time() {
    let large = "locals {\n  all = setproduct(range(100), range(100))\n}\n";
    for body in ["contains(local.all, local.all[0])", "local.all == local.all"] {
        check_reports(&format!("{large}{}", output(&format!("[for each in local.all : {body}]"))), "20000000 steps");
    }
}

#[test]
fn many_instances_of_a_large_module() {
    let variables: String = (0..1000).map(|index| format!("variable \"v{index}\" {{ default = 1 }}\n")).collect();
    let folder =
        folder_with(&[("main.tf", "module \"a\" {\n source = \"./m\"\n count = 90000\n}"), ("m/main.tf", &variables)]);
    assert!(run(folder.path(), &["check"], "").stdout.contains("20000000 steps"));
}

/// A copy of the map for each instance would be past the run's limit many times over.
#[test]
fn a_map_that_each_instance_gets_whole_is_converted_once() {
    let child = "variable \"all\" { type = map(object({ roles = list(string), age = optional(number, 1) })) }\n\
                 resource \"aws_sns_topic\" \"t\" { tags = var.tags }\nvariable \"tags\" {}";
    let check = |all: &str| {
        let main = format!(
            "locals {{\n users = {{ for p in setproduct(range(3), range(1000)) : join(\"-\", p) => {{ roles = [\"a\"] }} }}\n\
             tags = {{ for name, _ in local.users : name => 1 }}\n}}\n\
             module \"m\" {{\n source = \"./m\"\n for_each = local.users\n all = {all}\n tags = local.tags\n}}"
        );
        run(folder_with(&[("main.tf", &main), ("m/main.tf", child)]).path(), &["check"], "").stdout
    };
    assert!(!check("local.users").contains("[limit]"));
    assert!(check("merge(local.users, { (each.key) = each.value })").contains("20000000 steps"));
}

#[test]
fn a_flood_of_findings_is_reported_in_full() {
    let outputs: String = (0..3000).map(|index| format!("output \"o{index}\" {{ value = var.v{index} }}\n")).collect();
    let report = run(folder_with(&[("main.tf", &outputs)]).path(), &["check", "--format", "github"], "").stdout;
    assert_eq!(report.matches("is not declared").count(), 3000);
}

#[test]
fn values_that_double() {
    check_reports(&chain("\"ab\"", "\"${PREVIOUS}${PREVIOUS}\"", 60), "64 MiB");
    check_reports(&chain("1", "[PREVIOUS, PREVIOUS]", 60), "64 MiB");
}

#[test]
fn many_values_that_are_each_within_the_limit() {
    let copies: String = (0..200).map(|index| format!("l{index} = \"${{local.big}}{index}\"\n")).collect();
    check_reports(&format!("locals {{\nbig = format(\"%30000000d\", 1)\n{copies}}}"), "20000000 steps");
    check_reports(
        &format!("resource \"aws_instance\" \"a\" {{ count = 60000 }}\n{}", output("aws_instance.a[*].id")),
        "20000000 steps",
    );
}

#[test]
fn a_cycle_through_every_node_of_a_chain() {
    let text = chain("local.l5000", "[PREVIOUS, local.l0]", 5000);
    let report = run(folder_with(&[("main.tf", &text)]).path(), &["check"], "").stdout;
    assert!(report.contains("error[cycle]") && report.len() < 100_000, "{}", report.len());
}

#[test]
fn functions_that_multiply() {
    let aliases: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\\n", level - 1)).collect();
    for call in [
        "setproduct(range(1000), range(1000), range(1000))",
        "format(\"%999999999d\", 1)",
        "1e99999999",
        &format!("yamldecode(\"a0: &a0 x\\n{aliases}\")"),
    ] {
        check_reports(&output(call), "info[limit]");
    }
}

#[test]
fn too_many_instances() {
    check_reports("resource \"terraform_data\" \"a\" { count = 1000000000 }", "100000 instances");
    check_reports("resource \"terraform_data\" \"a\" { count = 10001 }", "checked for 10000 instances");
}

#[test]
fn many_large_instances_that_read_themselves() {
    check_reports(
        "resource \"aws_instance\" \"a\" {\n count = 30000\n connection { host = self.id }\n}",
        "20000000 steps",
    );
}

#[test]
fn a_preview_of_too_many_large_instances() {
    let folder = folder_with(&[("main.tf", "resource \"aws_instance\" \"a\" { count = 90000 }")]);
    let ran = run(folder.path(), &["preview"], "");
    assert!(ran.stdout.contains("20000000 steps"), "{}", ran.stdout);
}

#[test]
fn calls_without_end() {
    check_reports("module \"a\" { source = \"./\" }", "calls itself");
    let modules: Vec<_> = (0..70)
        .map(|depth| (format!("m{depth}/main.tf"), format!("module \"a\" {{ source = \"../m{}\" }}", depth + 1)))
        .collect();
    let folder = folder_with(&modules.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>());
    assert!(run(folder.path(), &["check", "m0"], "").stdout.contains("64 deep"));
    // What was not evaluated is not taken to be gone.
    let instance = serde_json::json!({
        "module": vec!["module.a"; 65].join("."), "mode": "managed", "type": "terraform_data", "name": "deep",
        "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{"attributes": {"id": "a"}}],
    });
    std::fs::write(folder.path().join("state"), serde_json::json!({"version": 4, "resources": [instance]}).to_string())
        .unwrap();
    let preview = run(folder.path(), &["preview", "m0", "--state", "state"], "").stdout;
    assert!(preview.contains("64 deep") && !preview.contains("to destroy"), "{preview}");
}

#[test]
fn a_library_with_many_module_instances() {
    let main = "variable \"a\" {}\nmodule \"a\" {\n source = \"./m\"\n count = 2001\n}";
    let folder = folder_with(&[("main.tf", main), ("m/main.tf", &output("1"))]);
    assert!(run(folder.path(), &["check"], "").stdout.contains("into 2000 instances"));
}

#[test]
fn a_file_that_is_too_large() {
    check_reports(&"#".repeat((16 << 20) + 1), "16 MiB");
    let folder = folder_with(&[("main.tf", &output("templatefile(\"${path.module}/large\", {})"))]);
    let grow_to = |bytes: u64| std::fs::File::create(folder.path().join("large")).unwrap().set_len(bytes).unwrap();
    grow_to((16 << 20) + 1);
    assert!(run(folder.path(), &["check"], "").stdout.contains("16 MiB"));
    grow_to((512 << 20) + 1);
    for command in [&["preview", "--state", "large"][..], &["explain", "large"], &["check", "--schema", "large"]] {
        let ran = run(folder.path(), command, "");
        assert!(ran.code == 2 && ran.stderr.contains("512 MiB"), "{}", ran.stderr);
    }
}

#[test]
fn a_template_that_renders_itself() {
    let call = "templatefile(\"a.tftpl\", {})";
    let folder = folder_with(&[("main.tofu", &output(call)), ("a.tftpl", &format!("${{{call}}}"))]);
    assert!(run(folder.path(), &["check"], "").stdout.contains("nest 16 deep"));
}

#[cfg(unix)]
#[test]
fn pipes_are_not_waited_for() {
    for (name, main) in [("pipe", output("file(\"${path.module}/pipe\")")), ("pipe.tf", String::new())] {
        let folder = folder_with(&[("main.tf", &main)]);
        assert!(std::process::Command::new("mkfifo").arg(folder.path().join(name)).status().unwrap().success());
        assert!(run(folder.path(), &["check"], "").stdout.contains("only regular files"));
    }
}

#[cfg(unix)]
#[test]
fn link_loops_and_devices() {
    let main = format!(
        "module \"a\" {{ source = \"./loop\" }}\n{}",
        output("[fileset(path.module, \"**\"), file(\"${path.module}/device\")]")
    );
    let folder = folder_with(&[("main.tf", &main)]);
    std::os::unix::fs::symlink(".", folder.path().join("loop")).unwrap();
    std::os::unix::fs::symlink("/dev/zero", folder.path().join("device")).unwrap();
    let report = run(folder.path(), &["check", "--allow-read=/dev"], "").stdout;
    assert!(report.contains("calls itself") && report.contains("only regular files"), "{report}");
}

#[test]
fn too_many_environments() {
    let folder = folder_with(&[("main.tf", "variable \"a\" { type = number }\noutput \"a\" { value = var.a }")]);
    (100..=200).for_each(|number| write(folder.path(), &format!("envs/e{number}.tfvars"), "a = 1"));
    write(folder.path(), "envs/e200.tfvars", "a = \"many\"");
    let ran = run(folder.path(), &["check"], "");
    assert!(ran.code == 0 && ran.stdout.contains("100 environments at most"), "{}", ran.stdout);
    assert_eq!(run(folder.path(), &["check", "--env", "e200"], "").code, 1);
}

#[test]
fn a_stack_that_has_itself_many_times() {
    let inner = |number| format!("stack \"s{number}\" {{\nsource = \".\"\npath = \"s{number}\"\n}}\n");
    for (count, limit) in [(1, "nest 4 deep"), (60, "1000 units")] {
        let folder =
            folder_with(&[("terragrunt.stack.hcl", &String::from_iter((0..count).map(inner))), ("m/main.tf", "")]);
        let ran = run(folder.path(), &["check"], "");
        assert!(ran.stdout.contains(limit), "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn too_many_modules_to_fetch() {
    let call = |number| format!("module \"m{number}\" {{ source = \"git::file:///absent?ref=v{number}\" }}\n");
    let folder = folder_with(&[("main.tf", &String::from_iter((0..=2000).map(call)))]);
    let ran = run_with(folder.path(), &["fetch"], "", &[("XDG_CACHE_HOME", folder.path())]);
    assert!(ran.code == 2 && ran.stderr.contains("2000 modules at most"), "{}", ran.stderr);
}
