use crate::post::post;

fn params(settings: &str) -> String {
    let params = post().params_at(settings);
    params.map_or_else(|error| error.to_string(), |params| params.to_string())
}

#[test]
fn the_last_setting_wins_and_full_size_changes_only_defaults() {
    assert_eq!(
        params("senders=9 SENDERS=0x10"),
        "senders=16 depth=2 fault=none size=small"
    );
    assert_eq!(
        params("size=Full"),
        "senders=2 depth=8 fault=none size=full"
    );
    assert_eq!(
        params("depth=2 size=full"),
        "senders=2 depth=2 fault=none size=full"
    );
}

#[test]
fn the_settings_of_parameters_give_them_again() {
    for settings in ["", "senders=3", "size=full", "depth=2 size=full"] {
        let params = post().params_at(settings).unwrap();
        assert_eq!(post().settings(&params).join(" "), settings);
    }
}

#[test]
fn a_bad_setting_is_named_with_the_nearest_choice() {
    for (settings, remedy) in [
        (
            "dpeth=2",
            "unknown parameter `dpeth`; did you mean `depth`?",
        ),
        (
            "depth=0",
            "depth `0` is out of range; it takes 1 to 8, and the nearest is 1",
        ),
        ("depth=two", "depth `two` is not a number"),
        ("size=ful", "unknown size `ful`; did you mean `full`?"),
        ("depth", "write `depth` as KEY=VALUE"),
        ("senders=2048 size=full", "too large"),
    ] {
        let error = params(settings);
        assert!(error.starts_with(&format!("post: {remedy}")), "{error}");
    }
}
