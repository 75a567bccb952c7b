//! Bringing `check` to a repository that has findings already.

use std::fs;

use crate::program::{assert_findings, estate, findings, json, run, write};

const OLD: &str = "output \"a\" { value = local.absent }\n";

#[test]
fn since_a_revision_only_new_findings_are_reported_wherever_the_old_ones_have_moved() {
    let folder = estate(&format!("#- main.tf\n{OLD}"));
    let new = || findings(folder.path(), &["--since", "HEAD"]);
    for moved in [
        format!("\n\nlocals {{}}\n{OLD}"),
        OLD.replace("\"a\"", "\"renamed\""),
        OLD.replace("local.absent", "[local.absent]"),
    ] {
        write(folder.path(), "main.tf", &moved);
        assert_findings(&new(), &[]);
    }
    write(folder.path(), "main.tf", "locals {}");
    write(folder.path(), "outputs.tf", OLD);
    assert_eq!(run(folder.path(), &["check", "--since", "HEAD"], "").code, 0);
    write(folder.path(), "outputs.tf", &format!("{}{OLD}", OLD.replace("\"a\"", "\"copy\"")));
    assert_findings(&new(), &["error|outputs.tf:1"]);
    assert_eq!(run(folder.path(), &["check", "--since", "HEAD"], "").code, 1);
}

#[test]
fn a_finding_that_an_edit_causes_in_another_file_is_new() {
    let folder = estate("#- main.tf\noutput \"a\" { value = local.b }\n#- locals.tf\nlocals { b = 1 }");
    write(folder.path(), "locals.tf", "");
    assert_findings(&findings(folder.path(), &["--since", "HEAD"]), &["error|main.tf:1"]);
}

#[test]
fn a_minimum_severity_leaves_the_rest_out_and_a_pipe_gets_all_without_it() {
    let folder = estate(&format!("#- main.tf\nlocals {{ unused = 1 }}\n{OLD}"));
    assert!(run(folder.path(), &["check"], "").stdout.contains("main.tf:1:10: hint[unused-declaration]"));
    let text = run(folder.path(), &["check", "--min-severity", "warning"], "").stdout;
    assert!(text.contains("error[") && !text.contains("hint"), "{text}");
}

#[test]
fn ignore_comments_silence_todays_errors_and_warnings_and_keep_the_line_ends() {
    let text = "locals { unused = 1 }\r\noutput \"a\" {\r\n  value = [local.absent, local.gone]\r\n}\r\n";
    let folder = estate(&format!("#- main.tf\n{text}"));
    let read = || fs::read_to_string(folder.path().join("main.tf")).unwrap();
    assert!(run(folder.path(), &["check", "--add-ignores", "--diff"], "").stdout.contains("+  # tfsight-ignore: "));
    assert_eq!(read(), text);
    assert_eq!(run(folder.path(), &["check", "--add-ignores"], "").code, 0);
    let comment = read().lines().nth(2).unwrap().to_owned();
    assert_eq!(read(), text.replace("  value", &format!("{comment}\r\n  value")));
    assert_eq!(run(folder.path(), &["check"], "").code, 0);
}

#[test]
fn gitlabs_fingerprints_differ_from_each_other_and_outlast_a_move() {
    let text = "output \"a\" { value = [local.absent, local.absent] }\n";
    let folder = estate(&format!("#- main.tf\n{text}"));
    let report = || -> serde_json::Value {
        serde_json::from_str(&run(folder.path(), &["check", "--format=gitlab"], "").stdout).unwrap()
    };
    let before = report();
    write(folder.path(), "main.tf", &format!("\n{text}"));
    let after = report();
    assert_ne!(after[0]["fingerprint"], after[1]["fingerprint"]);
    assert_eq!(before[1]["fingerprint"], after[1]["fingerprint"]);
    assert_eq!(after[0]["location"], serde_json::json!({"path": "main.tf", "lines": {"begin": 2, "end": 2}}));
    assert_eq!(after[0]["severity"], "critical");
    assert_eq!(after[0]["check_name"], json(folder.path(), &["check"])["diagnostics"][0]["code"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_only_counts_hints_until_they_are_asked_for() {
    use std::io::Read;
    use std::os::fd::FromRawFd;
    use std::ptr::null_mut;

    let folder = estate(&format!("#- main.tf\nlocals {{ unused = 1 }}\n{OLD}"));
    let on_a_terminal = |arguments: &[&str]| {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: `openpty` fills in two new descriptors, which nothing else owns.
        let ends = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null_mut(), null_mut()), 0);
            [ours, theirs].map(|end| fs::File::from_raw_fd(end))
        };
        // Other tests' programs would inherit these and hold them open, but not their copies.
        let [mut ours, theirs] = ends.map(|end| end.try_clone().unwrap());
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tfsight"));
        command.args(arguments).current_dir(folder.path()).stdout(theirs).output().unwrap();
        drop(command);
        let mut bytes = Vec::new();
        // Once the other end is closed, a read ends in an error.
        _ = ours.read_to_end(&mut bytes);
        String::from_utf8(bytes).unwrap()
    };
    let text = on_a_terminal(&["check"]);
    assert!(text.contains("local.absent") && text.contains(" 1 hint[") && !text.contains("local.unused"), "{text}");
    assert!(on_a_terminal(&["check", "--min-severity=hint"]).contains("local.unused"));
}
