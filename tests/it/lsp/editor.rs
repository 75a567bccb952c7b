//! A small LSP client for the real server.

use std::collections::{BTreeMap, HashMap};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tower_lsp::lsp_types::Url;

use crate::program::folder_with;

/// Only a server that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub folder: Rc<TempDir>,
    pub capabilities: Value,
    /// The server's requests and notifications, but for diagnostics.
    pub heard: Vec<Value>,
    pub configuration: Value,
    server: Child,
    input: Option<ChildStdin>,
    messages: Receiver<Value>,
    diagnostics: HashMap<String, Vec<Value>>,
    counter: i64,
}

impl Editor {
    pub fn start(files: &[(&str, &str)]) -> Editor {
        Editor::start_with(files, json!({}))
    }

    /// `params` replace those of `initialize`.
    pub fn start_with(files: &[(&str, &str)], params: Value) -> Editor {
        let mut editor = Editor::initialize(Rc::new(folder_with(files)), params);
        editor.notify("initialized", json!({}));
        editor
    }

    /// The server analyses nothing until it is told `initialized`.
    pub fn initialize(folder: Rc<TempDir>, params: Value) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsight"));
        command.args(["serve", "--stdio"]).env("XDG_CACHE_HOME", folder.path().join(".cache"));
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), channel());
        std::thread::spawn(move || -> Option<()> {
            loop {
                let mut header = String::new();
                output.read_line(&mut header).and_then(|_| output.read_line(&mut header)).ok()?;
                let mut body = vec![0; header.trim().strip_prefix("Content-Length: ")?.parse().ok()?];
                output.read_exact(&mut body).ok()?;
                sender.send(serde_json::from_slice(&body).ok()?).ok()?;
            }
        });
        let (input, (capabilities, heard, configuration, diagnostics)) = (server.stdin.take(), Default::default());
        let mut editor =
            Editor { folder, capabilities, heard, configuration, server, input, messages, diagnostics, counter: 0 };
        let mut all = json!({"capabilities": {}, "rootUri": editor.uri("")});
        all.as_object_mut().unwrap().extend(params.as_object().unwrap().clone());
        editor.capabilities = editor.ask("initialize", all)["capabilities"].take();
        editor
    }

    /// A name with a colon is a URI already.
    pub fn uri(&self, name: &str) -> String {
        if name.contains(':') {
            name.into()
        } else {
            Url::from_file_path(self.folder.path().join(name)).unwrap().into()
        }
    }

    pub fn document(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    pub fn at(&self, name: &str, line: u32, character: u32) -> Value {
        let position = json!({"line": line, "character": character});
        let (range, context) = (
            json!({"start": position, "end": position}),
            json!({"diagnostics": [], "includeDeclaration": true, "triggerKind": 1, "isRetrigger": false}),
        );
        json!({
            "textDocument": {"uri": self.uri(name)},
            "position": position, "positions": [position], "range": range, "context": context,
        })
    }

    pub fn send_raw(&mut self, body: &str) {
        write!(self.input.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_raw(&json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn response_to(&mut self, id: &Value) -> Value {
        std::iter::repeat_with(|| self.next())
            .find(|message| message.get("method").is_none() && message["id"] == *id)
            .unwrap()
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.counter += 1;
        let id = json!(self.counter);
        self.send_raw(&json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string());
        self.response_to(&id)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let mut response = self.request(method, params);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn command(&mut self, name: &str, argument: Value) -> Value {
        self.ask("workspace/executeCommand", json!({"command": name, "arguments": [argument]}))
    }

    pub fn hover(&mut self, name: &str, line: u32, character: u32) -> String {
        self.ask("textDocument/hover", self.at(name, line, character))["contents"]["value"]
            .as_str()
            .unwrap_or_default()
            .into()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({"textDocument": {"uri": self.uri(name), "languageId": "terraform", "version": 0, "text": text}}),
        );
    }

    pub fn edit(&mut self, name: &str, [line, character, end_line, end_character]: [u32; 4], text: &str) {
        self.counter += 1;
        let position = |line: u32, character: u32| json!({"line": line, "character": character});
        let range = json!({"start": position(line, character), "end": position(end_line, end_character)});
        let document = json!({"uri": self.uri(name), "version": self.counter});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"range": range, "text": text}]}),
        );
    }

    /// Waits until a file has this many errors and warnings.
    pub fn await_problems(&mut self, name: &str, count: usize) -> Vec<Value> {
        loop {
            let problems = self.diagnostics.get(&self.uri(name)).map(|all| {
                all.iter().filter(|found| found["severity"].as_i64() <= Some(2)).cloned().collect::<Vec<_>>()
            });
            match problems.filter(|problems| problems.len() == count) {
                Some(problems) => return problems,
                None => self.next(),
            };
        }
    }

    /// Waits until a file has a diagnostic of this rule.
    pub fn await_code(&mut self, name: &str, code: &str) -> Value {
        loop {
            let mut shown = self.diagnostics.get(&self.uri(name)).into_iter().flatten();
            match shown.find(|found| found["code"] == code) {
                Some(found) => return found.clone(),
                None => self.next(),
            };
        }
    }

    pub fn await_no_code(&mut self, name: &str, code: &str) {
        while self.diagnostics.get(&self.uri(name)).into_iter().flatten().any(|found| found["code"] == code) {
            self.next();
        }
    }

    /// The latest diagnostics of each file that has any.
    pub fn shown(&self) -> BTreeMap<String, Vec<Value>> {
        self.diagnostics.clone().into_iter().filter(|(_, all)| !all.is_empty()).collect()
    }

    pub fn await_shown(&mut self, expected: &BTreeMap<String, Vec<Value>>) {
        while self.shown() != *expected {
            let message = self.messages.recv_timeout(PATIENCE);
            self.hear(message.unwrap_or_else(|_| panic!("shown {}\nfresh {}", json!(self.shown()), json!(expected))));
        }
    }

    pub fn kill_server(&mut self) {
        self.server.kill().unwrap();
    }

    pub fn await_message(&mut self, text: &str) {
        while !self.heard.iter().any(|message| message.to_string().contains(text)) {
            self.next();
        }
    }

    fn next(&mut self) -> Value {
        let message = self
            .messages
            .recv_timeout(PATIENCE)
            .unwrap_or_else(|_| panic!("the server is silent; it last said {:#?}", self.diagnostics));
        self.hear(message)
    }

    fn hear(&mut self, message: Value) -> Value {
        let params = &message["params"];
        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => {
                _ = self
                    .diagnostics
                    .insert(params["uri"].as_str().unwrap().into(), params["diagnostics"].as_array().unwrap().clone())
            }
            Some(method) => {
                let result = match method {
                    "workspace/configuration" => json!([self.configuration]),
                    "workspace/applyEdit" => json!({"applied": true}),
                    "window/showDocument" => json!({"success": true}),
                    "window/showMessageRequest" => params["actions"][0].clone(),
                    _ => Value::Null,
                };
                if let Some(id) = message.get("id") {
                    self.send_raw(&json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string());
                }
                self.heard.push(message.clone());
            }
            None => {}
        }
        message
    }

    pub fn exit_code(&mut self, hangs_up: bool) -> Option<i32> {
        self.input.take_if(|_| hangs_up);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.exit_code(true);
    }
}
