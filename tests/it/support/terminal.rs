//! The `debate` binary on a pseudo-terminal, driven as a person would drive it.

use std::io::{Read, Write};
use std::process::Child;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use pty_process::Size;
use pty_process::blocking::{Command, Pty};
use regex::Regex;
use rustix::termios::{LocalModes, tcgetattr};

use super::sandbox::Sandbox;
use super::wait::{DEADLINE, wait_for};

const ENTER: &str = "\r";
const DOWN: &str = "\x1b[B";
const CTRL_C: &str = "\x03";

pub struct Terminal {
    child: Child,
    pty: Arc<Pty>,
    chunks: mpsc::Receiver<Vec<u8>>,
    output: Vec<u8>,
    /// How much of the text earlier waits have passed over.
    seen: usize,
}

impl Terminal {
    pub fn start(sandbox: &Sandbox, args: &[&str]) -> Self {
        let (pty, device) = pty_process::blocking::open().unwrap();
        // Wide, so that no expected text is wrapped.
        pty.resize(Size::new(50, 200)).unwrap();
        let child = Command::from(sandbox.command(args)).env("TERM", "xterm").spawn(device).unwrap();
        let pty = Arc::new(pty);
        let reader = pty.clone();
        let (sender, chunks) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = reader.as_ref().read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        Self { child, pty, chunks, output: Vec::new(), seen: 0 }
    }

    /// Waits for `text` to be printed after whatever was last waited for.
    #[track_caller]
    pub fn shows(mut self, text: &str) -> Self {
        self.read_until(&regex::escape(text));
        self
    }

    /// Moves down the next menu to the item that starts with `item`, and picks it. Wait for the menu's question first.
    #[track_caller]
    pub fn choose(mut self, item: &str) -> Self {
        for _ in 0..20 {
            if self.read_until("> [^\n]*\n").starts_with(&format!("> {item}")) {
                return self.press(ENTER);
            }
            self = self.press(DOWN);
        }
        panic!("no item {item:?} in:\n{}", self.text());
    }

    #[track_caller]
    pub fn type_line(self, text: &str) -> Self {
        self.press(&format!("{text}{ENTER}"))
    }

    /// Sends keys to a prompt, once it has put the terminal in raw mode to read them.
    #[track_caller]
    pub fn press(self, keys: &str) -> Self {
        let is_raw = || !tcgetattr(&self.pty).unwrap().local_modes.contains(LocalModes::ICANON);
        wait_for("a prompt to read keys", || is_raw().then_some(()));
        self.send(keys)
    }

    #[track_caller]
    pub fn ctrl_c_at_prompt(self) -> Self {
        self.press(CTRL_C)
    }

    /// While no prompt is open, the terminal turns this key into a signal.
    pub fn ctrl_c(self) -> Self {
        self.send(CTRL_C)
    }

    /// Waits for the command to end, and gives all that it printed. It must not leave the cursor hidden.
    #[track_caller]
    pub fn exits(mut self, code: i32) -> String {
        let deadline = Instant::now() + DEADLINE;
        while self.read_more(deadline) {}
        let status = wait_for("the command to exit", || self.child.try_wait().unwrap());
        assert_eq!(status.code(), Some(code), "{status}:\n{}", self.text());
        let output = String::from_utf8_lossy(&self.output);
        if let Some((_, after_hiding)) = output.rsplit_once("\x1b[?25l") {
            assert!(after_hiding.contains("\x1b[?25h"), "the cursor is still hidden:\n{}", self.text());
        }
        self.text()
    }

    fn send(self, keys: &str) -> Self {
        self.pty.as_ref().write_all(keys.as_bytes()).unwrap();
        self
    }

    /// Everything printed so far, without colours and cursor movements.
    fn text(&self) -> String {
        anstream::adapter::strip_str(&String::from_utf8_lossy(&self.output)).to_string().replace('\r', "")
    }

    #[track_caller]
    fn read_until(&mut self, pattern: &str) -> String {
        let pattern = Regex::new(pattern).unwrap();
        let deadline = Instant::now() + DEADLINE;
        loop {
            let text = self.text();
            if let Some(found) = pattern.find_at(&text, self.seen) {
                self.seen = found.end();
                return found.as_str().to_owned();
            }
            assert!(self.read_more(deadline), "the command ended without printing {pattern:?}:\n{text}");
        }
    }

    /// False once the command has closed the terminal.
    #[track_caller]
    fn read_more(&mut self, deadline: Instant) -> bool {
        let left = deadline.checked_duration_since(Instant::now());
        match left.map(|left| self.chunks.recv_timeout(left)) {
            Some(Ok(chunk)) => {
                self.output.extend(chunk);
                true
            }
            Some(Err(mpsc::RecvTimeoutError::Disconnected)) => false,
            Some(Err(mpsc::RecvTimeoutError::Timeout)) | None => panic!("gave up waiting, after:\n{}", self.text()),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
