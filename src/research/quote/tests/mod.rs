mod property;

use std::path::Path;

use super::{Lookup, Quote, Syntax, find_stored_quote, look_up};

fn find(source: &str, syntax: Syntax, quote: &str) -> Lookup {
    look_up(source, syntax, &Quote { text: quote.into(), ..Quote::default() })
}

fn found(line: u32, text: &str) -> Lookup {
    Lookup::Found { line, text: text.into() }
}

/// Each is a piece of code, and a quote that alters it.
const ALTERED_CODE: [(&str, &str); 26] = [
    ("n = sizeof(*ptr);", "n = sizeof(ptr);"),
    ("self._timeout_ms = 5", "self.timeout_ms = 5"),
    ("self._timeout_ms = 5", "timeout_ms = 5"),
    ("# verify(order)", "verify(order)"),
    ("#verify(order)", "verify(order)"),
    ("ship(order)  // verify(order)", "verify(order)"),
    ("# ok = verify(order)", "verify(order)"),
    ("# appendonly yes", "appendonly yes"),
    ("charge(order)\n# verify(order)\nship(order)", "charge(order)\nverify(order)\nship(order)"),
    ("check_access(user);", "// check_access(user);"),
    ("check_access(user);", "# check_access(user);"),
    ("if (*ptr == NULL) return count--;", "if (ptr == NULL) return count-;"),
    ("if (*ptr == NULL) return count--;", "ptr == NULL"),
    ("if (*ptr == NULL) return count--;", "return count-"),
    ("if (*ptr == NULL) return count--;", "return count"),
    ("if (!is_admin(user))", "is_admin(user)"),
    ("while (used <= limit)", "while (used <"),
    ("8080: gateway", "6379: gateway"),
    ("8080: gateway-service", "1: gateway-service"),
    ("gateway-service", "6379: gateway-service"),
    ("mode = non-blocking and idempotent", "blocking and idempotent"),
    ("Timeout = 300", "timeout = 300"),
    ("timeout = 300", "timeout = 30"),
    ("name = 'admin'", "name = \"admin\""),
    ("rm -rf /data/*", "rm -rf /data/"),
    ("def run(**kwargs, **more)", "def run(kwargs, more)"),
];

#[test]
fn altered_code_is_not_found() {
    for (code, quote) in ALTERED_CODE {
        assert_eq!(find(code, Syntax::Code, quote), Lookup::Absent, "{quote}");
    }
}

#[test]
fn code_in_a_document_is_still_code() {
    for (code, quote) in ALTERED_CODE {
        let indented = code.replace('\n', "\n   ");
        let mut documents = vec![
            format!("Intro\n\n```python\n{code}\n```\n"),
            format!("Intro\n\n- Step\n\n   ~~~\n   {indented}\n   ~~~\n"),
            format!("Intro::\n\n   {indented}\n\nMore."),
            format!("Intro\n\n[source]\n----\n{code}\n----\n"),
        ];
        if !code.contains('\n') {
            documents.push(format!("Intro\n\n* We run `{code}` first."));
        }
        for document in documents {
            assert_eq!(find(&document, Syntax::Prose, quote), Lookup::Absent, "{quote} in {document}");
            assert!(matches!(find(&document, Syntax::Prose, code), Lookup::Found { .. }), "{document}");
        }
    }
}

#[test]
fn code_may_differ_in_white_space_and_the_evidence_is_the_sources_own_text() {
    for (code, quote, expected) in [
        ("x\ncall(\n  first,\n  second\n)", "call(first, second)", found(2, "call(\n  first,\n  second\n)")),
        ("maxmemory 256mb", "maxmemory   256mb", found(1, "maxmemory 256mb")),
        ("self.retries = 3;", "`retries=3`", found(1, "retries = 3")),
        ("a\nn = sizeof(*ptr);", "```c\nsizeof(*ptr)\n```", found(2, "sizeof(*ptr)")),
        ("# verify(order)", "# verify(order)", found(1, "# verify(order)")),
        ("# verify(order)\nverify(order)", "verify(order)", found(2, "verify(order)")),
        ("#define MAX_RETRIES 5", "MAX_RETRIES 5", found(1, "MAX_RETRIES 5")),
        ("  // Retries are not bounded.", "Retries are not bounded", found(1, "// Retries are not bounded")),
        ("# In theory retries are not bounded", "retries are not bounded", found(1, "retries are not bounded")),
    ] {
        assert_eq!(find(code, Syntax::Code, quote), expected, "{quote}");
    }
}

#[test]
fn prose_may_differ_in_wrapping_and_markup() {
    for (text, quote, expected) in [
        ("one\nThe cache\n   can drop\tit.", "the cache can drop it.", found(2, "The cache\n   can drop\tit")),
        ("It’s “never” evicted — ever…", "It's \"never\" evicted -- ever", found(1, "It’s “never” evicted — ever")),
        ("It's safe - so we hope", "“It’s safe—so we hope.”", found(1, "It's safe - so we hope")),
        ("**Never** lose `queued` _events_", "Never lose queued events", found(1, "**Never** lose `queued` _events_")),
        ("We must not lose events", "we **must not** lose `events`,", found(1, "We must not lose events")),
        ("> Retries are\n> not bounded.", "...Retries are not bounded...", found(1, "Retries are\n> not bounded")),
        ("See [the\nguide](a_(b)) for it", "See the guide for it", found(1, "See [the\nguide](a_(b)) for it")),
        ("**See** [it](a.md) first", "See [it](a.md) first", found(1, "**See** [it](a.md) first")),
        ("set max\\_size to\u{a0}ten", "set max_size to ten", found(1, "set max\\_size to\u{a0}ten")),
        ("序\n缓存可能**丢失**\n排队的事件。", "缓存可能丢失排队的事件", found(2, "缓存可能**丢失**\n排队的事件")),
        ("Steps:\n- drain it\n- stop it", "* drain it\n* stop it", found(2, "drain it\n- stop it")),
        ("1. Drain it\n2. Stop it", "Drain it Stop it", found(1, "Drain it\n2. Stop it")),
        ("the cafe\u{301} queue", "the café queue", found(1, "the cafe\u{301} queue")),
        ("## Data loss\n\nIt can happen.", "Data loss", found(1, "Data loss")),
        ("cheap—blocking is fine", "blocking is fine", found(1, "blocking is fine")),
    ] {
        assert_eq!(find(text, Syntax::Prose, quote), expected, "{quote}");
    }
}

#[test]
fn prose_may_not_differ_in_words_numbers_or_signs() {
    for (text, quote) in [
        ("it is unsafe to retry", "safe to retry"),
        ("it is non-blocking and idempotent", "blocking and idempotent"),
        ("it is non-\nblocking and idempotent", "blocking and idempotent"),
        ("it is non-**blocking** and idempotent", "**blocking** and idempotent"),
        ("the queue is lock-free", "the queue is lock"),
        ("the limit is 1,000", "the limit is 1"),
        ("it takes 1.5 seconds each", "5 seconds each"),
        ("the workers can’t", "the workers can"),
        ("it is not able to run", "it is notable to run"),
        ("the size is 2*3*4 blocks", "the size is 234 blocks"),
        ("run cp src/*.c lib/*.h", "run cp src/.c lib/.h"),
        ("edit __init__.py first", "edit init.py first"),
        ("then call a[i](x) again", "then call ai again"),
        ("set max_size to ten", "size to ten"),
        ("the offset is -10 here", "10 here and"),
        ("it is -10 degrees here", "10 degrees here"),
        ("pass --force to it", "pass -force to it"),
        ("we see < 100 requests a second", "> 100 requests a second"),
        ("1. Drain the queue", "5. Drain the queue"),
        ("see [the guide](a.md)", "see [the guide](b.md)"),
        ("charge(order)\n# verify(order)", "verify(order)"),
        ("def pay():\n    # verify(order)", "verify(order)"),
        ("port 6379\n# appendonly yes", "appendonly yes"),
        ("we test *ptr == NULL first", "ptr == NULL first"),
        ("events are not dropped", "events are dropped"),
    ] {
        assert_eq!(find(text, Syntax::Prose, quote), Lookup::Absent, "{quote}");
    }
}

#[test]
fn a_trivial_quote_is_never_found() {
    for quote in ["", "  \n", "the", "12: the", "** ** **", "-----------", "\"...\"", "{ } ( ) ; = + [ ]"] {
        for syntax in [Syntax::Code, Syntax::Prose] {
            assert_eq!(find(&format!("the {quote} end"), syntax, quote), Lookup::TooShort, "{quote}");
        }
    }
}

#[test]
fn copied_line_numbers_are_dropped_only_if_they_are_the_true_ones() {
    let code = "port 6379\nmaxmemory 1gb\npolicy lru\n404: page missing";
    let find = |quote| find(code, Syntax::Code, quote);
    for quote in ["2: maxmemory 1gb\n3: policy lru", "a/r-1.conf:2: maxmemory 1gb\na/r-1.conf-3- policy lru"] {
        assert_eq!(find(quote), found(2, "maxmemory 1gb\npolicy lru"));
    }
    assert_eq!(find("9: maxmemory 1gb"), Lookup::Absent);
    assert_eq!(find("2: maxmemory 1gb\n9: policy lru"), Lookup::Absent);
    assert_eq!(find("404: page missing"), found(4, "404: page missing"));
    assert_eq!(find("4: 404: page missing"), found(4, "404: page missing"));
}

#[test]
fn a_diffs_plus_signs_are_dropped_only_for_a_speaker_who_saw_a_diff() {
    let code = "def pay():\n    retry(3)";
    let mut quote = Quote { text: " def pay():\n+    retry(3)".into(), ..Quote::default() };
    assert_eq!(look_up(code, Syntax::Code, &quote), Lookup::Absent);
    quote.may_be_from_diff = true;
    assert_eq!(look_up(code, Syntax::Code, &quote), found(1, code));
}

#[test]
fn a_claimed_line_only_chooses_among_occurrences() {
    for (near_line, line) in [(None, 1), (Some(2), 1), (Some(90), 5)] {
        let quote = Quote { text: "retry forever".into(), near_line, ..Quote::default() };
        assert_eq!(look_up("retry forever\n\n\n\nretry forever\n", Syntax::Code, &quote), found(line, "retry forever"));
    }
}

#[test]
fn an_ellipsis_cannot_hide_a_word() {
    let find = |quote| find("Queued events are never dropped on restart.", Syntax::Prose, quote);
    assert_eq!(find("Queued events are … dropped on restart"), Lookup::Elided);
    assert_eq!(find("Queued events [...] on restart"), Lookup::Elided);
    assert_eq!(find("on restart ... Queued events"), Lookup::Absent);
}

#[test]
fn a_stored_quote_is_still_there_if_only_redaction_or_layout_changed_it() {
    let code =
        "Dir=/home/kim/app\nlogin abc123 --quiet\n// Retries are\n// not bounded.\n# verify(order)\nship( order )";
    for (quote, is_there) in [
        ("Dir=~/app", true),
        ("Dir=~/other", false),
        ("login [key removed] --quiet", true),
        ("login [key] --loud", false),
        ("retries are not bounded", true),
        ("ship(order).", true),
        ("verify(order)", false),
    ] {
        assert_eq!(find_stored_quote(Path::new("a.sh"), code, quote).is_some(), is_there, "{quote}");
    }
}
