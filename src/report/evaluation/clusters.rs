//! What do `aml`'s clusters hold, and which are used?

use std::cmp::Reverse;

use super::Study;
use crate::error::Result;
use crate::experiment::ClusterProfile;
use crate::methods::{Method, Settings};
use crate::progress::Progress;
use crate::report::document::{Section, Table, Value};
use crate::report::language::say;
use crate::vectors::Kind;

const LABELS_SHOWN: usize = 3;
const COLUMNS: [[&str; 3]; 6] = [
    ["cluster", "Cluster", "簇"],
    ["rows", "Training rows", "训练样本数"],
    ["matched_rows", "Test rows sent", "匹配的测试样本数"],
    ["matched_clusters", "Test clusters", "匹配的测试簇数"],
    ["labels", "Commonest labels", "主要标签"],
    ["words", "Top words", "特征词"],
];

impl Study<'_> {
    pub(super) fn clusters(&self, progress: &Progress) -> Result<Option<Section>> {
        let (language, chosen, paper) = (self.language, self.aml(), Settings::default_for(Method::Aml));
        // A single cluster shows nothing, and the paper's may show why it does better.
        let settings = if chosen.r > 1 { chosen } else { paper };
        let (r, t) = (settings.r, settings.t);
        if r > self.plan.fewest_training_rows() {
            return Ok(None);
        }
        progress.start("describing the clusters", 0);
        let profiles = self.plan.cluster_profiles(&settings)?;
        let introduction = say!(
            language,
            "aml tags each cluster of test rows from the nearest training cluster alone. Very uneven clusters, or \
             a cluster that nothing is sent to, leave training rows unused.",
            "aml 为每个测试簇匹配最近的训练簇，并且只依据该簇做标注。若各簇大小悬殊，或某个训练簇未被匹配，部分训练样本就得不到利用。",
        );
        let fold = if self.is_cross_validation() { language.pick(", in the first fold", "，第 1 折") } else { "" };
        let caption =
            say!(language, "The training clusters with r = {r} and t = {t}{fold}", "训练簇（r = {r}，t = {t}{fold}）");
        let rows = profiles.iter().zip(1..).map(|(profile, number)| {
            let counts = [number, profile.size, profile.matched.iter().sum(), profile.matched.len()].map(Value::Count);
            counts
                .into_iter()
                .chain([self.commonest_labels(profile), profile.words.join(" ")].map(Value::Words))
                .collect()
        });
        let mut table = Table::new("clusters", caption, language, &COLUMNS).with_rows(rows);
        if t == 0 {
            table = table.without_column("matched_clusters");
        }
        if self.plan.cleaned.kind() == Kind::Numeric {
            table = table.without_column("words");
        }
        Ok(Some(Section::new(say!(language, "Clusters", "聚类情况"), introduction).table(table)))
    }

    fn commonest_labels(&self, profile: &ClusterProfile) -> String {
        let mut labels: Vec<_> = self.plan.labels.iter().zip(&profile.label_counts).collect();
        labels.sort_by_key(|&(_, count)| Reverse(count));
        let shown = labels.iter().take(LABELS_SHOWN).filter(|(_, count)| **count > 0);
        shown.map(|(label, count)| format!("{label}({count})")).collect::<Vec<_>>().join(" ")
    }
}
