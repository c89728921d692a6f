//! Secrets stay out of text, and come back into checkpoints.

use proptest::prelude::*;
use proptest::sample::select;

use super::encode::{CASES, ESCAPES, SPACINGS, encode};
use super::*;
use crate::seeded;

const VALUE: &str = "p@ss \"wörd\"&😀";

fn secrets(pairs: &[(&str, &str)]) -> Secrets {
    pairs.iter().map(|(name, value)| ((*name).to_owned(), (*value).to_owned())).collect()
}

#[test]
fn only_prefixed_variables_with_a_value_are_read_and_debug_shows_no_value() {
    let variables = [("TROUPE_SECRET_PIN", "1234"), ("TROUPE_SECRET_EMPTY", ""), ("HOME", "/home/ada")];
    let secrets = Secrets::from_variables(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
    assert_eq!(format!("{secrets:?}"), r#"Secrets(["PIN"])"#);
    assert_eq!(secrets.expose("PIN"), Some("1234"));
    assert!(!secrets.contains("EMPTY") && !secrets.is_empty());
}

#[test]
fn a_value_that_an_author_wrote_is_found_in_the_quotes_of_json_too() {
    let step = format!("Send POST /a with {}", serde_json::json!({"p": VALUE}));
    assert_eq!(secrets(&[("P", VALUE)]).scrub_authored(&step), r#"Send POST /a with {"p":"${secret.P}"}"#);
}

#[test]
fn a_value_is_found_however_it_is_written() {
    let secrets = secrets(&[("P", VALUE)]);
    for written in [
        VALUE,
        "P@SS \n\t\"WÖRD\"&😀",
        "p%40ss+%22w%c3%b6rd%22%26%F0%9F%98%80",
        "p%2540ss%2B%2522w%25C3%25B6rd%2522%2526%25F0%259F%2598%2580",
        "p&commat;ss&nbsp;&quot;w&Ouml;rd&#034;&amp;amp;&#x1F600;",
        r#"p@ss \"w\u00F6rd\"\u0026\ud83d\ude00"#,
        r"p@ss%20\%22w%F6rd%5C%22\u0026amp;😀",
    ] {
        let text = format!("é% {written}&");
        assert!(secrets.shows(&text), "{written}");
        assert_eq!(secrets.scrub(&text), "é% ${secret.P}&", "{written}");
    }
}

#[test]
fn any_named_entity_is_read_in_any_letter_case() {
    let secrets = secrets(&[("P", "ł^‡ж_é")]);
    for written in ["&lstrok;&Hat;&Dagger;&zhcy;&UnderBar;&eacute;", "&LSTROK;&HAT;&DDAGGER;&ZHCY;&underbar;&EACUTE;"] {
        assert_eq!(secrets.scrub(written), "${secret.P}", "{written}");
    }
}

#[test]
fn near_misses_and_broken_escapes_are_left_alone() {
    let secrets = secrets(&[("P", VALUE), ("BLANK", " ")]);
    let text = r#"p@ss"wörd"&😀 p@ss "wörd"& %FF%F0%9F% &#xD800; &#99999999999; \ud83d\u0041 \udc00 \"#;
    assert_eq!(secrets.scrub(text), text);
    assert!(!secrets.shows(text));
}

#[test]
fn letters_that_change_length_with_their_case_are_found() {
    assert_eq!(secrets(&[("P", "Straße")]).scrub("STRASSE straẞe"), "${secret.P} ${secret.P}");
}

#[test]
fn the_longer_of_two_overlapping_values_wins() {
    let secrets = secrets(&[("A", "xa"), ("B", "abcdef"), ("C", "abc")]);
    assert_eq!(secrets.scrub("xabcdef abc xa"), "x${secret.B} ${secret.C} ${secret.A}");
}

#[test]
fn only_placeholders_of_known_names_are_left_alone() {
    let secrets = secrets(&[("A", "secret"), ("B", "one${secret.A}two")]);
    assert_eq!(secrets.scrub("secret ${secret.A} one${secret.A}two"), "${secret.A} ${secret.A} ${secret.B}");
    assert_eq!(secrets.scrub("${secret.Z}"), "${${secret.A}.Z}");
}

#[test]
fn a_large_key_is_found_whole_unwrapped_and_line_by_line() {
    let mut random = fastrand::Rng::with_seed(1);
    let lines: Vec<String> = (0..64).map(|_| (0..64).map(|_| random.alphanumeric()).collect()).collect();
    let key = format!("{}\nend\n", lines.join("\n"));
    let secrets = secrets(&[("KEY", &key)]);
    assert_eq!(secrets.scrub(&key.replace('\n', "%0D%0A")), "${secret.KEY}%0D%0A");
    assert_eq!(secrets.scrub(&key.replace('\n', "")), "${secret.KEY}");
    let excerpt = format!("{} end", lines[2]);
    assert_eq!(secrets.scrub(&excerpt), "${secret.KEY} end");
    assert_eq!(secrets.conceal(&excerpt), "${secret.KEY|line-3} end");
    for text in [&key, &excerpt] {
        assert_eq!(&secrets.reveal(&secrets.conceal(text)).unwrap(), text);
    }
}

#[test]
fn authored_text_loses_only_exact_longer_values() {
    let secrets = secrets(&[("A", "admin"), ("B", "secret")]);
    assert_eq!(secrets.scrub_authored("admin Secret secret ${secret.A}"), "admin Secret ${secret.B} ${secret.A}");
}

#[test]
fn clipping_cannot_leave_half_a_value() {
    let secrets = secrets(&[("P", "hunter2-hunter2")]);
    assert_eq!(secrets.clip("é hunter2-hunter2", 8), "é ${sec…");
    assert_eq!(secrets.clip("é hunter2-hunter2", 13), "é ${secret.P}");
    assert_eq!(secrets.clip("abc", 0), "");
}

#[test]
fn a_value_is_found_in_output_that_was_read_in_the_wrong_character_set() {
    let secrets = secrets(&[("P", "Crème brûlée")]);
    for charset in super::charset::Charset::ALL {
        let output = String::from_utf8_lossy(&charset.encode("(Crème brûlée)")).into_owned();
        assert_eq!(secrets.scrub(&output).replace('\0', ""), "(${secret.P})", "{charset:?}");
    }
}

#[test]
fn a_template_of_a_text_stands_for_that_text() {
    let secrets = secrets(&[("P", "a${b}c")]);
    assert_eq!(secrets.to_template("${x} $a${b}c"), "$${x} ${$}${secret.P}");
}

#[test]
fn a_value_in_other_letter_case_is_told_unless_a_secret_has_that_spelling() {
    let named = |pairs: &[(&str, &str)]| {
        Secrets::from_iter(pairs.iter().map(|(name, value)| (name.to_string(), value.to_string())))
    };
    let one = named(&[("A", "AdaKing")]);
    assert_eq!(["/u/adaking", "/u/AdaKing", "/u/bob"].map(|text| one.in_other_case(text)), [Some("A"), None, None]);
    let both = named(&[("A", "AdaKing"), ("B", "adaking")]);
    assert_eq!(both.in_other_case("/u/adaking"), None);
    assert_eq!(both.to_template("adaking AdaKing"), "${secret.B} ${secret.A}");
}

#[test]
fn most_of_a_value_in_quotes_is_hidden() {
    let secrets = Secrets::from_iter([("P".to_owned(), "hunter2 &Zq9".to_owned())]);
    assert_eq!(
        secrets.without_quoted_pieces(r#"value "hunter2 &Z"; required"#),
        r#"value "a part of ${secret.P}"; required"#
    );
    assert_eq!(secrets.without_quoted_pieces(r#""hunt" hunter2"#), r#""hunt" hunter2"#);
}

#[test]
fn concealing_names_the_encoding() {
    let secrets = secrets(&[("P", "a b\"%"), ("Q", "Hunter2"), ("R", "hunter2")]);
    for (text, concealed) in [
        ("x=a%20b%22%25", "x=${secret.P|url}"),
        ("x=a+b%22%25", "x=${secret.P|form}"),
        ("a%20b%5C%22%25", "${secret.P|json|url}"),
        ("a b&quot;%", "${secret.P|html}"),
        ("a b\"%25", "${secret.P}25"),
        ("HUNTER2 hunter2", "${secret.Q|upper} ${secret.Q|lower}"),
        ("$$Hunter2 ${secret.Q}", "${$}${$}${secret.Q} $${secret.Q}"),
    ] {
        assert_eq!(secrets.conceal(text), concealed);
        assert_eq!(secrets.reveal(concealed).unwrap(), text);
    }
    assert_eq!(secrets.conceal("hUnTeR%32"), "${secret.Q}");
}

#[test]
fn revealing_needs_the_secret() {
    assert_eq!(Secrets::default().reveal("${secret.P|url}"), Err(MissingSecret { name: "P".into() }));
}

fn spell(c: char, way: u8) -> String {
    let percent = || c.to_string().bytes().map(|byte| format!("%{byte:02x}")).collect::<String>();
    match way {
        0 => percent(),
        1 => percent().replace('%', "%25"),
        2 => format!("&#{};", u32::from(c)),
        3 => format!("&#x{:X};", u32::from(c)),
        4 => c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        5 => c.to_uppercase().collect(),
        _ => c.to_string(),
    }
}

const VALUES: &str = r#"[kK%&\\+$é][a-cA-C25%&\\+;#"'<>/${}~ \néßİ😀]{0,10}[zZ%&\\+$😀]"#;
const SURROUNDINGS: &str = r"(\$|\{|\}|25|\$\{secret\.P\}|\$\{x\}|\$\$\{| |é){0,4}";

proptest! {
    #![proptest_config(seeded::config())]

    #[test]
    fn any_mixture_of_escapes_is_scrubbed(value in VALUES, ways in prop::collection::vec(0..8u8, 12)) {
        let written: String = value.chars().zip(ways).map(|(c, way)| spell(c, way)).collect();
        prop_assert_eq!(secrets(&[("P", &value)]).scrub(&format!("({written})")), "(${secret.P})");
    }

    #[test]
    fn scrubbing_twice_changes_nothing_more(
        value in select(vec!["secret", "$", "{", "P}", "e", "25"]),
        text in r"(\$|\{|\}|secret|\.|P|%|25|\$\{secret\.P\}){0,10}",
    ) {
        let secrets = secrets(&[("P", value)]);
        let once = secrets.scrub(&text);
        prop_assert!(!secrets.shows(&once));
        prop_assert_eq!(secrets.scrub(&once), once);
    }

    #[test]
    fn revealing_undoes_concealing(
        value in VALUES,
        padding in select(vec!["", " ", "\n"]),
        recipe in (select(SPACINGS), select(CASES), select(ESCAPES)),
        before in SURROUNDINGS,
        after in SURROUNDINGS,
    ) {
        let value = format!("Q-{value}{padding}");
        let secrets = secrets(&[("P", &value)]);
        let written = encode(&value, &[recipe.0, recipe.1, recipe.2].concat()).unwrap();
        let text = format!("{before}{written}{after}");
        let concealed = secrets.conceal(&text);
        prop_assert!(!concealed.to_lowercase().contains("q-"), "{}", concealed);
        prop_assert_eq!(secrets.reveal(&concealed), Ok(text));
    }
}
