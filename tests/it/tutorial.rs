//! Follows docs/tutorial.md step by step.

use std::fs;
use std::path::Path;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::program::{folder_with, git, run, write};

/// Each fenced block, with its language.
fn blocks(page: &str) -> Vec<(String, String)> {
    let events: Vec<Event> = Parser::new(page).collect();
    let block = |pair: &[Event]| match pair {
        [Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))), Event::Text(text)] => {
            Some((language.to_string(), text.to_string()))
        }
        _ => None,
    };
    events.windows(2).filter_map(block).collect()
}

fn edit(folder: &Path, diff: &str) {
    let [file, old, new] = diff.lines().collect::<Vec<_>>()[..] else { panic!("an edit has three lines: {diff}") };
    let path = folder.join(&file["--- ".len()..]);
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(&old[1..]), "{diff}");
    fs::write(path, text.replace(&old[1..], &new[1..])).unwrap();
}

fn type_command(folder: &Path, command: &str, shown: &str) {
    let words: Vec<&str> = command.split(' ').collect();
    if words[0] == "git" {
        return git(folder, &words[1..]);
    }
    let printed = run(folder, &words[1..], "").stdout;
    let pieces: Vec<String> = shown.split("…\n").map(regex::escape).collect();
    let pattern = regex::Regex::new(&format!("(?s)^{}\n*$", pieces.join(".*"))).unwrap();
    assert!(pattern.is_match(&printed), "{command} printed:\n{printed}");
}

#[test]
fn each_command_prints_what_the_tutorial_shows() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let example = project.join("examples/estate");
    let folder = folder_with(&[]);
    for file in walkdir::WalkDir::new(&example).into_iter().flatten().filter(|entry| entry.path().is_file()) {
        let name = file.path().strip_prefix(&example).unwrap().to_str().unwrap();
        write(folder.path(), name, &fs::read_to_string(file.path()).unwrap());
    }
    git(folder.path(), &["init"]);

    let mut commands = 0;
    for (language, text) in blocks(&fs::read_to_string(project.join("docs/tutorial.md")).unwrap()) {
        if language == "diff" {
            edit(folder.path(), &text);
        } else if language == "console" {
            for (command, shown) in text.split("$ ").filter_map(|step| step.split_once('\n')) {
                type_command(folder.path(), command, shown);
                commands += 1;
            }
        }
    }
    assert_eq!(commands, 10);
}
