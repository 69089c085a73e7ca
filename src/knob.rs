#[macro_export]
macro_rules! knob {
    ($n:literal, $d:expr) => {{
        static K: std::sync::LazyLock<f32> =
            std::sync::LazyLock::new(|| std::env::var($n).map_or($d, |v| v.parse().unwrap()));
        *K
    }};
}
