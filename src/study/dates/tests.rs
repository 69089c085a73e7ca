use chrono::{DateTime, FixedOffset};
use proptest::prelude::*;

use super::{Dates, Period};
use crate::testing::seeded;

fn read(dates: Dates, text: &str) -> Option<String> {
    dates.read(text).map(|day| day.to_string())
}

#[test]
fn the_spellings_of_real_exports_are_read() {
    for text in [
        "2024-07-09",
        " 2024-07-09 21:05\t",
        "'2024-07-09 00:00:00",
        "2024/7/9 9:59",
        "2024.7.9",
        "2024-07-09T21:05:00+08:00",
        "2024-07-08T16:00:00.000Z",
        "2024-07-08 11:00:00-05:00",
        "Tue Jul 09 23:59:51 +0800 2024",
        "Mon Jul 08 16:00:00 +0000 2024",
        "Mon, 08 Jul 2024 16:00:00 GMT",
        "Jul 8, 2024 4:00 PM UTC",
        "2024年7月9日",
        "2024年07月09日 21:05 来自 iPhone",
        "发布于 ２０２４－０７－０９",
        "1720454400",
        "1720540799.0",
        "1720454400000",
        "20240709",
        "45482.5",
    ] {
        assert_eq!(read(Dates::new(), text).as_deref(), Some("2024-07-09"), "{text}");
    }
}

#[test]
fn what_is_no_date_or_could_be_two_is_not_read() {
    let dates = Dates::crawled_on("2024-07-09").unwrap();
    for text in ["", "0", "未知", "2024-02-30", "03/04/2024", "24-7-9", "1.72045E+12", "1970-01-01", "5054321098765432"]
    {
        assert_eq!(read(dates, text), None, "{text}");
    }
}

#[test]
fn relative_dates_count_back_from_the_crawl() {
    let dates = Dates::crawled_on("2025-01-02 01:30").unwrap();
    for (text, day) in [
        ("今天03:20", "2025-01-02"),
        ("5分钟前", "2025-01-02"),
        ("8秒", "2025-01-02"),
        ("2小时前", "2025-01-01"),
        ("前天 10:00", "2024-12-31"),
        ("3天前", "2024-12-30"),
        ("07月09日 21:05", "2024-07-09"),
        ("01-02", "2025-01-02"),
    ] {
        assert_eq!(read(dates, text).as_deref(), Some(day), "{text}");
        assert!(Dates::is_relative(text) && Dates::new().read(text).is_none(), "{text}");
    }
    assert_eq!(read(Dates::crawled_on("2025-01-02").unwrap(), "2小时前").as_deref(), Some("2025-01-02"));
    assert!(Dates::crawled_on("昨天").is_err());
}

#[test]
fn periods_cross_the_new_year() {
    let [from, to] = ["2024-12-29", "2025-01-01"].map(|text| Dates::new().read(text).unwrap());
    assert_eq!([from, to].map(|day| Period::Week.group_of(day)), ["2024-W52", "2025-W01"]);
    assert_eq!(Period::Week.start_of(to).to_string(), "2024-12-30");
    assert_eq!(Period::Month.after(from), to);
    assert_eq!([Period::Day, Period::Week, Period::Month].map(|period| period.between(from, to)), [3, 1, 1]);
}

#[test]
fn the_period_that_suits_a_crawl_heeds_no_strays() {
    let suiting = |last: &str, copies: usize| {
        let days = [vec!["2024-01-01"; 99], vec![last; copies]].concat();
        Period::suiting(days.into_iter().filter_map(|text| Dates::new().read(text)))
    };
    assert_eq!(suiting("2024-03-02", 9), Some(Period::Day));
    assert_eq!(suiting("2024-03-03", 9), Some(Period::Week));
    assert_eq!(suiting("2026-01-01", 9), Some(Period::Month));
    assert_eq!(suiting("2026-01-01", 1), Some(Period::Day));
    assert_eq!(Period::suiting([]), None);
}

#[test]
fn the_posts_own_date_is_preferred() {
    let find = |names: &[&str], value: &str| Dates::find_column(names, |_| vec![value.to_owned()]);
    assert_eq!(find(&["源微博日期", "crawl_time", "updated_time", "日期"], "2024-07-09"), Some(3));
    assert_eq!(find(&["time", "created_at"], "1720454400"), Some(1));
    assert_eq!(find(&["uid", "crawl_time"], "1720454400"), None);
    assert_eq!(find(&["when"], "2024-07-09"), Some(0));
    assert_eq!(find(&["root_created_at", "created_at"], "2024-07-09"), Some(1));
    assert_eq!(find(&["微博发布时间", "评论时间"], "2024-07-09"), Some(1));
    assert_eq!(find(&["发布时间"], "5分钟前"), Some(0));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_zone_gives_the_day_that_chrono_gives(seconds in 1_000_000_000..4_000_000_000_i64, zone in -48..56) {
        let moment = DateTime::from_timestamp(seconds, 0).unwrap();
        let in_beijing = moment.with_timezone(&FixedOffset::east_opt(8 * 3600).unwrap()).date_naive().to_string();
        let local = moment.with_timezone(&FixedOffset::east_opt(zone * 900).unwrap());
        let weibo = local.format("%a %b %d %T %z %Y").to_string();
        for text in [local.to_rfc3339(), local.to_rfc2822(), weibo, seconds.to_string()] {
            prop_assert_eq!(read(Dates::new(), &text), Some(in_beijing.clone()), "{}", text);
        }
    }

    #[test]
    fn no_text_panics(text in "([0-9]{1,14}|[-/.:+ TZ年月日]|Feb|GMT|天前|今天|\\PC){0,9}") {
        if let Some(day) = Dates::crawled_on("1971-01-01").unwrap().read(&text) {
            prop_assert!(Period::Month.after(day) > day);
        }
    }
}
