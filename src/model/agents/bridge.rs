//! Serves one call's tools to a coding agent, as MCP over HTTP on loopback.
//!
//! It lives in our process so that the tools are the caller's own, with the same limits and records.

use std::io;
use std::net::Ipv4Addr;

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::engine::tool::ToolCall;
use crate::model::ModelError;
use crate::model::attempt::Attempt;

pub const SERVER_NAME: &str = "debate";
const PROTOCOL: &str = "2025-06-18";
const LARGEST_REQUEST: usize = 1 << 20;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

pub struct Bridge {
    listener: TcpListener,
    pub url: String,
    /// Any user of this machine can reach the port, and the tools read files.
    pub token: String,
}

impl Bridge {
    pub async fn open() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let random = || getrandom::u64().map_err(|cause| io::Error::other(cause.to_string()));
        let token = format!("{:016x}{:016x}", random()?, random()?);
        Ok(Self { url: format!("http://{}/mcp", listener.local_addr()?), listener, token })
    }

    /// Serves until it is dropped, or until the attempt cannot continue.
    pub async fn serve(&self, attempt: &Attempt<'_>) -> ModelError {
        let mut connections = FuturesUnordered::new();
        loop {
            tokio::select! {
                accepted = self.listener.accept() => match accepted {
                    Ok((stream, _)) => connections.push(self.converse(stream, attempt)),
                    Err(cause) => return ModelError::Program(format!("cannot serve the tools: {cause}")),
                },
                Some(result) = connections.next() => {
                    if let Err(error) = result {
                        return error;
                    }
                }
            }
        }
    }

    /// A connection that breaks concerns only its client, so that is no error.
    async fn converse(&self, mut stream: TcpStream, attempt: &Attempt<'_>) -> Result<(), ModelError> {
        let mut received = Vec::new();
        let admitted = loop {
            if matches!(stream.read_buf(&mut received).await, Ok(0) | Err(_)) {
                return Ok(());
            }
            if let Some(admitted) = self.admit(&received).transpose() {
                break admitted;
            }
        };
        let (status, body) = match admitted {
            Err(status) => (status, String::new()),
            Ok(message) if message["id"].is_null() => ("202 Accepted", String::new()),
            Ok(message) => ("200 OK", answer(&message, attempt).await?.to_string()),
        };
        let headers = format!("content-type: application/json\r\ncontent-length: {}\r\nconnection: close", body.len());
        stream.write_all(format!("HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").as_bytes()).await.ok();
        Ok(())
    }

    /// The message once all of it has arrived, or the status that turns it away.
    fn admit(&self, received: &[u8]) -> Result<Option<Value>, &'static str> {
        const MALFORMED: &str = "400 Bad Request";
        if received.len() > LARGEST_REQUEST {
            return Err("413 Content Too Large");
        }
        let mut headers = [httparse::EMPTY_HEADER; 64];
        let mut request = httparse::Request::new(&mut headers);
        let httparse::Status::Complete(head) = request.parse(received).map_err(|_| MALFORMED)? else { return Ok(None) };
        let header = |name: &str| {
            str::from_utf8(request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?.value).ok()
        };
        let length = header("content-length").map_or(Ok(0), str::parse::<usize>).map_err(|_| MALFORMED)?;
        let Some(body) = received[head..].get(..length) else { return Ok(None) };
        if header("authorization").and_then(|value| value.strip_prefix("Bearer ")) != Some(&self.token) {
            return Err("403 Forbidden");
        }
        if request.method != Some("POST") {
            return Err("405 Method Not Allowed");
        }
        serde_json::from_slice(body).map(Some).map_err(|_| MALFORMED)
    }
}

async fn answer(message: &Value, attempt: &Attempt<'_>) -> Result<Value, ModelError> {
    let id = &message["id"];
    let parameters = &message["params"];
    let tools = &attempt.request.tools;
    let refuse =
        |code: i32, why: &str| Ok(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": why } }));
    let result = match message["method"].as_str().unwrap_or_default() {
        "initialize" => json!({
            "protocolVersion": PROTOCOL,
            "capabilities": { "tools": {} },
            "serverInfo": { "name": SERVER_NAME, "version": env!("CARGO_PKG_VERSION") },
        }),
        "ping" => json!({}),
        "tools/list" => {
            let listed = tools.iter().map(|tool| {
                json!({
                    "name": tool.name,
                    "description": tool.description,
                    "inputSchema": tool.parameters,
                    "annotations": { "readOnlyHint": true, "destructiveHint": false },
                })
            });
            json!({ "tools": listed.collect::<Value>() })
        }
        "tools/call" => {
            let Some(tool) = tools.iter().find(|tool| parameters["name"] == tool.name) else {
                return refuse(INVALID_PARAMS, "no such tool");
            };
            let arguments = parameters.get("arguments").cloned().unwrap_or_else(|| json!({}));
            let call = ToolCall { id: format!("mcp_{id}"), name: tool.name.into(), arguments };
            json!({ "content": [{ "type": "text", "text": attempt.run_tool(call).await? }] })
        }
        // This also tells a client that tries `server/discover` to fall back to `initialize`.
        _ => return refuse(METHOD_NOT_FOUND, "no such method"),
    };
    Ok(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}
