use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::Language::{Python, Tsx, TypeScript};
use super::*;
use crate::tool::Obstacle;

fn values(language: Language, text: &str) -> Vec<String> {
    scan(text, language).unwrap().literals.into_iter().map(|literal| literal.value).collect()
}

/// The code after the one passage that reads as `served` has become `new`.
fn rewritten(language: Language, text: &str, served: &str, new: &str) -> Result<String, Obstacle> {
    let (outline, words) = (scan(text, language).unwrap(), squashed(served));
    let matches = Opening::all(&outline).into_iter().filter_map(|opening| opening.passage_at(&words));
    let [(passage, _)] = &matches.filter(|(_, covered)| *covered == words.len()).collect::<Vec<_>>()[..] else {
        panic!("{served:?} is not in {text:?} exactly once")
    };
    let Splice { span, code } = rewrite(text, &outline, passage, served, new)?;
    Ok([&text[..span.start], &code, &text[span.end..]].concat())
}

#[test]
fn reads_python_strings() {
    let code = "a = 'x\\n\\x41\\u00e9\\101\\d\\\n.'\nb = r'\\n' \"y\" + f'{{z}}'\nc = b'no'\nd = f'p{q}r'\n\
                e = '-'.join(['s', 't'])\nf = {'key': '''u\r\nv'''}";
    assert_eq!(values(Python, code), ["x\nAéA\\d.", "\\ny{z}", "p", "r", "s-t", "u\nv"]);
}

#[test]
fn reads_typescript_strings() {
    let code =
        r#"const a: string = '\ud83d\ude00\u{41}\d' + "x" + n + `y\${z}`, b = `p${q}r`, c = ['s', 't'].join(' ')"#;
    assert_eq!(values(TypeScript, code), ["😀Adx", "y${z}", "p", "r", "s t"]);
    assert_eq!(values(Tsx, "const a = <b>{'c'}</b>"), ["c"]);
}

#[test]
fn says_where_the_syntax_breaks_and_bears_any_nesting() {
    assert!(scan("a = 1\ndef f(:\n", Python).is_err_and(|offset| offset >= 6));
    assert_eq!(values(TypeScript, &format!("{}'a'{}", "[".repeat(20_000), "]".repeat(20_000))), ["a"]);
    assert_eq!(values(TypeScript, &vec!["'a'"; 20_000].join("+")), ["a".repeat(20_000)]);
}

#[test]
fn rewrites_each_part_of_a_docstring_alone() {
    for (entry, after) in [
        (
            "Args:\n        city (str): Name of\n          the city.\n        days: Days.",
            "Args:\n        city (str): A\n          b.\n        days: Days.",
        ),
        (":param str city: Name of the city.", ":param str city: A\n        b."),
        ("city : str\n        Name of the city.", "city : str\n        A\n        b."),
    ] {
        let code = |summary, entry| format!("def f():\n    \"\"\"{summary}\n\n    {entry}\n    \"\"\"\n");
        let before = code("Gets\n    it.", entry);
        assert_eq!(rewritten(Python, &before, "Name of\nthe city.", "A\nb."), Ok(code("Gets\n    it.", after)));
        assert_eq!(rewritten(Python, &before, "Gets\nit.", "X:\n  - y"), Ok(code("X:\n      - y", entry)));
    }
}

#[test]
fn a_docstring_keeps_its_indentation_and_line_breaks() {
    let (code, served) = ("def f():\r\n\t'''\r\n\tOne.\r\n\r\n\tTwo.\r\n\t'''", "\n\tOne.\n\n\tTwo.\n\t");
    for new in ["One.\n\nMore.", "\n\tOne.\n\n\tMore.\n\t"] {
        assert_eq!(rewritten(Python, code, served, new), Ok(code.replace("Two", "More")));
    }
    assert_eq!(rewritten(Python, code, served, "One."), Ok("def f():\r\n\t'''One.'''".into()));
    let dedented = rewritten(TypeScript, "dedent`\n  a\n   b\n  c\n`", "a\n b\nc", "a\n b");
    assert_eq!(dedented, Ok("dedent`\n  a\n   b\n`".into()));
}

#[test]
fn joined_strings_keep_their_layout() {
    let new = "one three four five";
    for (language, before, after) in [
        (Python, "(\n  'one two '\n  'three four '\n  'five'\n)", "(\n  'one '\n  'three four '\n  'five'\n)"),
        (Tsx, "f(\n  'one two ' +\n  'three four ' +\n  'five')", "f(\n  'one ' +\n  'three four ' +\n  'five')"),
        (Tsx, "f('one two ' +\n'three four ' +\n'five')", "f('one ' +\n'three four ' +\n'five')"),
        (Tsx, "[\n 'one two',\n 'three four',\n 'five',\n].join(' ')", "[\n 'one three',\n 'four five',\n].join(' ')"),
    ] {
        assert_eq!(rewritten(language, before, "one two three four five", new), Ok(after.into()));
    }
    assert_eq!(rewritten(Python, "('a ' # why\n 'b')", "a b", "a"), Err(Obstacle::Comment));
    assert_eq!(rewritten(Python, "x = r'a b'", "a b", "it's \"a\""), Err(Obstacle::Unsupported));
    let mixed =
        rewritten(Python, "(\n  'one two '\n  \'\'\'three\n  four\'\'\'\n)", "one two three\n  four", "one two four");
    assert_eq!(mixed, Ok("(\n  'one two '\n  'four'\n)".into()));
}

#[test]
fn wrapped_text_is_wrapped_again() {
    let words = |count| vec!["word"; count].join(" ");
    let docstring = |body: &str| format!("def f():\n    \'\'\'One.\n\n    {body}\n    \'\'\'");
    for (start, next) in [("", "    "), ("- ", "      ")] {
        let after = rewritten(Python, &docstring("Two."), "One.\n\nTwo.", &format!("One.\n\n{start}{}", words(20)));
        let kept = if start.is_empty() { 15 } else { 14 };
        assert_eq!(after, Ok(docstring(&format!("{start}{}\n{next}{}", words(kept), words(20 - kept)))));
    }
    let below = rewritten(Python, "x = \'\'\'\n  a\n  b\n\'\'\'", "\n  a\n  b\n", &words(20));
    assert_eq!(below, Ok(format!("x = \'\'\'\\\n{}\n{}\'\'\'", words(15), words(5))));
    let continued = rewritten(Tsx, "'a \\\n  b'", "a   b", &words(20));
    assert_eq!(continued, Ok(format!("'{} \\\n{}'", words(15), words(5))));
    let closed = rewritten(Python, &docstring("Two."), "One.\n\nTwo.", &words(15));
    assert_eq!(closed, Ok(format!("def f():\n    \'\'\'{}\'\'\'", words(15))));
    assert_eq!(rewritten(Tsx, "`a b`", "a b", &words(20)), Ok(format!("`{}`", words(20))));
}

#[test]
fn spelling_changes_only_for_a_new_text() {
    assert_eq!(rewritten(Python, "x = f'a b'", "a b", "it's"), Ok("x = f\"it's\"".into()));
    assert_eq!(rewritten(Python, r"x = 'it\'s a'", "it's a", "it's"), Ok(r"x = 'it\'s'".into()));
    let code = "def f():\n    \'\'\'A \\\"b\\\".\n    C.\'\'\'";
    assert_eq!(rewritten(Python, code, "A \"b\".\n    C.", "A \"b\".\nC."), Err(Obstacle::ServedLayout));
}

#[test]
fn a_doctest_is_never_lost() {
    let code = "def f():\n    '''A. B.\n\n    >>> f()\n    1\n    '''";
    let served = "A. B.\n\n>>> f()\n1";
    assert_eq!(rewritten(Python, code, served, "A.\n\n>>> f()\n1"), Ok(code.replace(" B.", "")));
    for new in ["A.", "A.\n\n>>> f()"] {
        assert_eq!(rewritten(Python, code, served, new), Err(Obstacle::Doctest));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_stays_text(
        parts in prop::collection::vec(prop::sample::select(
            &["\"", "\"\"\"", "'", "'''", "`", "\\", "${", "{x}", "\n", "\r", "\0", "\u{2028}", "é😀", " ", "n", "#"][..]
        ), 1..8)
    ) {
        let new = format!("a{}", parts.concat());
        let python = ["'o k'", "\"\"\"o k\"\"\"", "'''o\nk'''", "f\"o k\"", "r'''o k'''", "('o '\n\"k\")", "' '.join(['o',\n'k'])"];
        let script = ["\"o k\"", "`o k`", "`o\nk`", "'o ' +\n`k`", "['o',\n'k'].join('\\n')"];
        for (language, literal) in python.map(|code| (Python, code)).into_iter().chain(script.map(|code| (Tsx, code))) {
            let code = format!("x = {literal}\n");
            match rewritten(language, &code, &values(language, &code)[0], &new) {
                Ok(code) => prop_assert_eq!(values(language, &code), [new.as_str()], "{}", code),
                Err(obstacle) => prop_assert!(literal.starts_with('r') && obstacle == Obstacle::Unsupported),
            }
        }
    }
}
