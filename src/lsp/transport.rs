//! Stands between the editor and `tower-lsp`, which would end at the first malformed message,
//! refuse null parameters and words that it does not know, ignore `$/` requests and outlive `exit`.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::sync::Notify;
use tower_lsp::jsonrpc::{ErrorCode, Request, Response};
use waitpid_any::WaitHandle;

/// The request that stands in for a message which is refused, so that it gets its error.
pub const REFUSED: &str = "tfsight/refused";
const MAX_MESSAGE_BYTES: u64 = 256 << 20;

/// The well-formed messages, and what ends with the session: true if after `shutdown`.
pub fn standard_input() -> (DuplexStream, impl Future<Output = bool>) {
    let (sender, receiver) = tokio::io::duplex(1 << 20);
    let reading = async {
        let editor_died = Arc::new(Notify::new());
        let mut was_shut_down = false;
        tokio::select! {
            () = forward(sender, &mut was_shut_down, &editor_died) => {}
            () = editor_died.notified() => {}
        }
        was_shut_down
    };
    (receiver, reading)
}

async fn forward(mut sender: DuplexStream, was_shut_down: &mut bool, editor_died: &Arc<Notify>) {
    let mut input = BufReader::with_capacity(1 << 16, tokio::io::stdin());
    while let Some(body) = next_body(&mut input).await {
        let mut message = well_formed(&body);
        match message["method"].as_str() {
            Some("initialize") => {
                watch_editor(&message["params"]["processId"], editor_died.clone());
                shield_from_parsing(&mut message);
            }
            Some("shutdown") => *was_shut_down = true,
            Some("exit") => break,
            _ => {}
        }
        let text = message.to_string();
        if sender.write_all(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes()).await.is_err() {
            break;
        }
    }
}

/// `tower-lsp` fails `initialize` for any word that a later protocol has added, and drops the
/// capabilities that it does not know. So they pass as they are, under `experimental`.
fn shield_from_parsing(initialize: &mut Value) {
    let Some(params) = initialize.get_mut("params").and_then(Value::as_object_mut) else { return };
    // The server sends no traces at any level.
    params.remove("trace");
    let declared = params.remove("capabilities");
    params.insert("capabilities".into(), json!({"experimental": declared}));
}

/// Another of the editor's children may keep the pipe open after it has died. A process that
/// cannot be seen from here, as from a container, is not watched.
fn watch_editor(id: &Value, died: Arc<Notify>) {
    if let Some(mut editor) = i32::deserialize(id).ok().and_then(|id| WaitHandle::open(id).ok()) {
        std::thread::spawn(move || editor.wait().map(|()| died.notify_one()));
    }
}

/// Passes over anything before the next `Content-Length`.
async fn next_body(input: &mut (impl AsyncBufRead + Unpin)) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).await.ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = line.rsplit_once("content-length:") {
            length = digits.trim().parse::<u64>().ok().filter(|&length| length <= MAX_MESSAGE_BYTES);
        } else if let Some(length) = length
            && line.trim().is_empty()
        {
            let mut body = Vec::new();
            input.take(length).read_to_end(&mut body).await.ok()?;
            return Some(body);
        }
    }
}

fn well_formed(body: &[u8]) -> Value {
    let refusal = |id: &Value, code: ErrorCode| {
        let id = if id.is_i64() || id.is_string() { id } else { &Value::Null };
        json!({"jsonrpc": "2.0", "id": id, "method": REFUSED, "params": {"code": code}})
    };
    let Ok(mut message) = serde_json::from_slice::<Value>(body) else {
        return refusal(&Value::Null, ErrorCode::ParseError);
    };
    let takes_none = matches!(message["method"].as_str(), Some("shutdown" | "exit"));
    if let Some(fields) =
        message.as_object_mut().filter(|fields| takes_none || fields.get("params") == Some(&Value::Null))
    {
        fields.remove("params");
    }
    let is_valid = match message.get("method") {
        Some(_) => Request::deserialize(&message).is_ok(),
        None => message.is_object() && Response::deserialize(&message).is_ok(),
    };
    if !is_valid {
        return refusal(&message["id"], ErrorCode::InvalidRequest);
    }
    let is_optional = message["method"].as_str().is_some_and(|method| method.starts_with("$/"));
    if is_optional && !message["id"].is_null() {
        return refusal(&message["id"], ErrorCode::MethodNotFound);
    }
    message
}
